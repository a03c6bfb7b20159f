"""A text's sentences, each with the headings above it and the lead-ins that it hangs on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from polarqa.documents.blocks import FIRST_GUESSED_LEVEL, MAX_HEADING_CHARACTERS, Block, introduces, numbered_level
from polarqa.documents.lines import MARKER, Span, last_mark
from polarqa.documents.sentences import MAX_SENTENCE_CHARACTERS, split_sentences

_MAX_ANCESTORS = 3
_SHORT_LEAD_IN_CHARACTERS = 80
_RUNS_INTO_ITEM = re.compile(r"\b(?:not|never|to|may|can|shall|must|will|of|for|from|with):$", re.IGNORECASE)
_DEFINITION_MARKUP = re.compile(r"^\.\. [\w:]+:: ([^(]*).*", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Sentence:
    span: Span
    paragraph: Span
    section: str
    """The headings that it falls under, outermost first."""
    lead_ins: tuple[Span, ...]
    """What a list item or table row depends on, outermost first: "The tenant shall not:", or the header row."""
    is_heading: bool

    def spelt_out(self, text: str) -> str:
        """A list item with a short lead-in before it: "The tenant shall not" and "(c) smoke;" as one sentence."""
        own = text[slice(*self.span)]
        lead_in = text[slice(*self.lead_ins[-1])] if self.lead_ins and self.span.start == self.paragraph.start else ""
        if not lead_in.endswith(":") or len(lead_in) > _SHORT_LEAD_IN_CHARACTERS:
            return own
        if marker := MARKER.match(own):
            own = own[marker.end() :].lstrip()
        return f"{lead_in[:-1] if _RUNS_INTO_ITEM.search(lead_in) else lead_in} {own}"


def own_title(text: str, blocks: list[Block]) -> str:
    """The opening heading, unless it is only the first of its kind."""
    if not blocks or blocks[0].kind != "heading":
        return ""
    name, level = _name(text, blocks[0].span), blocks[0].level
    has_siblings = level < FIRST_GUESSED_LEVEL and any(0 < block.level <= level for block in blocks[1:])
    return "" if has_siblings or MARKER.match(name) or last_mark(name) == "?" else name


def paragraphs(text: str, blocks: list[Block], title: str) -> Iterator[list[Sentence]]:
    """The sentences of each block."""
    headings: dict[int, str] = {}
    lists = _Lists(text)
    for block in blocks:
        is_whole = block.kind in ("heading", "row") and block.span.end - block.span.start <= MAX_SENTENCE_CHARACTERS
        spans = [block.span] if is_whole else split_sentences(text, block.span)
        lead_ins = lists.enter(block, spans[-1])
        sentences = []
        for span in spans:
            level = block.level or (_run_in_level(text[slice(*span)]) if len(spans) > 1 and span == spans[0] else 0)
            if level:
                headings = {outer: name for outer, name in headings.items() if outer < level}
            section = ": ".join(list(headings.values())[-_MAX_ANCESTORS:])
            sentences.append(Sentence(span, block.span, section, lead_ins, bool(level)))
            if level and (name := _name(text, span)).casefold() != title.casefold():
                headings[level] = name
        yield sentences


def _name(text: str, heading: Span) -> str:
    return _DEFINITION_MARKUP.sub(r"\1", text[slice(*heading)]).strip("#*_. ")[:MAX_HEADING_CHARACTERS]


def _run_in_level(sentence: str) -> int:
    """As in "2. Grant of Licence. Subject to ...": a numbered name that shares its paragraph with the clause."""
    words = sentence.replace("*", "").split()[1:]
    is_name = (
        0 < len(words) <= 7 and words[0][0].isupper() and all(word[0].isupper() for word in words if len(word) > 4)
    )
    return numbered_level(sentence) if is_name else 0


class _OpenList(NamedTuple):
    style: str
    indent: int
    last_marker: str
    lead_ins: tuple[Span, ...]


class _Lists:
    """Follows the lists and tables that are open, block by block."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._open: list[_OpenList] = []
        self._introduction: Span | None = None
        self._previous: Block | None = None
        self._header: Span | None = None

    def enter(self, block: Block, last_sentence: Span) -> tuple[Span, ...]:
        """The block's lead-ins."""
        is_adjacent = self._previous is not None and self._previous.group == block.group
        lead_ins: tuple[Span, ...] = ()
        if block.kind == "row":
            self._header = self._header if is_adjacent and self._header else block.span
            lead_ins = () if self._header == block.span else (self._header,)
        elif block.kind == "item" or self._is_unmarked_item(block, is_adjacent):
            lead_ins = self._enter_item(block)
        elif block.kind == "heading" or not self._open or block.indent <= self._open[0].indent:
            self._open = []
        self._introduction = last_sentence if introduces(self._text[slice(*last_sentence)]) else None
        self._previous, self._header = block, self._header if block.kind == "row" else None
        return lead_ins

    def _is_unmarked_item(self, block: Block, is_adjacent: bool) -> bool:
        text = self._text[slice(*block.span)]
        is_listing = self._introduction is not None or (bool(self._open) and self._open[-1].style == "unmarked")
        return (
            block.kind == "paragraph" and is_listing and (text[0].islower() or (is_adjacent and last_mark(text) != "."))
        )

    def _enter_item(self, block: Block) -> tuple[Span, ...]:
        marker = MARKER.match(self._text, block.span.start, block.span.end)
        style, name = (str(marker.lastgroup), marker.group().strip("().")) if marker else ("unmarked", "")
        if len(name) == 1 and any(
            chr(ord(name) - 1) == other.last_marker for other in self._open if other.style == "letter"
        ):
            style = "letter"  # "(i)" after "(h)" is no numeral.
        if style == "number":
            style = re.sub(r"\d+", "1", name)
        # Right-aligned numbers shift by a column.
        siblings = [other for other in self._open if other.style == style and abs(other.indent - block.indent) < 2]
        if siblings:
            lead_ins = siblings[-1].lead_ins
            del self._open[self._open.index(siblings[-1]) :]
        else:
            is_nested = bool(self._open) and (self._introduction is not None or block.indent > self._open[-1].indent)
            inherited = self._open[-1].lead_ins if is_nested else ()
            lead_ins = (*inherited, self._introduction)[-_MAX_ANCESTORS:] if self._introduction else inherited
        self._open.append(_OpenList(style, block.indent, name, lead_ins))
        return lead_ins
