"""Evidence within the paragraph around it, ready for a terminal or a page."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from polarqa.documents.blocks import split_blocks
from polarqa.documents.lines import LINE_BORDERS, Span
from polarqa.labels import Reason, Verdict
from polarqa.results import DocumentAnswer, Evidence

VERDICT_MEANINGS: dict[Verdict, str] = {
    "yes": "",
    "no": "",
    "mixed": "There are grounds for both yes and no.",
    "unknown": "Nothing that was read settles the question.",
}
_REASON_WORDS: dict[Reason, str] = {
    "missing_coref": "its subject is named elsewhere",
    "partial_answer": "answers part of the question",
    "answer_ambiguity": "implies the answer",
    "question_ambiguity": "answers one reading of the question",
    "extra_info": "buried among other matter",
    "other": "not enough alone",
}
_CONTEXT_CHARACTERS = 250
_SPACES = re.compile(r"\s+")
# Control codes could drive a terminal, and direction overrides could reorder a quotation.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True)
class Piece:
    text: str
    evidence: tuple[Evidence, ...] = ()
    """Two where one sentence carries both stances, and none for the text around."""

    @property
    def side(self) -> str:
        return "both" if len(self.evidence) > 1 else self.evidence[0].stance


@dataclass(frozen=True)
class Quote:
    place: str
    lead_in: str
    pieces: list[Piece]

    @property
    def evidence(self) -> list[Evidence]:
        return [span for piece in self.pieces for span in piece.evidence]


def printable(text: str) -> str:
    """On one line, with nothing that acts on a terminal."""
    return _UNPRINTABLE.sub("\ufffd", _SPACES.sub(" ", LINE_BORDERS.sub(" ", text)))


def describe(span: Evidence) -> str:
    strength = f"weak ({_REASON_WORDS[span.reason]})" if span.reason else "strong"
    return f"for {span.stance}, {strength}, score {span.score:.2f}"


def percent(probability: float) -> str:
    """Never "100%", which would claim certainty."""
    return f"{min(probability, 0.99):.0%}"


def quotes(answer: DocumentAnswer, text: str) -> list[Quote]:
    """One for each paragraph that holds evidence, the best first."""
    paragraphs = [block.span for block in split_blocks(text)] if answer.evidence else []
    by_paragraph: dict[Span, list[Evidence]] = {}
    for span in answer.evidence:
        paragraph = paragraphs[bisect_right(paragraphs, span.start, key=lambda paragraph: paragraph.start) - 1]
        by_paragraph.setdefault(paragraph, []).append(span)
    return [_quote(text, paragraph, evidence) for paragraph, evidence in by_paragraph.items()]


def _quote(text: str, paragraph: Span, evidence: list[Evidence]) -> Quote:
    pieces: list[Piece] = []
    position = paragraph.start
    for start, end in sorted({(span.start, span.end) for span in evidence}):
        pieces.append(Piece(_shortened(text[position:start], keep_start=bool(pieces), keep_end=True)))
        pieces.append(Piece(printable(text[start:end]), tuple(span for span in evidence if span.start == start)))
        position = end
    pieces.append(Piece(_shortened(text[position : paragraph.end], keep_start=True, keep_end=False)))
    first = min(evidence, key=lambda span: span.start)
    line = text.count("\n", 0, first.start) + 1
    place = f"page {first.page}" if first.page else f"line {line}"
    return Quote(place, printable(first.lead_in or ""), pieces)


def _shortened(text: str, keep_start: bool, keep_end: bool) -> str:
    text = printable(text)
    if len(text) <= _CONTEXT_CHARACTERS * (keep_start + keep_end):
        return text
    start = text[:_CONTEXT_CHARACTERS].rpartition(" ")[0] + " " if keep_start else ""
    end = " " + text[-_CONTEXT_CHARACTERS:].partition(" ")[2] if keep_end else ""
    return f"{start}...{end}"
