"""Writes a table under its final name only once it is whole."""

import gzip
import io
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from polarqa.errors import PolarqaError
from polarqa.tables.delimited import write_delimited
from polarqa.tables.json_rows import write_array, write_lines
from polarqa.tables.rows import Row
from polarqa.tables.table import FORMAT_NAMES, Table, format_of


def check_output(path: Path, inputs: Iterable[Path], other_suffixes: tuple[str, ...] = ()) -> None:
    """Raises `PolarqaError` now for what would otherwise go wrong when the work is done."""
    if path.exists() and (
        overwritten := next((given for given in inputs if given.exists() and path.samefile(given)), None)
    ):
        raise PolarqaError(f"The output would overwrite the input, {overwritten}. Name another file.")
    if not (format_of(path) or path.suffix.lower() in other_suffixes):
        raise PolarqaError(
            f"The output's name must end in {', '.join([*other_suffixes, FORMAT_NAMES])}, and {path} does not."
        )
    if path.is_dir() or not path.parent.is_dir():
        raise PolarqaError(
            f"Cannot write {path}: {'it is a folder' if path.is_dir() else 'its folder does not exist'}."
        )


def check_fits(path: Path, rows: int, longest_text: int) -> None:
    if format_of(path) == "xlsx":
        from polarqa.tables.workbooks import MAX_CELL_CHARACTERS, MAX_ROWS

        if rows > MAX_ROWS or longest_text > MAX_CELL_CHARACTERS:
            raise PolarqaError(
                f"A workbook holds {MAX_ROWS:,} rows and {MAX_CELL_CHARACTERS:,} characters a cell, which this job "
                "exceeds. Write to .csv or .parquet."
            )


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields the path to write to, which takes `path`'s place if all goes well."""
    unfinished = path.with_name(f".{path.name}.part")
    try:
        yield unfinished
        with unfinished.open("rb+") as file:
            os.fsync(file.fileno())
        if path.exists():
            unfinished.chmod(path.stat().st_mode)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def write_table(path: Path, types: Mapping[str, set[type]], rows: Iterable[Row], origin: Table | None = None) -> None:
    """`types` has each column's Python types. The first columns are those of `origin`, if it is given."""
    kind = format_of(path)
    with replacing(path) as unfinished:
        if kind == "parquet":
            from polarqa.tables.parquet import write_records

            is_row_for_row = origin and origin.format == "parquet" and not origin.has_answer_lists
            write_records(unfinished, types, rows, origin.path if origin and is_row_for_row else None)
        elif kind == "xlsx":
            from polarqa.tables.workbooks import write_workbook

            write_workbook(unfinished, list(types), rows)
        else:
            with unfinished.open("wb") as raw:
                content = gzip.GzipFile("", "wb", fileobj=raw, mtime=0) if path.suffix.lower() == ".gz" else raw
                with io.TextIOWrapper(content, "utf-8", "replace", newline="") as file:
                    if kind in ("csv", "tsv"):
                        verbatim = (
                            list(types)[: len(origin.types)] if origin and origin.format in ("csv", "tsv") else []
                        )
                        write_delimited(file, "," if kind == "csv" else "\t", list(types), rows, verbatim)
                    else:
                        (write_array if kind == "json" else write_lines)(file, rows)
