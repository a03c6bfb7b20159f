"""Windows: the passages that the judge reads, each with the context that it needs to make sense.

Windows follow the text's own paragraphs, so text added elsewhere in a document leaves them as they are.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from polarqa.documents.blocks import MARKER, Block, Span, last_mark, split_blocks
from polarqa.documents.sentences import split_sentences

MAX_WINDOW_CHARACTERS = 1400
_SPLIT_WINDOW_CHARACTERS = 900
_SHORT_PARAGRAPH_CHARACTERS = 220
_MAX_CONTEXT_CHARACTERS = 500
_MAX_HEADING_CHARACTERS = 150
_REFERS_BACK = re.compile(
    r"(?:However|But|Except|Otherwise|Nevertheless|Notwithstanding|Such|These|Those|The (?:foregoing|above)"
    r"|(?:This|That|It) (?:does|is|also|rule|restriction|limit|applies|includes))\b"
)


@dataclass(frozen=True, slots=True)
class Sentence:
    span: Span
    paragraph: Span
    lead_in: Span | None
    """What a list item or table row depends on: "The tenant shall not:", or the header row."""
    is_heading: bool


@dataclass(frozen=True, slots=True)
class Window:
    title: str
    section: str
    """The heading that it falls under, unless it starts with its own."""
    sentences: tuple[Sentence, ...]
    """In document order, and not always adjacent."""

    @property
    def heading(self) -> str:
        return ": ".join(filter(None, (self.title, self.section)))

    def texts(self, text: str) -> list[str]:
        return [text[slice(*sentence.span)] for sentence in self.sentences]


def split_windows(text: str, title: str = "") -> list[Window]:
    """Every sentence of the text is whole in at least one window."""
    blocks = split_blocks(text)
    if not title and blocks and blocks[0].kind == "heading":
        title = _heading_text(text, blocks[0].span)
    title = title[:_MAX_HEADING_CHARACTERS]
    windows = []
    section = ""
    earlier: dict[Span, Sentence] = {}
    previous = None
    for passage in _passages(text, blocks):
        earlier.update((sentence.span, sentence) for sentence in passage)
        for sentences in _split_passage(passage):
            first = sentences[0]
            context = earlier.get(first.lead_in) if first.lead_in else None
            if context is None and first is passage[0] and _REFERS_BACK.match(text, first.span.start):
                context = previous
            if context and _length([context]) <= _MAX_CONTEXT_CHARACTERS:
                sentences = [context, *sentences]
            windows.append(Window(title, "" if first.is_heading else section, tuple(sentences)))
            if headings := [sentence for sentence in sentences if sentence.is_heading]:
                section = _heading_text(text, headings[-1].span)
                section = "" if section.casefold() == title.casefold() else section
        previous = passage[-1]
    return windows


def _heading_text(text: str, span: Span) -> str:
    return text[slice(*span)].strip("#*_. ")[:_MAX_HEADING_CHARACTERS]


def _length(sentences: list[Sentence]) -> int:
    return sum(sentence.span.end - sentence.span.start + 1 for sentence in sentences)


def _paragraphs(text: str, blocks: list[Block]) -> Iterator[list[Sentence]]:
    """Each block's sentences, or those of a whole group of lines where they fit one window."""
    introduction: Span | None = None
    lead_ins: dict[object, Span | None] = {}
    for _, group in groupby(blocks, lambda block: block.group):
        paragraphs = []
        for block in group:
            spans = [block.span] if block.kind in ("heading", "row") and _is_short(block.span) else None
            spans = spans or split_sentences(text, block.span)
            runs_on = bool(introduction or lead_ins) and text[block.span.start].islower()
            if block.kind == "row":
                lead_in = lead_ins.get("row")
                lead_ins.setdefault("row", spans[0])
            elif block.kind == "item" or runs_on:
                if introduction:
                    lead_ins[block.list_style] = introduction
                lead_in = lead_ins.get(block.list_style)
            else:
                lead_in = None
                lead_ins.clear()
            is_heading = block.kind == "heading"
            has_run_in = len(spans) > 1 and _is_run_in_heading(text[slice(*spans[0])])
            paragraphs.append(
                [Sentence(span, block.span, lead_in, is_heading or (has_run_in and span == spans[0])) for span in spans]
            )
            introduction = spans[-1] if last_mark(text[slice(*spans[-1])]) in (":", "—", "-") else None
        lead_ins.pop("row", None)
        together = [sentence for paragraph in paragraphs for sentence in paragraph]
        yield from [together] if _length(together) <= MAX_WINDOW_CHARACTERS else paragraphs


def _is_run_in_heading(sentence: str) -> bool:
    """As in "2. Grant of Licence. Subject to ...": a numbered name that shares its paragraph with the clause."""
    marker = MARKER.match(sentence)
    if marker is None or marker.lastgroup != "number":
        return False
    words = sentence[marker.end() :].replace("*", "").split()
    return 0 < len(words) <= 7 and all(word[0].isupper() for word in words if len(word) > 4 or word is words[0])


def _is_short(span: Span) -> bool:
    return span.end - span.start <= _MAX_CONTEXT_CHARACTERS


def _passages(text: str, blocks: list[Block]) -> Iterator[list[Sentence]]:
    """A paragraph with the headings above it, or a run of short paragraphs within a section."""
    passage: list[Sentence] = []
    is_open = False
    for paragraph in _paragraphs(text, blocks):
        is_short = _length(paragraph) < _SHORT_PARAGRAPH_CHARACTERS
        awaits_text = bool(passage) and passage[-1].is_heading
        if passage and not awaits_text and not (is_open and is_short and not paragraph[0].is_heading):
            yield passage
            passage = []
        passage += paragraph
        is_open = is_short
    if passage:
        yield passage


def _split_passage(passage: list[Sentence]) -> Iterator[list[Sentence]]:
    """A long passage in parts that overlap by a sentence, so that none starts without its antecedent."""
    if _length(passage) <= MAX_WINDOW_CHARACTERS:
        yield passage
        return
    part: list[Sentence] = []
    size = repeated = 0
    for sentence in passage:
        added = _length([sentence])
        is_full = size + added > (
            MAX_WINDOW_CHARACTERS if part[-1:] and part[-1].is_heading else _SPLIT_WINDOW_CHARACTERS
        )
        if len(part) > repeated and is_full:
            yield part
            overlaps = sentence.lead_in is None or sentence.paragraph == part[-1].paragraph
            part = part[-1:] if overlaps and _length(part[-1:]) <= _MAX_CONTEXT_CHARACTERS else []
            size, repeated = _length(part), len(part)
        part.append(sentence)
        size += added
    yield part
