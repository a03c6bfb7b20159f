"""Soft mention flags (Mo et al., section 4.2), kept up to date as a statement grows. Training uses the same code."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from polarqa.judging.judge import Floats
from polarqa.rewriting.constraints import Constraint
from polarqa.rewriting.parsing import Integers
from polarqa.rewriting.source import Source
from polarqa.rewriting.vocabulary import Vocabulary
from polarqa.rewriting.words import FIRST_PERSON, SECOND_PERSON, WORD, Mention, has_digit, mentions, plain

FREE, UNMET, MET = range(3)


class Thresholds(NamedTuple):
    similarity: float
    """The paper's a: how like the constraint the window must be."""
    rise: float
    """The paper's b: by how much that must have risen since the step before."""


@dataclass(frozen=True)
class Progress:
    """One hypothesis's state."""

    text: str
    steps: int
    last_mention: Mention | None
    similarities: Floats
    """Of each constraint and the window that ends here."""
    closest: Floats
    """The highest that each of those has been."""
    met_at: tuple[int | None, ...]
    """For each constraint, how many tokens had been written when it was met."""
    second_person_at: int | None
    flags: Integers
    """For each token of the source."""


class MentionFlags:
    """A window is the last few content words, as many as the constraint has. Its vector is the sum of theirs."""

    def __init__(
        self, source: Source, constraints: Sequence[Constraint], vocabulary: Vocabulary, thresholds: Thresholds
    ) -> None:
        self.source, self.constraints = source, constraints
        self.vocabulary, self._thresholds = vocabulary, thresholds
        self._stems = [[mention.stem for mention in source.mentions_in(item.words)] for item in constraints]
        self._widths = np.array([max(len(stems), 1) for stems in self._stems], int)
        vectors = [np.sum([vocabulary.vector(stem) for stem in stems or ["0"]], 0) for stems in self._stems]
        self._vectors = np.array([vector / np.linalg.norm(vector) for vector in vectors])
        self._demands = {
            place: re.compile(rf"(?<!\w){re.escape(source.masked_text(item.words))}(?!\w)", re.IGNORECASE)
            for place, item in enumerate(constraints)
            if item.kind == "demanded"
        }
        self.first_person = [place for place in range(source.answer.stop) if plain(source.words[place]) in FIRST_PERSON]

    def start(self) -> Progress:
        unmet = (None,) * len(self.constraints)
        return Progress("", 0, None, np.zeros(len(unmet)), np.zeros(len(unmet)), unmet, None, self.flags(unmet, False))

    def advance(self, before: Progress, token: int) -> Progress:
        text, steps = before.text + self.vocabulary.spellings[token], before.steps + 1
        words = WORD.findall(text)
        written = mentions(words)
        last = written[-1] if written else None
        similarities, met = before.similarities, []
        if self.constraints and last and last != before.last_mention:
            similarities = self._similarities(written)
            a, b = self._thresholds
            alike = np.flatnonzero((similarities > a) & (similarities - before.similarities > b)).tolist()
            met = [place for place in alike if self._agrees(place, written)]
        met += [place for place, demand in self._demands.items() if demand.search(text)]
        met_at = tuple(at or (steps if place in met else None) for place, at in enumerate(before.met_at))
        second_person_at = before.second_person_at or (steps if words and plain(words[-1]) in SECOND_PERSON else None)
        is_same = (met_at, second_person_at) == (before.met_at, before.second_person_at)
        flags = before.flags if is_same else self.flags(met_at, second_person_at is not None)
        closest = np.maximum(before.closest, similarities)
        return Progress(text, steps, last, similarities, closest, met_at, second_person_at, flags)

    def follow(self, tokens: Sequence[int]) -> Iterator[Progress]:
        """The state before any token, and after each."""
        progress = self.start()
        yield progress
        for token in tokens:
            yield (progress := self.advance(progress, token))

    def flags(self, met_at: Sequence[int | None], has_second_person: bool) -> Integers:
        """Where constraints nest, a token follows the narrowest. Style flags run the other way, from 2 to 1."""
        first, last = self.source.first_tokens, self.source.last_tokens
        flags = np.full(len(self.source.tokens), FREE, np.int32)
        for constraint, at in sorted(zip(self.constraints, met_at, strict=True), key=lambda pair: -len(pair[0].words)):
            flags[first[constraint.words[0]] : last[constraint.words[-1]] + 1] = UNMET if at is None else MET
        for place in self.first_person:
            flags[first[place] : last[place] + 1] = UNMET if has_second_person else MET
        return flags

    def _similarities(self, written: list[Mention]) -> Floats:
        latest = [self.vocabulary.vector(mention.stem) for mention in written[: -self._widths.max() - 1 : -1]]
        windows = np.cumsum(latest, 0)[np.minimum(self._widths, len(latest)) - 1]
        return np.asarray((windows * self._vectors).sum(1) / np.maximum(np.linalg.norm(windows, axis=1), 1e-9))

    def _agrees(self, place: int, written: list[Mention]) -> bool:
        """Vectors hardly tell a sentence from its negation, or from one with another number."""
        stems = self._stems[place]
        if place in self._demands or self.constraints[place].is_negated is (not written[-1].is_negated):
            return False
        return bool(stems) and set(filter(has_digit, stems)) <= {mention.stem for mention in written}
