"""The cheapest stage: how well each sentence and window matches a question's words, near synonyms included."""

from itertools import chain, groupby

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from polarqa.documents.outline import Sentence
from polarqa.documents.windows import Window
from polarqa.judging.inputs import normalise
from polarqa.judging.judge import Floats

_PADDING = 0
# The vocabulary lists single characters first, then whole words from the commonest down.
_FIRST_WORD = 1996
_DIGITS = range(1014, 1024)
_PUNCTUATION = range(999, 1037)
_UNRELATED_SIMILARITY = 0.15
_BEST_SENTENCE_SHARE = 0.5
_SHORT_WINDOW_TOKENS = 30


class WordIndex:
    """A document's windows as the ranker's tokens. Built once for any number of questions."""

    def __init__(self, text: str, windows: list[Window], tokenizer: Tokenizer) -> None:
        parts: dict[Sentence | str, int] = {}
        members = [[parts.setdefault(part, len(parts)) for part in _parts(window)] for window in windows]
        texts = [normalise(part if isinstance(part, str) else text[slice(*part.span)]) for part in parts]
        self.windows = windows
        self.places = parts
        """Each sentence's and heading's place in `tokens`, and in the scores of `match`."""
        self.tokens = [tokenizer.encode(part).ids for part in texts]
        flat, self._part_starts = _flatten([tokens or [_PADDING] for tokens in self.tokens])
        self._vocabulary, self._words = np.unique(flat, return_inverse=True)
        self._members, self._window_starts = _flatten(members)
        sizes = np.diff(self._part_starts, append=len(flat))
        self._window_sizes = np.add.reduceat(sizes[self._members], self._window_starts)

    def match(self, question: Encoding, word_vectors: Floats) -> tuple[Floats, Floats]:
        """A score for each window, and one for each sentence and heading."""
        window_scores, part_scores = np.zeros(len(self.windows)), np.zeros(len(self.tokens))
        vocabulary = word_vectors[self._vocabulary]
        for word in _words(question):
            pieces = np.array([self._closest_in_parts(vocabulary, word_vectors[token]) for token in word])
            # One piece of a rare word ("##table" of "mutable") says little without the others.
            in_parts = (pieces.mean(0) + pieces.min(0)) / 2
            in_windows = np.maximum.reduceat(in_parts[self._members], self._window_starts)
            holders = np.sum(in_windows**2)
            weight = max(map(_informativeness, word)) * np.log((len(self.windows) + 1) / (holders + 0.5))
            window_scores += weight * in_windows
            part_scores += weight * in_parts
        window_scores /= np.maximum(self._window_sizes / _SHORT_WINDOW_TOKENS, 1) ** 0.3
        best_parts = np.maximum.reduceat(part_scores[self._members], self._window_starts)
        return window_scores + _BEST_SENTENCE_SHARE * best_parts, part_scores

    def _closest_in_parts(self, vocabulary: Floats, vector: Floats) -> Floats:
        # Not a matrix product, whose BLAS threads would spin against the engine's.
        similarity = np.einsum("wd,d->w", vocabulary, vector)
        closeness = ((similarity - _UNRELATED_SIMILARITY) / (1 - _UNRELATED_SIMILARITY)).clip(0)
        return np.maximum.reduceat(closeness[self._words], self._part_starts)


def _words(question: Encoding) -> list[tuple[int, ...]]:
    """Each different word's tokens."""
    pieces = groupby(zip(question.word_ids, question.ids, strict=True), lambda piece: piece[0])
    return list(dict.fromkeys(tuple(token for _, token in word) for _, word in pieces))


def _parts(window: Window) -> list[Sentence | str]:
    return [window.heading, *window.sentences]


def _flatten(lists: list[list[int]]) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """All items in one array, and where each list starts in it."""
    return np.fromiter(chain.from_iterable(lists), np.int32), np.cumsum([0, *map(len, lists[:-1])])


def _informativeness(token: int) -> float:
    """Low for words such as "does" and "my", however rare this document makes them. Never a stop list."""
    if token < _FIRST_WORD:
        return 1 if token in _DIGITS else 0 if token in _PUNCTUATION else 0.2
    return min(1, 0.1 + ((token - _FIRST_WORD) / 1000) ** 0.5)
