"""A JSON array of objects, or JSON Lines."""

import ast
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import TextIO

import ijson

from polarqa.errors import DocumentError
from polarqa.tables.rows import Record, Row, to_json
from polarqa.tables.text import open_text, read_lines

_MAX_LITERAL_CHARACTERS = 1_000_000


def read_json(path: Path) -> Iterator[Record]:
    """The content decides, not the name: published dumps are JSON Lines in files that end in .json."""
    with open_text(path) as file:
        start = file.read(1000).lstrip()
    if start.startswith("["):
        return _array(path)
    if start.partition("\n")[0].strip() == "{":
        raise DocumentError(f"{path} is neither an array of objects nor JSON Lines, with one object on each line.")
    return (_line(line.rstrip("\r\n")) for line in read_lines(path) if line.strip())


def _array(path: Path) -> Iterator[Record]:
    with open_text(path) as file:
        as_utf8 = SimpleNamespace(read=lambda size: file.read(size).encode())
        try:
            for item in ijson.items(as_utf8, "item", use_float=True):
                yield (
                    Record(item)
                    if isinstance(item, dict)
                    else Record({"line": to_json(item)}, "The item is not a JSON object.")
                )
        except ijson.JSONError as error:
            raise DocumentError(f"{path} is not valid JSON: {str(error).splitlines()[0]}") from error


def _line(line: str) -> Record:
    try:
        # McAuley's dumps are Python literals.
        is_literal = line.startswith("{'") and len(line) < _MAX_LITERAL_CHARACTERS
        row = ast.literal_eval(line) if is_literal else json.loads(line, strict=False, parse_constant=lambda _: None)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        row = None
    is_object = isinstance(row, dict) and all(isinstance(name, str) for name in row)
    return Record(row) if is_object else Record({"line": line}, "The line is not a JSON object.")


def write_lines(file: TextIO, rows: Iterable[Row]) -> None:
    for row in rows:
        print(to_json(row), file=file)


def write_array(file: TextIO, rows: Iterable[Row]) -> None:
    file.write("[")
    for number, row in enumerate(rows):
        file.write(f"{',' if number else ''}\n{to_json(row)}")
    file.write("\n]\n")
