"""The windows that match a question's words best, in the form that the ranker reads."""

from dataclasses import dataclass
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np
from tokenizers import Tokenizer

from polarqa.documents.document import Document
from polarqa.documents.outline import Sentence
from polarqa.documents.windows import Window, split_windows
from polarqa.judging.inputs import normalise_question
from polarqa.judging.judge import Floats
from polarqa.reading.matching import WordIndex

_SHORTEST_LIST, _LONGEST_LIST, _LISTED_SHARE = 12, 32, 1 / 4
_EXCERPT_TOKENS = 90
_MAX_QUESTION_TOKENS, _MAX_TEXT_TOKENS = 100, 300
_START, _SEPARATOR = 101, 102


@dataclass(frozen=True)
class Match:
    window: Window
    tokens: list[int]
    """The question and an excerpt. Cutting it short affects only the order: the judge reads the window whole."""
    segments: list[int]


class Shortlister:
    def __init__(self, tokenizer: Tokenizer, word_vectors: Floats) -> None:
        self._tokenizer, self._word_vectors = tokenizer, word_vectors
        self._indexes: WeakKeyDictionary[Document, WordIndex] = WeakKeyDictionary()
        self._indexing = Lock()

    def matches(self, question: str, document: Document, everything: bool = False) -> list[Match]:
        """Best first. Copies of a window are left out, so that they cannot crowd out a different one."""
        index = self._index(document)
        limit = min(max(int(len(index.windows) * _LISTED_SHARE), _SHORTEST_LIST), _LONGEST_LIST)
        asked = self._tokenizer.encode(normalise_question(question))
        window_scores, part_scores = index.match(asked, self._word_vectors)
        window_scores[0] = np.inf  # An opening often sums the document up in other words.
        first = [_START, *asked.ids[:_MAX_QUESTION_TOKENS], _SEPARATOR]
        matches: dict[tuple[str, ...], Match] = {}
        for place in np.argsort(-window_scores, kind="stable"):
            window = index.windows[place]
            if (content := (window.heading, *window.texts(document.text))) not in matches:
                second = [*_excerpt(window, index, part_scores)[:_MAX_TEXT_TOKENS], _SEPARATOR]
                matches[content] = Match(window, first + second, [0] * len(first) + [1] * len(second))
            if len(matches) == limit and not everything:
                break
        return list(matches.values())

    def _index(self, document: Document) -> WordIndex:
        with self._indexing:  # Questions asked at once must not each cut the same document.
            if (index := self._indexes.get(document)) is None:
                windows = split_windows(document.text, document.title)
                index = self._indexes[document] = WordIndex(document.text, windows, self._tokenizer)
        return index


def _excerpt(window: Window, index: WordIndex, scores: Floats) -> list[int]:
    """The tokens of its headings and of its sentences that match best."""

    def promise(sentence: Sentence) -> float:
        return float(scores[index.places[sentence]])

    def tokens(part: Sentence | str) -> list[int]:
        return index.tokens[index.places[part]]

    best = max(window.sentences, key=lambda sentence: (not sentence.is_heading, promise(sentence)))
    kept = {best, *(sentence for sentence in window.sentences if sentence.is_heading or sentence.span in best.lead_ins)}
    size = sum(len(tokens(sentence)) for sentence in kept)
    for sentence in sorted(window.sentences, key=promise, reverse=True):
        if sentence not in kept and size + len(tokens(sentence)) <= _EXCERPT_TOKENS:
            kept.add(sentence)
            size += len(tokens(sentence))
    in_order = (sentence for sentence in window.sentences if sentence in kept)
    return tokens(window.heading) + [token for sentence in in_order for token in tokens(sentence)]
