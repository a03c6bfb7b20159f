"""Picks the few windows worth judging: word matching shortlists them, and a small ranker orders the shortlist."""

import re
from dataclasses import dataclass

import numpy as np

from polarqa.documents.document import Document
from polarqa.documents.windows import Window
from polarqa.reading.shortlist import Shortlister
from polarqa.runtime.loading import load
from polarqa.runtime.model import Model

ALWAYS_JUDGED = 2

_MAX_FOLLOW_UPS = 4
_CLOSE_GAP, _PLAUSIBLE_GAP = 2.5, 4.5
_LIMITING_WORD = re.compile(
    r"\b(?:not|no|never|cannot|except\w*|unless|only|exclud\w+|prohibit\w+|but|however|\w+n['’]t|non-\w+)\b", re.I
)


@dataclass(frozen=True)
class Candidate:
    window: Window
    relevance_gap: float
    """How far the ranker's logit is below that of the document's best window."""


class Selector:
    def __init__(self, model: Model, device: str = "cpu") -> None:
        loaded = load(model, "ranker", device)
        self._shortlister = Shortlister(loaded.tokenizer, loaded.word_vectors())
        self._engine = loaded.engines["ranker"]

    def rank(self, question: str, document: Document, everything: bool = False) -> list[Candidate]:
        """The windows that best match the question's words, or all of them, most relevant first."""
        matches = self._shortlister.matches(question, document, everything)
        if len(matches) == 1:
            return [Candidate(matches[0].window, 0.0)]
        inputs = ({"tokens": np.array(match.tokens), "segments": np.array(match.segments)} for match in matches)
        relevance = np.array([output["relevance"] for output in self._engine.run(inputs)])
        gaps = relevance.max() - relevance
        return [Candidate(matches[place].window, float(gaps[place])) for place in np.argsort(gaps, kind="stable")]


def follow_ups(rest: list[Candidate], text: str, is_settled: bool) -> list[Candidate]:
    """Which to judge after the first few: more chances of an answer, or if there is one, of an exception to it."""
    near = [other for other in rest[:_MAX_FOLLOW_UPS] if other.relevance_gap < _PLAUSIBLE_GAP]
    if not is_settled:
        return near
    close = (other for other in near if other.relevance_gap < _CLOSE_GAP)
    return [other for other in close if any(map(_LIMITING_WORD.search, other.window.texts(text)))]
