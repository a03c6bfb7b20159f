"""Windows: the passages that the judge reads, each with the context that it needs to make sense.

Windows follow the text's own paragraphs, so text added elsewhere in a document leaves them as they are.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from polarqa.documents.blocks import MAX_HEADING_CHARACTERS, Block, split_blocks
from polarqa.documents.lines import Span
from polarqa.documents.outline import Sentence, own_title, paragraphs

MAX_WINDOW_CHARACTERS = 1400
_SPLIT_WINDOW_CHARACTERS = 900
_SHORT_PARAGRAPH_CHARACTERS = 220
_MAX_OVERLAP_CHARACTERS = 500
_REFERS_BACK = re.compile(
    r"(?:However|But|Except|Otherwise|Nevertheless|Notwithstanding|Such|These|Those|The (?:foregoing|above)"
    r"|(?:This|That|It) (?:does|is|also|rule|restriction|limit|applies|includes))\b"
)


@dataclass(frozen=True, slots=True)
class Window:
    title: str
    section: str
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
    title = title[:MAX_HEADING_CHARACTERS] or own_title(text, blocks)
    windows = []
    earlier: dict[Span, Sentence] = {}
    previous: list[Sentence] = []
    for passage in _passages(_grouped(blocks, paragraphs(text, blocks, title))):
        earlier.update((sentence.span, sentence) for sentence in passage)
        for sentences in _split_passage(passage):
            first = sentences[0]
            context = [earlier[span] for span in first.lead_ins]
            if not context and first is passage[0] and _REFERS_BACK.match(text, first.span.start):
                context = previous[-1:]
            while _length(context) > MAX_WINDOW_CHARACTERS:
                context = context[1:]
            windows.append(Window(title, first.section, (*context, *sentences)))
        previous = passage
    return windows


def _length(sentences: list[Sentence]) -> int:
    return sum(sentence.span.end - sentence.span.start + 1 for sentence in sentences)


def _grouped(blocks: list[Block], sentences: Iterable[list[Sentence]]) -> Iterator[list[Sentence]]:
    """Each block's sentences, or those of a whole group of lines where they fit one window."""
    for _, pairs in groupby(zip(blocks, sentences, strict=True), lambda pair: pair[0].group):
        group = [paragraph for _, paragraph in pairs]
        together = [sentence for paragraph in group for sentence in paragraph]
        yield from [together] if _length(together) <= MAX_WINDOW_CHARACTERS else group


def _passages(groups: Iterable[list[Sentence]]) -> Iterator[list[Sentence]]:
    """A paragraph with the headings above it, or a run of short paragraphs within a section."""
    passage: list[Sentence] = []
    is_open = False
    for paragraph in groups:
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
            overlaps = not sentence.lead_ins or sentence.paragraph == part[-1].paragraph
            part = part[-1:] if overlaps and _length(part[-1:]) <= _MAX_OVERLAP_CHARACTERS else []
            size, repeated = _length(part), len(part)
        part.append(sentence)
        size += added
    yield part
