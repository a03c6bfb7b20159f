"""A training example for the judge, and the labelled rows as examples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from polarqa.documents.windows import split_windows
from polarqa.evaluation.datasets import Row
from polarqa.judging.inputs import Passage
from polarqa.labels import REASONS, STANCES, VERDICTS


class Mark(NamedTuple):
    """One sentence marked as evidence. Labels are places in their label sets."""

    sentence: int
    stance: int
    strength: int | None
    """0 for strong, else 1 plus the reason's place. None where the data does not say."""


@dataclass(frozen=True)
class Example:
    """A label that is None adds nothing to the loss."""

    passage: Passage
    verdict: tuple[float, ...] | None = None
    """A distribution, so that a noisy label can share its weight."""
    lean: int | None = None
    """Yes or no, for when one of the two must be chosen."""
    marks: tuple[Mark, ...] | None = None
    """Best first."""
    polarity: int | None = None
    category: int | None = None
    weight: float = 1.0
    """Of the verdict or polarity."""

    def with_sentences(self, kept: Sequence[int | str]) -> "Example":
        """With another text: each number keeps that sentence, and each string adds one that is not evidence."""
        sentences = [item if isinstance(item, str) else self.passage.sentences[item] for item in kept]
        marks = self.marks and tuple(
            mark._replace(sentence=kept.index(mark.sentence)) for mark in self.marks if mark.sentence in kept
        )
        return replace(self, passage=replace(self.passage, sentences=sentences), marks=marks)


def distribution(**shares: float) -> tuple[float, ...]:
    return tuple(shares.get(verdict, 0.0) for verdict in VERDICTS)


def sentences_of(text: str) -> list[str]:
    spans = {sentence.span for window in split_windows(text) for sentence in window.sentences}
    return [text[start:end] for start, end in sorted(spans)]


def mark_of(span: Row, sentence: int) -> Mark:
    strength = 0 if span["strength"] == "strong" else 1 + REASONS.index(span["reason"])
    return Mark(sentence, STANCES.index(span["stance"]), strength)


def from_evidence_row(row: Row) -> Example:
    """A row with the full scheme: one of four verdicts, sentences, and evidence among them."""
    starts = [start for start, _ in row["sentences"]]
    marks = tuple(mark_of(span, starts.index(span["start"])) for span in row["evidence"])
    human = row.get("boolq_verdict")
    return Example(
        Passage(row["question"], row["title"], [row["text"][start:end] for start, end in row["sentences"]]),
        verdict=distribution(**{row["verdict"]: 1.0}),
        lean=STANCES.index(human) if human else None,
        marks=marks,
    )


def from_boolq_row(row: Row) -> Example:
    """BoolQ is sure of yes against no, but about one row in ten is really unknown or mixed."""
    return Example(
        Passage(row["question"], row["title"], sentences_of(row["text"])),
        verdict=distribution(**{row["verdict"]: 0.95, "unknown": 0.04, "mixed": 0.01}),
        lean=STANCES.index(row["verdict"]),
        weight=0.3,
    )
