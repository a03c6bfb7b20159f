"""CSV and TSV. Every cell is text, so an id of 007 stays 007."""

import csv
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TextIO

from polarqa.errors import DocumentError
from polarqa.tables.rows import MAX_FIELD_CHARACTERS, TITLE_ROWS, IsHeader, Record, Row, as_text, records_under_header
from polarqa.tables.text import read_lines

_SEPARATORS = ",;\t|"
_MAX_HEADER_CHARACTERS = 100_000
_FORMULA = re.compile(r"\s*[=+\-@](?![\d.,]*$)")


def read_delimited(path: Path, is_header: IsHeader) -> Iterator[Record]:
    """The separator is the one that makes a header of one of the first lines."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FIELD_CHARACTERS))
    top = list(islice(filter(str.strip, read_lines(path)), TITLE_ROWS))
    splits = [
        (separator, next(csv.reader([line[:_MAX_HEADER_CHARACTERS]], delimiter=separator, skipinitialspace=True)))
        for line in top
        for separator in _SEPARATORS
    ]
    headers = [split for split in splits if is_header(split[1])] or splits[: len(_SEPARATORS)]
    separator = max(headers[: len(_SEPARATORS)], key=lambda split: len(split[1]), default=(",", []))[0]
    return records_under_header(_cells(path, separator), is_header)


def _cells(path: Path, separator: str) -> Iterator[list[str]]:
    is_spaced = f'{separator} "' in next(read_lines(path), "")
    reader = csv.reader(read_lines(path), delimiter=separator, strict=True, skipinitialspace=is_spaced)
    start = 1
    try:
        for cells in reader:
            yield cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise DocumentError(
            f"{path}, line {start}: {error}. A cell that starts with a quotation mark must end with one, "
            "and have those inside it doubled."
        ) from error


def write_delimited(
    file: TextIO, separator: str, columns: Sequence[str], rows: Iterable[Row], verbatim: Container[str]
) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it, except in `verbatim` columns."""

    def cell(column: str, value: object) -> str:
        text = as_text(value)
        return f"'{text}" if isinstance(value, str) and column not in verbatim and _FORMULA.match(text) else text

    writer = csv.writer(file, delimiter=separator)
    writer.writerow(cell(column, column) for column in columns)
    writer.writerows([cell(column, row.get(column)) for column in columns] for row in rows)
