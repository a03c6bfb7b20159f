"""A table file of any format, read as often as needed and never held in memory."""

import ast
import hashlib
import zlib
from collections.abc import Iterator
from pathlib import Path

from polarqa.errors import DocumentError
from polarqa.tables.columns import Columns
from polarqa.tables.delimited import read_delimited
from polarqa.tables.json_rows import read_json
from polarqa.tables.rows import Record, Row, as_text

FORMATS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".xlsx": "xlsx",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
}
FORMAT_NAMES = ".csv, .tsv, .xlsx, .json, .jsonl or .parquet"


def format_of(path: Path) -> str | None:
    """The text formats may be gzipped."""
    is_gzipped = path.suffix.lower() == ".gz"
    found = FORMATS.get((path.with_suffix("") if is_gzipped else path).suffix.lower())
    return None if is_gzipped and found in ("xlsx", "parquet") else found


class Table:
    def __init__(self, path: Path, columns: Columns) -> None:
        """Reads it through once, so that a fault anywhere is raised as `DocumentError` before work starts."""
        self.path, self.format, self._columns = path, format_of(path), columns
        if self.format is None:
            raise DocumentError(f"{path} is not a table that polarqa reads. Give it one that ends in {FORMAT_NAMES}.")
        self.types: dict[str, set[type]] = {}
        """The Python types in each column, in the columns' order."""
        self.longest_text, self.has_answer_lists, self._fields = 0, False, dict[str, list[str]]()
        self.count = sum(map(self._survey, self._read()))
        if not self.count:
            raise DocumentError(f"{path} is empty: it has no rows.")
        if list(self.types) == ["line"] and self.format in ("json", "jsonl"):
            raise DocumentError(f"{path} is not JSON Lines: each line must be one JSON object.")
        columns.check(list(self.types), path)
        self._fields = columns.find(list(self.types))

    def records(self) -> Iterator[Record]:
        """A row with a list of answers gives a record for each, with that one in the column `answer`."""
        for record in self._read():
            if (answers := self._answers(record.row)) is None:
                yield record
            else:
                yield from (Record({**record.row, "answer": answer}) for answer in answers)

    def fields(self, row: Row) -> Row:
        """The job's fields that the row fills in."""
        cells = ((name, row.get(column)) for name, columns in self._fields.items() for column in reversed(columns))
        return {name: as_text(cell) for name, cell in cells if cell is not None and cell == cell}  # NaN is no value.

    def fingerprint(self) -> str:
        with self.path.open("rb") as file:
            return f"{hashlib.file_digest(file, 'sha256').hexdigest()} {self._fields}"

    def _answers(self, row: Row) -> list[object] | None:
        """As Amazon-PQA lists them. A question that nobody answered keeps its row."""
        answers = row.get("answers") if "answer" in self._columns.required and "answer" not in row else None
        if isinstance(answers, str) and answers.startswith("[{'"):
            try:
                answers = ast.literal_eval(answers)
            except (ValueError, SyntaxError):
                return None
        if not isinstance(answers, list) or "answer" in self._columns.named:
            return None
        text = Columns(("answer",)).find
        return [
            next(map(item.get, text(list(item))["answer"]), None) if isinstance(item, dict) else item
            for item in answers
        ] or [None]

    def _survey(self, record: Record) -> int:
        answers = self._answers(record.row)
        self.has_answer_lists |= answers is not None
        for column, cell in (record.row if answers is None else {**record.row, "answer": ""}).items():
            types = self.types.setdefault(column, set())
            if cell is not None:
                types.add(str if isinstance(cell, int) and abs(cell) >= 2**63 else type(cell))
                self.longest_text = max(self.longest_text, len(as_text(cell)))
        return 1 if answers is None else len(answers)

    def _read(self) -> Iterator[Record]:
        try:
            if self.format == "parquet":
                from polarqa.tables.parquet import read_records

                yield from read_records(self.path)
            elif self.format == "xlsx":
                from polarqa.tables.workbooks import read_workbook

                yield from read_workbook(self.path, self._columns.is_header)
            elif self.format in ("csv", "tsv"):
                yield from read_delimited(self.path, self._columns.is_header)
            else:
                yield from _one_question_a_row(read_json(self.path))
        except UnicodeDecodeError as error:
            raise DocumentError(f"{self.path} is not all in one encoding. Save it as UTF-8.") from error
        except (OSError, EOFError, zlib.error) as error:
            raise DocumentError(f"Cannot read {self.path}: {getattr(error, 'strerror', None) or error}.") from error


def _one_question_a_row(records: Iterator[Record]) -> Iterator[Record]:
    """McAuley's dumps with several answers list all of a product's questions in one row."""
    for record in records:
        questions = record.row.get("questions")
        if isinstance(questions, list) and questions and all(isinstance(item, dict) for item in questions):
            product = {name: cell for name, cell in record.row.items() if name != "questions"}
            yield from (Record(product | question) for question in questions)
        else:
            yield record
