"""One document's probabilities, from the judgements of its windows."""

from dataclasses import dataclass

import numpy as np

from polarqa.documents.windows import Window
from polarqa.judging.judge import Floats, Judgement, softmax
from polarqa.labels import MIXED, NO, UNKNOWN, YES
from polarqa.reading.selection import Candidate

_MAX_RELEVANCE_GAP = 8.0
_SPEAKS_ABOVE = 0.3


@dataclass(frozen=True)
class Calibration:
    """Fitted on held-out training rows, and stored with the model."""

    temperature: float = 1.0
    no_bias: float = 0.0
    mixed_bias: float = 0.0
    unknown_bias: float = 0.0
    doubt: float = 0.2
    """Added to `unknown` for each unit of relevance that a window lacks beside the document's best."""
    second_look: float = 0.7
    """The weight of reading disagreeing windows together."""
    clash: float = 2.0
    """Added to that reading's `mixed` where one window is sure of yes and another of no."""

    def probabilities(self, judgement: Judgement, relevance_gap: float = 0) -> Floats:
        doubt = self.doubt * min(relevance_gap, _MAX_RELEVANCE_GAP)
        bias = np.array([0, self.no_bias, self.mixed_bias, self.unknown_bias + doubt])
        return softmax(judgement.verdict / self.temperature + bias)

    def readings(self, judged: list[tuple[Candidate, Judgement]]) -> list["Reading"]:
        return [
            Reading(candidate.window, judgement, self.probabilities(judgement, candidate.relevance_gap))
            for candidate, judgement in judged
        ]


@dataclass(frozen=True)
class Reading:
    """One window as the judge saw it."""

    window: Window
    judgement: Judgement
    probabilities: Floats

    @property
    def say(self) -> float:
        """The probability that it answers the question at all."""
        return float(self.probabilities[:UNKNOWN].sum())

    @property
    def leaning(self) -> int:
        return int(self.probabilities[:UNKNOWN].argmax())


def in_dispute(readings: list[Reading]) -> list[Reading]:
    """The surest window for each of yes, no and mixed, where more than one of those has a window."""
    surest: dict[int, Reading] = {}
    for reading in sorted(readings, key=lambda reading: -reading.say):
        if reading.say > _SPEAKS_ABOVE:
            surest.setdefault(reading.leaning, reading)
    return list(surest.values()) if len(surest) > 1 else []


def combine(readings: list[Reading], second_look: Judgement | None, calibration: Calibration) -> Floats:
    """Windows that say nothing leave the result as it is, so unrelated text does too."""
    says = np.array([reading.say for reading in readings])
    sides = _shares(says**2 @ np.array([reading.probabilities[:UNKNOWN] for reading in readings]))
    if second_look is not None:
        strongest = np.max([reading.probabilities for reading in readings], axis=0)
        together = calibration.probabilities(second_look)[:UNKNOWN]
        together[MIXED] *= np.exp(calibration.clash * min(strongest[YES], strongest[NO]))
        sides = (1 - calibration.second_look) * sides + calibration.second_look * _shares(together)
    return np.append(sides * says.max(), max(1 - says.max(), 0))


def _shares(weights: Floats) -> Floats:
    return np.asarray(weights / weights.sum())
