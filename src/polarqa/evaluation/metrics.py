"""Scores, and their confidence intervals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from statistics import fmean, quantiles
from typing import TypeVar

from polarqa.evaluation.datasets import Row
from polarqa.labels import Verdict

Unit = TypeVar("Unit")

RESAMPLES = 1000
_CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Score:
    measure: str
    label: str
    value: float
    low: float
    high: float
    rows: int

    def summary(self) -> str:
        digits = 3 if self.measure == "calibration" else 2 if self.measure.endswith("speed") else 1
        return f"{self.value:.{digits}f} ({self.low:.{digits}f} to {self.high:.{digits}f})"


@dataclass(frozen=True)
class Prediction:
    """What any system says of one row. A refusal has no verdict, and is wrong by every measure."""

    verdict: Verdict | None
    probabilities: dict[Verdict, float]
    first_span: tuple[int, int] | None = None

    @property
    def forced(self) -> Verdict | None:
        if self.verdict is None:
            return None
        return "yes" if self.probabilities["yes"] >= self.probabilities["no"] else "no"


REFUSAL = Prediction(None, {})
Outcome = tuple[Row, Prediction]


def accuracy(outcomes: Sequence[Outcome]) -> float:
    return 100 * fmean(said.verdict == row["verdict"] for row, said in outcomes)


def forced_accuracy(outcomes: Sequence[Outcome]) -> float:
    return 100 * fmean(said.forced == row["verdict"] for row, said in outcomes)


def macro_f1(outcomes: Sequence[Outcome], verdicts: Sequence[Verdict]) -> float:
    """An answer outside `verdicts` is a miss."""

    def f1(verdict: Verdict) -> float:
        pairs = [(row["verdict"] == verdict, said.verdict == verdict) for row, said in outcomes]
        return 2 * sum(map(all, pairs)) / max(sum(map(sum, pairs)), 1)

    return 100 * fmean(map(f1, verdicts))


def evidence_f1(outcomes: Sequence[Outcome]) -> float:
    """The character overlap of the first span with the gold span that it matches best; 0 where there is none."""

    def overlap(span: tuple[int, int] | None, gold: Row) -> float:
        if span is None:
            return 0
        shared = max(min(span[1], gold["end"]) - max(span[0], gold["start"]), 0)
        return float(2 * shared / (span[1] - span[0] + gold["end"] - gold["start"]))

    return 100 * fmean(max(overlap(said.first_span, gold) for gold in row["evidence"]) for row, said in outcomes)


def calibration_error(outcomes: Sequence[Outcome]) -> float:
    """The mean gap between confidence and accuracy, over bins of equal width."""
    gaps = [0.0] * _CALIBRATION_BINS
    answered = [(row, said.verdict, said.probabilities[said.verdict]) for row, said in outcomes if said.verdict]
    for row, verdict, confidence in answered:
        gaps[min(int(confidence * _CALIBRATION_BINS), _CALIBRATION_BINS - 1)] += confidence - (
            verdict == row["verdict"]
        )
    return sum(map(abs, gaps)) / max(len(answered), 1)


def rows_a_second(timings: Sequence[tuple[int, float]]) -> float:
    return sum(count for count, _ in timings) / sum(seconds for _, seconds in timings)


def interval(units: Sequence[Unit], statistic: Callable[[Sequence[Unit]], float]) -> tuple[float, float]:
    """The 95% bootstrap interval, the same in every run."""
    random = Random(0)
    cuts = quantiles((statistic(random.choices(units, k=len(units))) for _ in range(RESAMPLES)), n=40)
    return cuts[0], cuts[-1]
