"""Whether a reply means yes or no: T5's own head, and a judge's second opinion where that is unsure."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polarqa.judging.inputs import Passage, reply_passage
from polarqa.judging.judge import Floats, Judge, softmax
from polarqa.labels import NO, POLARITIES, YES, Polarity
from polarqa.rewriting.analysis import Analysis
from polarqa.rewriting.request import Request

_SURE_FROM = 0.9
# Between a draft that is marked as doubtful and no statement at all, a close call goes to the draft.
_ODDS_FOR_A_SIDE = np.array([1.65, 1.65, 1, 1])
_OPPOSITE_BELOW, _NEITHER_BELOW = 0.15, 0.5


@dataclass(frozen=True)
class ReplyCalibration:
    """Fitted on held-out training rows, and stored with the model."""

    temperature: float = 1.0
    own_weight: float = 0.5
    judge_weight: float = 0.5
    no_bias: float = 0.0
    unknown_bias: float = 0.0
    not_polar_bias: float = 0.0

    def probabilities(self, own: Floats, judged: Floats | None = None) -> Floats:
        logits = own / self.temperature if judged is None else self.own_weight * own + self.judge_weight * judged
        return softmax(logits + np.array([0, self.no_bias, self.unknown_bias, self.not_polar_bias]))


def polarities(analyses: Sequence[Analysis], judge: Judge, calibration: ReplyCalibration) -> list[Floats]:
    """The probabilities of each reply's four polarities."""
    found = [calibration.probabilities(analysis.polarity) for analysis in analyses]
    unsure = [row for row, probabilities in enumerate(found) if probabilities.max() < _SURE_FROM]
    judgements = judge.judge([as_passage(analyses[row].source.request) for row in unsure])
    for row, judgement in zip(unsure, judgements, strict=True):
        found[row] = calibration.probabilities(analyses[row].polarity, judgement.polarity)
    return found


def chosen(probabilities: Floats) -> Polarity:
    return POLARITIES[int((probabilities * _ODDS_FOR_A_SIDE).argmax())]


def doubts(probabilities: Floats) -> list[str]:
    """Why a reply that was taken for yes or no may not mean it."""
    if probabilities[[YES, NO]].min() >= _OPPOSITE_BELOW:
        return ["The answer is unclear: it could mean yes or no."]
    return ["The answer may not settle the question."] if 1 - probabilities[[YES, NO]].sum() >= _NEITHER_BELOW else []


def as_passage(request: Request) -> Passage:
    return reply_passage(request.question, request.answer, "" if request.is_unnamed else request.context)
