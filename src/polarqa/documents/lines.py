"""The lines of plain text and Markdown, and which of them were one line before it was wrapped."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

MARKER = re.compile(
    r"(?:(?P<bullet>[-*+•◦▪‣·–●○■])|\(?(?P<roman>[ivx]{1,5})[.)]|\(?(?P<letter>[a-zA-Z])[.)]"
    r"|\(?(?P<number>\d{1,3}(?:\.\d{1,3})*[.)]|\d{1,3}(?:\.\d{1,3})+))(?=\s|$)"
)
MARKDOWN_HEADING = re.compile(r"(#{1,6})\s")
LINE_BORDERS = re.compile(r" \*\r?\n\* |\n {0,3}>[> ]*")
"""What a box of asterisks or a block quote puts in the middle of a wrapped sentence."""

# A form feed after the space between two words turns the page without ending the line.
_LINE = re.compile(
    r"([^\n\r\f\u2028\u2029]*(?:(?<=\S )\f(?=\S)[^\n\r\f\u2028\u2029]*)*)(?:\r\n|[\n\r\f\u2028\u2029]|$)"
)
_BORDERED = re.compile(r"\*( .* )\*| {0,3}>(?:[> ]|$)[> ]*(.*)")
_FRONT_MATTER = re.compile(r"---\r?\n(?:\w[\w-]*:.*\n)(?:.*\n){0,50}?---")
_WORD_CHARACTER = re.compile(r"[^\W_]")
_UNDERLINE = re.compile(r"([=\-~^*\"])\1{2,}")
_COLUMN_RULE = re.compile(r"[|+: ]*[-=]{2,}(?:[|+: ]+[-=]{2,})+[|+: ]*")
_FIELD = re.compile(r"[^\W\d][\w'/&()\- ]{0,30}:\s")
_OPEN_ENDING = re.compile(
    r"(?:,|\b(?:the|a|an|of|to|in|for|by|with|not|that|under|[Ss]ection|[Cc]lause)|\w (?:and|or))$"
)
_CLOSERS = "\"'”’)]*_`"
_WRAP_WIDTHS = range(25, 161)
_USUAL_WRAP_WIDTHS = range(60, 101)
_MAX_TABLE_LINE = 400


class Span(NamedTuple):
    """Code points into a document's text."""

    start: int
    end: int


class Line(NamedTuple):
    text: str
    span: Span
    indent: int
    role: Literal["prose", "code", "row"]

    @property
    def width(self) -> int:
        return self.indent + len(self.text)

    @property
    def stands_alone(self) -> bool:
        return self.role != "prose" or bool(MARKDOWN_HEADING.match(self.text))


class Run(NamedTuple):
    """Lines that belong together."""

    lines: list[Line]
    group: int
    """Runs with no blank line between them share a group."""
    underline: str
    """The character of the rule beneath, if there is one."""


def split_runs(text: str) -> list[Run]:
    """Every line with a letter or digit lands in one run."""
    return [run for group, lines in enumerate(_groups(text)) for run in _unwrap(_with_table_rows(lines), group)]


def last_mark(text: str) -> str:
    """The last character, looking past closing quotes, brackets and emphasis."""
    return text.rstrip(_CLOSERS)[-1:]


def _lines(text: str) -> Iterator[Line]:
    front_matter = _FRONT_MATTER.match(text)
    is_fenced = False
    for match in _LINE.finditer(text):
        raw, start = match.group(1), match.start()
        if bordered := _BORDERED.fullmatch(raw):
            inner = bordered.lastindex or 0
            raw, start = bordered.group(inner), start + bordered.start(inner)
        content, indent = raw.strip(), len(raw) - len(raw.lstrip())
        is_fence = content.startswith("```") and content.count("```") == 1
        is_code = is_fenced or is_fence or (front_matter is not None and start < front_matter.end())
        is_fenced ^= is_fence
        span = Span(start + indent, start + indent + len(content))
        yield Line(content, span, indent, "code" if is_code else "row" if content.startswith("|") else "prose")


def _groups(text: str) -> Iterator[list[Line]]:
    """The lines between blank ones. A page break or double spacing within a sentence ends no group."""
    group: list[Line] = []
    is_after_blank = False
    for line in _lines(text):
        if line.text:
            if group and is_after_blank and not _runs_over_blank(group[-1], line):
                yield group
                group = []
            group.append(line)
        is_after_blank = not line.text
    if group:
        yield group


def _runs_over_blank(line: Line, following: Line) -> bool:
    is_unfinished = last_mark(line.text).isalpha() or line.text.endswith(",")
    is_level = abs(following.indent - line.indent) < 2 and not MARKER.match(following.text)
    return (
        is_unfinished
        and is_level
        and (following.text[0].islower() or _ends_open(line))
        and _stops_mid_sentence(line, following)
    )


def _with_table_rows(lines: list[Line]) -> list[Line]:
    """A rule of several columns makes rows of the line above it and of those below."""
    rules = (place for place, line in enumerate(lines) if _COLUMN_RULE.fullmatch(line.text[:_MAX_TABLE_LINE]))
    rule = next(rules, None)
    if rule is None or lines[rule].role != "prose":
        return lines
    header = max(rule - 1, 0)
    return lines[:header] + [line._replace(role="row") for line in lines[header:]]


def _unwrap(lines: list[Line], group: int) -> Iterator[Run]:
    widths = [line.width for line, following in pairwise(lines) if _stops_mid_sentence(line, following)]
    wrap_width = max((width for width in widths if width in _WRAP_WIDTHS), default=None)
    run: list[Line] = []
    for line in lines:
        has_words = bool(_WORD_CHARACTER.search(line.text))
        if run and not (has_words and _continues(run[-1], line, wrap_width)):
            yield Run(run, group, line.text[0] if _UNDERLINE.fullmatch(line.text) else "")
            run = []
        if has_words:
            run.append(line)
    if run:
        yield Run(run, group, "")


def _continues(line: Line, following: Line, wrap_width: int | None) -> bool:
    if _stops_mid_sentence(line, following):
        return True
    if wrap_width is None or line.stands_alone or following.stands_alone or MARKER.match(following.text):
        return False
    next_word = following.text.split(maxsplit=1)[0]
    is_full = line.width + 1 + len(next_word) > wrap_width and line.width <= wrap_width + 15
    return is_full and not _FIELD.match(following.text)


def _stops_mid_sentence(line: Line, following: Line) -> bool:
    if line.stands_alone or following.stands_alone or last_mark(line.text) in ".!?:":
        return False
    if marker := MARKER.match(following.text):
        # "... under section / 7. This requirement ..." wraps before a number; it starts no list.
        return _ends_open(line) and marker.lastgroup == "number" and not line.text.endswith(",")
    if following.text[0].islower():
        return line.width >= _WRAP_WIDTHS.start and not (_FIELD.match(line.text) and _FIELD.match(following.text))
    if _FIELD.match(following.text):
        return False
    hangs = following.indent > line.indent and bool(MARKER.match(line.text)) and line.width >= 50
    is_shouted = line.text.isupper() and following.text.isupper() and len(line.text) >= 40
    is_open = _ends_open(line) and line.width >= _WRAP_WIDTHS.start
    return hangs or is_shouted or is_open or line.width in _USUAL_WRAP_WIDTHS


def _ends_open(line: Line) -> bool:
    ending = line.text[-12:]
    return bool(_OPEN_ENDING.search(ending.lower() if line.text.isupper() and not ending.endswith(" A") else ending))
