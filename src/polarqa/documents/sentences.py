"""Sentences within one block of text."""

import re
from collections.abc import Iterator

from sentencex import get_sentence_boundaries

from polarqa.documents.document import whole_characters
from polarqa.documents.lines import LINE_BORDERS, MARKER, Span

MAX_SENTENCE_CHARACTERS = 1200

_WHITESPACE = re.compile(r"\s")
# The splitter keeps a quotation or bracket whole, so a stray one would swallow the sentences after it.
_QUOTES = re.compile(r"""["“”`]|(?<!\w)['‘’]|['’](?!\w)|(?<=[:;])[()]""")
_LETTERS = re.compile(r"[^\W\d_]{2}")
_TRAILING_NUMBER = re.compile(r"[:;] \(?\d{1,2}\.$")


def split_sentences(text: str, block: Span) -> list[Span]:
    """Spans that cover the block's text in order. A very long sentence is cut at its clauses."""
    flat = LINE_BORDERS.sub(lambda border: " " * len(border.group()), text[block.start : block.end])
    flat = _WHITESPACE.sub(" ", whole_characters(flat))
    sentences = []
    start = 0
    for end in _sentence_ends(flat):
        for piece_start, piece_end in _cut_to_size(flat, start, end):
            piece = flat[piece_start:piece_end]
            if content := piece.strip():
                first = block.start + piece_start + len(piece) - len(piece.lstrip())
                sentences.append(Span(first, first + len(content)))
        start = end
    return sentences


def _sentence_ends(flat: str) -> list[int]:
    ends: list[int] = []
    for boundary in get_sentence_boundaries("en", _QUOTES.sub(" ", flat)):
        start, piece = boundary["start_index"], boundary["text"].rstrip()
        end = start + len(piece)
        if MARKER.fullmatch(piece.lstrip()) and end < len(flat):
            continue  # "2." opens the next sentence.
        if _TRAILING_NUMBER.search(piece[-8:]):
            end = start + piece.rindex(" ")
        while flat[end : end + 1] in ('"', "”", "'", "’", "`"):
            end += 1
        if ends and not _LETTERS.search(piece):
            ends[-1] = end  # Reference marks and leaders close the sentence before them.
        else:
            ends.append(end)
    return [*ends[:-1], len(flat)]


def _cut_to_size(flat: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > MAX_SENTENCE_CHARACTERS:
        earliest, latest = start + MAX_SENTENCE_CHARACTERS // 3, start + MAX_SENTENCE_CHARACTERS
        breaks = (flat.rfind(separator, earliest, latest) + 1 for separator in ("; ", ", ", " "))
        cut = next(filter(None, breaks), latest)
        yield start, cut
        start = cut
    yield start, end
