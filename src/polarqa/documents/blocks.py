"""The layout of plain text and Markdown: headings, paragraphs, list items and table rows."""

import re
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

from polarqa.documents.lines import MARKDOWN_HEADING, MARKER, Run, Span, last_mark, split_runs

Kind = Literal["heading", "paragraph", "item", "row"]

MAX_HEADING_CHARACTERS = 150
# Headings marked up as such take the levels from 1, and those told by their looks come below them.
FIRST_GUESSED_LEVEL = 10
_DEFINITION_LEVEL, _QUESTION_LEVEL = 15, 20
# In reStructuredText the paragraphs below such a line describe it without naming it again.
_DEFINITION = re.compile(r"\.\. (?:\w+:)?(?:function|class|\w*method|attribute|data|exception|decorator):: ")
_ENACTING_WORDS = re.compile(r"\b(?:parties|it is)\b.*\bagreed?\b.*\bfollow", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True, slots=True)
class Block:
    span: Span
    kind: Kind
    group: int
    """Blocks with no blank line between them share a group."""
    indent: int
    level: int = 0
    """Of a heading. It ends every section of its own level or a higher one."""


def split_blocks(text: str) -> list[Block]:
    """Every line with a letter or digit lands in one block. Hard-wrapped lines are joined."""
    runs = split_runs(text)
    underlines: dict[str, int] = {}
    blocks: list[Block] = []
    for run, following in zip_longest(runs, runs[1:]):
        first, level = run.lines[0], 0
        if _DEFINITION.match(first.text):
            level = _DEFINITION_LEVEL + bool(first.indent)
        elif first.role == "prose" and len(run.lines) == 1:
            if hashes := MARKDOWN_HEADING.match(first.text):
                level = len(hashes.group(1))
            elif run.underline:
                level = underlines.setdefault(run.underline, len(underlines) + 1)
            elif following and not (blocks and _carries_on(text, blocks[-1], run)):
                level = _guessed_level(first.text, following)
        kind: Kind = "heading" if level else "item" if MARKER.match(first.text) else "paragraph"
        span = Span(first.span.start, run.lines[-1].span.end)
        blocks.append(Block(span, "row" if first.role == "row" else kind, run.group, first.indent, level))
    return blocks


def numbered_level(name: str) -> int:
    """Of a heading such as "2. Rent" or "2.1 Late payment"; 0 where it has no number."""
    marker = MARKER.match(name)
    return FIRST_GUESSED_LEVEL + len(re.findall(r"\d+", marker.group())) if marker and marker["number"] else 0


def introduces(sentence: str) -> bool:
    """Whether a list hangs on it. "The parties agree as follows:" adds nothing to the clauses after it."""
    return last_mark(sentence) in (":", "—", "-") and not _ENACTING_WORDS.search(sentence[-80:])


def _carries_on(text: str, previous: Block, run: Run) -> bool:
    """The answer below a question, and a list's next entry, look like headings but are not."""
    before = text[slice(*previous.span)]
    ending = last_mark(before)
    if last_mark(run.lines[0].text) == "?":
        return False
    if previous.kind == "heading":
        return ending == "?"
    is_adjacent = previous.group == run.group
    return introduces(before) or (is_adjacent and (ending.isalpha() or ending in ";,"))


def _guessed_level(text: str, following: Run) -> int:
    if len(text) > MAX_HEADING_CHARACTERS:
        return 0
    if last_mark(text) == "?":  # A FAQ's question heads its answer.
        return _QUESTION_LEVEL
    marker = MARKER.match(text)
    name = text[marker.end() :].strip() if marker else text.strip("*_")
    if marker and (marker["bullet"] or not (marker["number"] or name.isupper())):
        return 0
    words = len(name.split())
    is_label = words <= 9 and last_mark(name).isalnum() and not re.search(r"[:;] ", name)
    is_numbered_label = marker is not None and words <= 4 and (name.istitle() or name.isupper())
    introduces_prose = len(following.lines) > 1 or last_mark(following.lines[0].text) in ".:;?!"
    if name[:1].isupper() and (is_label or is_numbered_label) and (introduces_prose or name.isupper()):
        return numbered_level(text) or FIRST_GUESSED_LEVEL + 1
    return 0
