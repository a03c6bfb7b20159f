"""The table job: one question and one text a row, in JSON Lines."""

import gzip
import json
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from polarqa.documents.document import Document
from polarqa.documents.files import decode
from polarqa.errors import DocumentError, QuestionError
from polarqa.reading.reader import Reader

Row = dict[str, Any]

MAX_TABLE_BYTES = 300_000_000
RESULT_COLUMNS = ("verdict", "confidence", "probabilities", "evidence", "statement", "problems", "error")

_REQUIRED_COLUMNS = ("question", "text")
_ROWS_AHEAD = 64


def read_table(path: Path) -> list[str]:
    """The lines that hold anything. Raises `DocumentError` unless some row has the needed columns."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            content = file.read(MAX_TABLE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise DocumentError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error
    if len(content) > MAX_TABLE_BYTES:
        raise DocumentError(f"{path} is over the limit of {MAX_TABLE_BYTES // 10**6} MB. Split it.")
    lines = [line for line in decode(content, str(path)).split("\n") if line.strip()]
    if not lines:
        raise DocumentError(f"{path} is empty: it has no rows.")
    if lines[0].strip() in ("[", "{") or not any(_parse(line) is not None for line in lines):
        raise DocumentError(f"{path} is not JSON Lines: each line must be one JSON object.")
    for column in _REQUIRED_COLUMNS:
        if not any(_cell(_parse(line) or {}, column) is not None for line in lines):
            raise DocumentError(f"{path} has no column '{column}'. It needs {' and '.join(_REQUIRED_COLUMNS)}.")
    return lines


def answer_table(reader: Reader, lines: Iterable[str], thorough: bool = False) -> Iterator[Row]:
    """One row for each line, in order. A row that cannot be done has `error` filled in."""
    threads = ThreadPoolExecutor(reader.concurrency)
    pending: deque[Future[Row]] = deque()
    try:
        for line in lines:
            pending.append(threads.submit(_answer_line, reader, line, thorough))
            while pending and (len(pending) > _ROWS_AHEAD or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        threads.shutdown(cancel_futures=True)


def _answer_line(reader: Reader, line: str, thorough: bool) -> Row:
    results: Row = dict.fromkeys(RESULT_COLUMNS)
    row = _parse(line)
    if row is None:
        return {"line": line, **results, "error": "The line is not a JSON object."}
    try:
        document = Document(_required(row, "text"), title=str(_cell(row, "title") or ""))
        answer = reader.ask(_required(row, "question"), document, thorough=thorough).to_dict()
        results = {column: answer.get(column) for column in RESULT_COLUMNS}
    except (QuestionError, DocumentError) as error:
        results["error"] = str(error)
    return {**{_kept_name(column, row): value for column, value in row.items()}, **results}


def _parse(line: str) -> Row | None:
    try:
        row = json.loads(line, strict=False, parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        return None
    return row if isinstance(row, dict) else None


def _cell(row: Row, column: str) -> object:
    return row.get(column, next((value for name, value in row.items() if name.strip().lower() == column), None))


def _required(row: Row, column: str) -> str:
    value = _cell(row, column)
    if not isinstance(value, str):
        raise DocumentError(f"The row has no {column}." if value is None else f"The row's {column} is not a string.")
    return value


def _kept_name(column: str, row: Row) -> str:
    name = column
    while name in RESULT_COLUMNS or (name != column and name in row):
        name = f"input_{name}"
    return name
