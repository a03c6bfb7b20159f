"""The layout of plain text and Markdown: headings, paragraphs, list items and table rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

Kind = Literal["heading", "paragraph", "item", "row"]

MARKER = re.compile(
    r"(?:(?P<bullet>[-*+•◦▪‣·–])|\(?(?P<roman>[ivx]{1,5})[.)]|\(?(?P<letter>[a-zA-Z])[.)]"
    r"|\(?(?P<number>\d{1,3}(?:\.\d{1,3})*[.)]|\d{1,3}(?:\.\d{1,3})+))(?=\s|$)"
)
_LINE = re.compile(r"([^\n\r\f\u2028\u2029]*)(?:\r\n|[\n\r\f\u2028\u2029]|$)")
_WORD_CHARACTER = re.compile(r"[^\W_]")
_MARKDOWN_HEADING = re.compile(r"#{1,6}\s")
_UNDERLINE = re.compile(r"([=\-~^*\"])\1{2,}")
_FIELD = re.compile(r"[^\W\d][\w'/&()\- ]{0,30}:\s")
_OPEN_ENDING = re.compile(r"(?:,|\b(?:the|a|an|of|to|in|for|by|with|not|that|under|section|clause)|\w (?:and|or))$")
_CLOSERS = "\"'”’)]*_`"
_WRAP_WIDTHS = range(25, 161)
_USUAL_WRAP_WIDTHS = range(60, 101)


class Span(NamedTuple):
    """Code points into a document's text."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Block:
    span: Span
    kind: Kind
    group: int
    """Blocks with no blank line between them share a group."""
    list_style: tuple[int, str] | None
    """An item's indent and type of marker, which its siblings share."""


class _Line(NamedTuple):
    text: str
    span: Span
    indent: int

    @property
    def width(self) -> int:
        return self.indent + len(self.text)


def split_blocks(text: str) -> list[Block]:
    """Every line with a letter or digit lands in one block. Hard-wrapped lines are joined."""
    runs = []
    groups = (list(lines) for filled, lines in groupby(_lines(text), lambda line: bool(line.text)) if filled)
    for group, lines in enumerate(groups):
        runs += [(group, run, underlined) for run, underlined in _unwrap(lines)]
    blocks = []
    for index, (group, run, underlined) in enumerate(runs):
        following = runs[index + 1][1] if index + 1 < len(runs) else None
        first, marker = run[0], MARKER.match(run[0].text)
        kind: Kind = "item" if marker else "paragraph"
        if first.text.startswith("|"):
            kind = "row"
        elif len(run) == 1 and (underlined or _is_heading(first.text, following)):
            kind = "heading"
        style = (first.indent, str(marker.lastgroup)) if marker and kind == "item" else None
        blocks.append(Block(Span(first.span.start, run[-1].span.end), kind, group, style))
    return blocks


def last_mark(text: str) -> str:
    """The last character, looking past closing quotes, brackets and emphasis."""
    return text.rstrip(_CLOSERS)[-1:]


def _lines(text: str) -> Iterator[_Line]:
    for match in _LINE.finditer(text):
        raw = match.group(1)
        content = raw.strip()
        indent = len(raw) - len(raw.lstrip())
        yield _Line(content, Span(match.start() + indent, match.start() + indent + len(content)), indent)


def _unwrap(lines: list[_Line]) -> Iterator[tuple[list[_Line], bool]]:
    """Runs of lines that belong together, each with whether a rule underlines it."""
    widths = [line.width for line, following in pairwise(lines) if _stops_mid_sentence(line, following)]
    wrap_width = max((width for width in widths if width in _WRAP_WIDTHS), default=None)
    run: list[_Line] = []
    for line in lines:
        has_words = bool(_WORD_CHARACTER.search(line.text))
        if run and not (has_words and _continues(run[-1], line, wrap_width)):
            yield run, bool(_UNDERLINE.fullmatch(line.text))
            run = []
        if has_words:
            run.append(line)
    if run:
        yield run, False


def _continues(line: _Line, following: _Line, wrap_width: int | None) -> bool:
    if _stops_mid_sentence(line, following):
        return True
    if wrap_width is None or _stands_alone(line) or _stands_alone(following) or MARKER.match(following.text):
        return False
    next_word = following.text.split(maxsplit=1)[0]
    is_full = line.width + 1 + len(next_word) > wrap_width and line.width <= wrap_width + 15
    return is_full and not _FIELD.match(following.text)


def _stops_mid_sentence(line: _Line, following: _Line) -> bool:
    if _stands_alone(line) or _stands_alone(following) or last_mark(line.text) in ".!?:":
        return False
    ends_open = bool(_OPEN_ENDING.search(line.text[-12:]))
    if marker := MARKER.match(following.text):
        # "... under section / 7. This requirement ..." wraps before a number; it starts no list.
        return ends_open and marker.lastgroup == "number" and not line.text.endswith(",")
    if following.text[0].islower():
        return line.width >= _WRAP_WIDTHS.start and not (_FIELD.match(line.text) and _FIELD.match(following.text))
    if _FIELD.match(following.text):
        return False
    hangs = following.indent > line.indent and bool(MARKER.match(line.text)) and line.width >= 50
    return hangs or (ends_open and line.width >= _WRAP_WIDTHS.start) or line.width in _USUAL_WRAP_WIDTHS


def _stands_alone(line: _Line) -> bool:
    return line.text.startswith(("|", "```")) or bool(_MARKDOWN_HEADING.match(line.text))


def _is_heading(text: str, following: list[_Line] | None) -> bool:
    if _MARKDOWN_HEADING.match(text):
        return True
    if following is None or len(text) > 150:
        return False
    if last_mark(text) == "?":  # A FAQ's question heads its answer.
        return True
    marker = MARKER.match(text)
    name = text[marker.end() :].strip() if marker else text.strip("*_")
    if marker and marker.lastgroup != "number" and not name.isupper():
        return False
    words = len(name.split())
    is_label = words <= 9 and last_mark(name).isalnum() and not re.search(r"[:;] ", name)
    is_numbered_label = marker is not None and words <= 4 and (name.istitle() or name.isupper())
    introduces_prose = len(following) > 1 or last_mark(following[0].text) in ".:;?!"
    return name[:1].isupper() and (is_label or is_numbered_label) and (introduces_prose or name.isupper())
