"""Picks the few windows worth judging: word matching shortlists them, and a small ranker orders the shortlist."""

from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from polarqa.documents.document import Document
from polarqa.documents.windows import Window
from polarqa.reading.shortlist import Shortlister
from polarqa.runtime.build import WORD_VECTORS, built
from polarqa.runtime.checkpoints import TOKENIZER
from polarqa.runtime.engine import Engine
from polarqa.runtime.model import Model

_ALWAYS_JUDGED, _MAX_JUDGED = 3, 5
_CLOSE_RELEVANCE = 2.0


@dataclass(frozen=True)
class Candidate:
    window: Window
    relevance_gap: float
    """How far the ranker's logit is below that of the document's best window."""


class Selector:
    def __init__(self, model: Model) -> None:
        build = built(model, "ranker")
        tokenizer = Tokenizer.from_file(str(build / TOKENIZER))
        self._shortlister = Shortlister(tokenizer, np.load(build / WORD_VECTORS, mmap_mode="r"))
        self._engine = Engine(build)

    def rank(self, question: str, document: Document, everything: bool = False) -> list[Candidate]:
        """The windows that best match the question's words, or all of them, most relevant first."""
        matches = self._shortlister.matches(question, document, everything)
        if len(matches) == 1:
            return [Candidate(matches[0].window, 0.0)]
        inputs = ({"tokens": np.array(match.tokens), "segments": np.array(match.segments)} for match in matches)
        relevance = np.array([output["relevance"] for output in self._engine.run(inputs)])
        gaps = relevance.max() - relevance
        return [Candidate(matches[place].window, float(gaps[place])) for place in np.argsort(gaps, kind="stable")]


def worth_judging(ranked: list[Candidate]) -> list[Candidate]:
    """The first few, since an exception may rank well below its rule, and more where the ranker cannot choose."""
    close = [other for other in ranked[_ALWAYS_JUDGED:_MAX_JUDGED] if other.relevance_gap < _CLOSE_RELEVANCE]
    return ranked[:_ALWAYS_JUDGED] + close
