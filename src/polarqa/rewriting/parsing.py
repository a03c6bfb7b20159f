"""Constituency trees, from the score that the network gives each span of words."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from polarqa.judging.judge import Floats
from polarqa.labels import PHRASE_LABELS

Integers = NDArray[np.integer]


@dataclass(frozen=True)
class Phrase:
    label: str
    words: range
    children: tuple["Phrase", ...]

    def walk(self, *ancestors: "Phrase") -> Iterator[tuple["Phrase", tuple["Phrase", ...]]]:
        """Itself and every phrase in it, each with its ancestors, nearest first."""
        yield self, ancestors
        for child in self.children:
            yield from child.walk(self, *ancestors)


@cache
def word_spans(count: int) -> tuple[Integers, Integers]:
    """The first and last word of every span of a sentence, in the order that its scores take."""
    firsts, lasts = np.triu_indices(count)
    return firsts, lasts


def token_spans(first_tokens: Integers, last_tokens: Integers) -> Integers:
    """[spans, 2], for a sentence whose words start and end at those tokens."""
    firsts, lasts = word_spans(len(first_tokens))
    return np.stack([first_tokens[firsts], last_tokens[lasts]], 1)


def best_tree(logits: Floats, words: range) -> Phrase:
    """The likeliest set of phrases that do not cross (CKY), under a root with no label."""
    count = len(words)
    firsts, lasts = word_spans(count)
    gains = logits - logits[:, :1]
    labels, best = np.zeros((count, count + 1), int), np.zeros((count, count + 1))  # By start and width.
    labels[firsts, lasts - firsts + 1], best[firsts, lasts - firsts + 1] = gains.argmax(1), gains.max(1)
    splits = np.zeros_like(labels)
    for width in range(2, count + 1):
        starts, left = np.arange(count - width + 1)[:, None], np.arange(1, width)
        totals = best[starts, left] + best[starts + left, width - left]
        splits[: len(starts), width] = totals.argmax(1) + 1
        best[: len(starts), width] += totals.max(1)

    def phrases(start: int, width: int) -> tuple[Phrase, ...]:
        left = int(splits[start, width])
        inside = (*phrases(start, left), *phrases(start + left, width - left)) if left else ()
        for label in filter(None, reversed(PHRASE_LABELS[labels[start, width]].split("+"))):
            inside = (Phrase(label, words[start : start + width], inside),)
        return inside

    return Phrase("", words, phrases(0, count))
