"""Excel workbooks."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile, ZipFile

import openpyxl
import xlsxwriter
from openpyxl.utils.escape import unescape
from xlsxwriter.exceptions import FileCreateError

from polarqa.documents.document import whole_characters
from polarqa.errors import DocumentError
from polarqa.tables.rows import IsHeader, Record, Row, as_text, records_under_header

MAX_ROWS = 1_048_575
MAX_CELL_CHARACTERS = 32_767
MAX_UNPACKED_BYTES = 4_000_000_000

_EXACT_BELOW = 10**15


def read_workbook(path: Path, is_header: IsHeader) -> Iterator[Record]:
    """The first visible sheet that has the header. A formula gives the value that was last saved for it."""
    try:
        with ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise DocumentError(
                    f"{path} unpacks to over the limit of {MAX_UNPACKED_BYTES // 10**9} GB. Save it as CSV."
                )
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(path, read_only=True, data_only=True)
        with closing(book):
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            firsts = (next(_records(sheet, is_header), Record({})) for sheet in sheets)
            headed = (sheet for sheet, first in zip(sheets, firsts, strict=True) if is_header(list(first.row)))
            yield from _records(next(headed, sheets[0]), is_header)
    except (BadZipFile, KeyError, SyntaxError) as error:
        raise DocumentError(f"{path} is damaged, has a password, or is not an xlsx workbook.") from error


def _records(sheet: Any, is_header: IsHeader) -> Iterator[Record]:
    sheet.reset_dimensions()  # Some programs state a size that cuts rows off.
    lines = ([unescape(cell) if isinstance(cell, str) else cell for cell in line] for line in sheet.values)
    return records_under_header(lines, is_header)


@contextmanager
def new_workbook(path: Path) -> Iterator[Any]:
    """Rows go to disk as they are written, so each sheet must be written from the top down."""
    with TemporaryDirectory() as scratch:
        options = {
            "constant_memory": True,
            "tmpdir": scratch,
            "use_zip64": True,
            "remove_timezone": True,
            "nan_inf_to_errors": True,
        }
        book = xlsxwriter.Workbook(path, options)
        yield book
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from error


def write_workbook(path: Path, columns: Sequence[str], rows: Iterable[Row]) -> None:
    with new_workbook(path) as book:
        sheet, bold = book.add_worksheet("Results"), book.add_format({"bold": True})
        moment, day = (book.add_format({"num_format": form}) for form in ("yyyy-mm-dd hh:mm:ss", "yyyy-mm-dd"))
        sheet.set_column(0, len(columns) - 1, 22)
        sheet.freeze_panes(1, 0)
        number = 0
        for place, column in enumerate(columns):
            write_cell(sheet, 0, place, column, bold)
        for number, row in enumerate(rows, 1):
            for place, value in enumerate(map(row.get, columns)):
                write_cell(
                    sheet,
                    number,
                    place,
                    value,
                    moment if isinstance(value, datetime) else day if isinstance(value, date) else None,
                )
        sheet.autofilter(0, 0, number, len(columns) - 1)


def write_cell(sheet: Any, row: int, column: int, value: object, style: Any = None) -> None:
    """Text is always stored as text, and so never runs as a formula."""
    if isinstance(value, date | float) or (isinstance(value, int) and abs(value) < _EXACT_BELOW):
        sheet.write(row, column, value, style)
    elif value not in (None, ""):
        text = whole_characters(as_text(value))
        # The library takes text wrapped in these tags for its own markup.
        sheet.write_string(row, column, f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text, style)
