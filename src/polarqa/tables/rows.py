"""A table's rows, and what all formats do to cells."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, time
from itertools import islice
from typing import Any, NamedTuple

Row = dict[str, Any]
IsHeader = Callable[[Sequence[str]], bool]

MAX_FIELD_CHARACTERS = 25_000_000
TITLE_ROWS = 30
"""How far down the header may be."""


class Record(NamedTuple):
    row: Row
    error: str | None = None
    """Why the row could not be read as the table's others were."""


def records_under_header(lines: Iterable[Sequence[Any]], is_header: IsHeader) -> Iterator[Record]:
    """Empty rows are skipped, as is any title above the header. With no header, the first row stands for it."""
    filled = (line for line in lines if any(str(cell).strip() for cell in line if cell is not None))
    top = list(islice(filled, TITLE_ROWS))
    start = next((place for place, line in enumerate(top) if is_header(_names(line))), 0)
    names = _names(top[start]) if top else []
    for line in (line for part in (top[start + 1 :], filled) for line in part):
        row = dict.fromkeys(names) | dict(zip(names, line, strict=False))
        if beyond := {f"column_{place}": cell for place, cell in enumerate(line, 1) if place > len(names) and cell}:
            yield Record(row | beyond, f"The row has {len(line)} cells, and the header {len(names)}.")
        else:
            yield Record(row)


def _names(header: Sequence[Any]) -> list[str]:
    """A blank or repeated name gets its column's number."""
    names: list[str] = []
    for place, cell in enumerate(header, 1):
        name = "" if cell is None else str(cell)
        names.append(name if name.strip() and name not in names else f"{name.strip() or 'column'}_{place}")
    return names


def to_json(value: Any) -> str:
    return json.dumps(value, default=as_text)


def as_text(value: Any) -> str:
    """For a format that has no type for it. Lists and mappings become JSON."""
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=as_text)
    return "" if value is None else value.isoformat() if isinstance(value, date | time) else str(value)
