"""Picks the few windows worth judging: word matching shortlists them, and a small ranker orders the shortlist."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np
from tokenizers import Tokenizer

from polarqa.documents.document import Document
from polarqa.documents.windows import Sentence, Window, split_windows
from polarqa.judging.inputs import normalise_question
from polarqa.judging.judge import Floats
from polarqa.reading.matching import WordIndex
from polarqa.runtime.build import WORD_VECTORS, built
from polarqa.runtime.checkpoints import TOKENIZER
from polarqa.runtime.engine import Arrays, Engine
from polarqa.runtime.model import Model

_SHORTLIST = 12
_ALWAYS_JUDGED, _MAX_JUDGED = 3, 5
_CLOSE_RELEVANCE = 2.0
_EXCERPT_TOKENS = 90
_START, _SEPARATOR = 101, 102


@dataclass(frozen=True)
class Candidate:
    window: Window
    excerpt: Window
    """Its sentences that best match the question."""
    relevance: float
    """The ranker's logit."""


class Selector:
    def __init__(self, model: Model) -> None:
        build = built(model, "ranker")
        self._tokenizer = Tokenizer.from_file(str(build / TOKENIZER))
        self._word_vectors = np.load(build / WORD_VECTORS, mmap_mode="r")
        self._engine = Engine(build)
        self._indexes: WeakKeyDictionary[Document, WordIndex] = WeakKeyDictionary()

    def rank(self, question: str, document: Document, everything: bool = False) -> list[Candidate]:
        """The windows that best match the question's words, or all of them, most relevant first."""
        if (index := self._indexes.get(document)) is None:
            windows = split_windows(document.text, document.title)
            index = self._indexes[document] = WordIndex(document.text, windows, self._tokenizer)
        if len(index.windows) == 1:
            return [Candidate(index.windows[0], index.windows[0], 0.0)]
        asked = self._tokenizer.encode(normalise_question(question)).ids
        window_scores, part_scores = index.match(asked, self._word_vectors)
        window_scores[0] = np.inf  # An opening often sums the document up in other words.
        excerpts: dict[tuple[str, ...], tuple[Window, Window]] = {}
        for place in np.argsort(-window_scores, kind="stable"):
            window = index.windows[place]
            # Copies of one paragraph must not crowd out a different one.
            excerpts.setdefault(
                (window.heading, *window.texts(document.text)), (window, _excerpt(window, index, part_scores))
            )
            if len(excerpts) == _SHORTLIST and not everything:
                break
        outputs = self._engine.run(_ranker_inputs(asked, excerpt, index) for _, excerpt in excerpts.values())
        candidates = [
            Candidate(window, excerpt, float(output["relevance"]))
            for (window, excerpt), output in zip(excerpts.values(), outputs, strict=True)
        ]
        return sorted(candidates, key=lambda candidate: -candidate.relevance)


def worth_judging(ranked: list[Candidate]) -> list[Candidate]:
    """The first few, since an exception may rank well below its rule, and more where the ranker cannot choose."""
    close = [
        other
        for other in ranked[_ALWAYS_JUDGED:_MAX_JUDGED]
        if ranked[0].relevance - other.relevance < _CLOSE_RELEVANCE
    ]
    return ranked[:_ALWAYS_JUDGED] + close


def _excerpt(window: Window, index: WordIndex, scores: Floats) -> Window:
    def promise(sentence: Sentence) -> float:
        return float(scores[index.places[sentence]])

    best = max(window.sentences, key=lambda sentence: (not sentence.is_heading, promise(sentence)))
    kept = {best, *(sentence for sentence in window.sentences if sentence.is_heading or sentence.span == best.lead_in)}
    size = sum(len(index.tokens[index.places[sentence]]) for sentence in kept)
    for sentence in sorted(window.sentences, key=promise, reverse=True):
        added = len(index.tokens[index.places[sentence]])
        if sentence not in kept and size + added <= _EXCERPT_TOKENS:
            kept.add(sentence)
            size += added
    return replace(window, sentences=tuple(sentence for sentence in window.sentences if sentence in kept))


def _ranker_inputs(asked: list[int], excerpt: Window, index: WordIndex) -> Arrays:
    """Cut to the ranker's length. That affects only the order: the judge reads every sentence whole."""
    first = [_START, *asked[:100], _SEPARATOR]
    text = [token for part in (excerpt.heading, *excerpt.sentences) for token in index.tokens[index.places[part]]]
    second = [*text[:300], _SEPARATOR]
    return {"tokens": np.array(first + second), "segments": np.array([0] * len(first) + [1] * len(second))}
