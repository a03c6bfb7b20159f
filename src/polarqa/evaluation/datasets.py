"""The labelled sets in a data folder, and the slice of training data that is held out for tuning."""

import gzip
import json
import zlib
from functools import cached_property
from pathlib import Path
from typing import Any

from polarqa.errors import DocumentError

Row = dict[str, Any]


def read_rows(path: Path) -> list[Row]:
    """Gzipped JSON Lines."""
    if not path.is_file():
        raise DocumentError(f"The data folder has no {path}. See docs/training.md for its layout.")
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def is_held_out(key: str, one_in: int = 10) -> bool:
    """A share of all documents and products, the same ones in every run."""
    return zlib.crc32(key.casefold().encode()) % one_in == 0


def document_key(row: Row) -> str:
    return str(row.get("document") or row["title"] or row["text"])


def split_held_out(rows: list[Row], one_in: int = 10) -> tuple[list[Row], list[Row]]:
    """The rows to train on, and the rows to tune on. No document is in both."""
    return (
        [row for row in rows if not is_held_out(document_key(row), one_in)],
        [row for row in rows if is_held_out(document_key(row), one_in)],
    )


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def rows(self, name: str) -> list[Row]:
        """`name` is a path in the folder without its ending, such as `evidence/boolq.train`."""
        return read_rows(self.path / f"{name}.jsonl.gz")

    @cached_property
    def articles(self) -> dict[str, str]:
        return {row["article"]: row["text"] for row in self.rows("evidence/articles")}

    def with_whole_articles(self, rows: list[Row]) -> list[Row]:
        """The BoolQ rows that name an article, with that article as their text."""
        return [{**row, "text": self.articles[row["article"]]} for row in rows if row["article"]]
