"""Headings, list items and tables, written the way that `blocks` and `outline` recognise them."""

import re
from collections.abc import Iterable
from itertools import accumulate
from string import ascii_lowercase
from typing import NamedTuple

from polarqa.documents.document import MAX_DOCUMENT_CHARACTERS
from polarqa.documents.lines import MARKER

MAX_COLUMNS = 64
"""How far a merged cell is repeated. Web pages write `colspan="999"` for the whole width."""
PAGE_NUMBER = re.compile(r"[-– ]*(?:page )?(?:\d{1,5}|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?[-– ]*", re.IGNORECASE)

_MAX_DEPTH = 9
_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
_PLAIN_LETTERS = str.maketrans(_LIGATURES | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "") | {"\u2011": "-"})
_SPACE = re.compile(r"[\s\x00-\x1f]+")
_NUMERALS = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_NUMERALS |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


class UnreadableError(Exception):
    """Its message follows the file's name: "is protected by a password."."""


class Extract(NamedTuple):
    text: str
    problems: tuple[str, ...] = ()
    """What was left unread. Each follows the file's name."""


def check_length(characters: int) -> None:
    if characters > MAX_DOCUMENT_CHARACTERS:
        raise UnreadableError(f"is over the limit of {MAX_DOCUMENT_CHARACTERS:,} characters. Split it.")


def one_line(text: str) -> str:
    return _SPACE.sub(" ", text.translate(_PLAIN_LETTERS)).strip()


def joined(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def heading(text: str, level: int) -> str:
    return f"{'#' * min(max(level, 1), 6)} {text}"


def indented(text: str, depth: int) -> str:
    """An indented paragraph leaves the list around it open."""
    return "  " * min(depth, _MAX_DEPTH) + text


def item(label: str, text: str, depth: int) -> str:
    """A label such as "IV." gets a bullet before it, so that the item still hangs on its lead-in."""
    return indented(f"{label} {text}" if MARKER.fullmatch(label) else one_line(f"- {label} {text}"), depth)


def numeral(number: int, style: str) -> str:
    """`style` is what the first item would be called: "1", "a", "A", "i" or "I"."""
    if style.lower() not in ("a", "i") or not 0 < number < 4000:
        return str(number)
    name = ""
    if style.lower() == "a":
        name = ascii_lowercase[(number - 1) % 26] * ((number + 25) // 26)
    else:
        for letters, value in _NUMERALS.items():
            count, number = divmod(number, value)
            name += letters * count
    return name.upper() if style.isupper() else name


def row(cells: list[str]) -> str:
    return f"| {' | '.join(cell.replace('|', '/') for cell in cells)} |"


def has_header(columns: int, is_marked: bool) -> bool:
    """Two columns with no marked header are names and values, and the first pair says nothing of the others."""
    return is_marked or columns > 2


def table(rows: list[list[str]], is_header_marked: bool) -> str:
    """Rows on adjacent lines are read under the first, and rows set apart are read alone."""
    rows = [cells for cells in rows if any(cells)]
    for characters in accumulate(len(cell) + 3 for cells in rows for cell in cells):
        check_length(characters)  # Merged cells are repeated, so a small file can make a vast table.
    captions: list[str] = []
    while len(rows) > 1 and len(set(rows[0])) == 1 and len(captions) < 3:
        captions.append(rows.pop(0)[0])
    separator = "\n" if has_header(max(map(len, rows), default=0), is_header_marked) else "\n\n"
    return "\n\n".join([*captions, separator.join(map(row, rows))])
