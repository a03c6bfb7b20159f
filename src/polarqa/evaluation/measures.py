"""The reading measures, for any system that answers rows."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any

from polarqa.errors import DocumentError
from polarqa.evaluation import metrics
from polarqa.evaluation.datasets import DataFolder, Row
from polarqa.evaluation.long_documents import among_unrelated, sides_apart
from polarqa.evaluation.metrics import Outcome, Prediction, Score
from polarqa.labels import STANCES, VERDICTS

System = Callable[[list[Row]], list[Prediction]]
Progress = Callable[[str, int, int], None]

_TIMED_BATCH = 20


@dataclass(frozen=True)
class Measure:
    label: str
    units: Callable[["Evaluation"], Sequence[Any]]
    """What is resampled for the interval: outcomes, or timed batches."""
    statistic: Callable[[Sequence[Any]], float]


class Evaluation:
    """Runs each set once, when a measure first needs it. `limit` takes a fixed random sample of each set."""

    def __init__(
        self, data: DataFolder, system: System, limit: int | None = None, progress: Progress | None = None
    ) -> None:
        self._data, self._system, self._limit = data, system, limit
        self._outcomes: dict[str, list[Outcome]] = {}
        self._timings: dict[str, list[tuple[int, float]]] = {}
        self._progress = progress or (lambda name, done, total: None)

    def score(self, name: str) -> Score:
        measure = MEASURES[name]
        if not (units := measure.units(self)):
            raise DocumentError(f"The data has no rows for the measure '{name}'.")
        rows = sum(count for count, _ in units) if measure.statistic is metrics.rows_a_second else len(units)
        return Score(name, measure.label, measure.statistic(units), *metrics.interval(units, measure.statistic), rows)

    def outcomes(self, name: str) -> list[Outcome]:
        if name not in self._outcomes:
            rows, outcomes, timings = self._rows(name), [], []
            for start in range(0, len(rows), _TIMED_BATCH):
                batch, started = rows[start : start + _TIMED_BATCH], time.perf_counter()
                outcomes += list(zip(batch, self._system(batch), strict=True))
                timings.append((len(batch), time.perf_counter() - started))
                self._progress(name, len(outcomes), len(rows))
            self._outcomes[name], self._timings[name] = outcomes, timings
        return self._outcomes[name]

    def timings(self, name: str) -> list[tuple[int, float]]:
        self.outcomes(name)
        return self._timings[name]

    def _rows(self, name: str) -> list[Row]:
        if name == "padded":
            articles = list(self._data.articles.values())
            return [{**among_unrelated(row, articles), "verdict": said.verdict} for row, said in self._unpadded()]
        if name == "articles":
            rows = self._data.with_whole_articles(self._data.rows("evidence/boolq.dev"))
        elif name == "apart":
            rows = list(sides_apart(self._data.rows("evidence/everyday.dev"), list(self._data.articles.values())))
        else:
            rows = self._data.rows(f"evidence/{name}.dev")
        if name == "negation":
            rows = [row for row in rows if row["verdict"] in STANCES]
        Random(0).shuffle(rows)
        return rows[: self._limit]

    def _unpadded(self) -> list[Outcome]:
        """As many of each set, half the limit in all."""
        sets = zip(self.outcomes("labelled"), self.outcomes("everyday"), strict=False)
        outcomes = [outcome for pair in sets for outcome in pair]
        return outcomes[: self._limit and (self._limit + 1) // 2]


def _of(*names: str) -> Callable[[Evaluation], list[Outcome]]:
    return lambda run: [outcome for name in names for outcome in run.outcomes(name)]


def _with_evidence(name: str) -> Callable[[Evaluation], list[Outcome]]:
    return lambda run: [(row, said) for row, said in run.outcomes(name) if row["evidence"]]


MEASURES = {
    "passages": Measure("BoolQ passages, forced accuracy", _of("boolq"), metrics.forced_accuracy),
    "articles": Measure("BoolQ whole articles, forced accuracy", _of("articles"), metrics.forced_accuracy),
    "highlights": Measure("highlights, evidence F1", _with_evidence("highlights"), metrics.evidence_f1),
    "labelled": Measure("labelled, evidence F1", _with_evidence("labelled"), metrics.evidence_f1),
    "everyday": Measure("everyday, macro-F1 of four", _of("everyday"), partial(metrics.macro_f1, verdicts=VERDICTS)),
    "contracts": Measure(
        "contracts, macro-F1 of three", _of("contracts"), partial(metrics.macro_f1, verdicts=(*STANCES, "unknown"))
    ),
    "negation": Measure("negation, forced accuracy", _of("negation"), metrics.forced_accuracy),
    "apart": Measure("sides 20 pages apart, % still mixed", _of("apart"), metrics.accuracy),
    "off_topic": Measure("off_topic, % unknown", _of("off_topic"), metrics.accuracy),
    "calibration": Measure("calibration error", _of("labelled", "everyday"), metrics.calibration_error),
    "padded": Measure("unrelated text added, % same verdict", _of("padded"), metrics.accuracy),
    "passage_speed": Measure("passages a second", lambda run: run.timings("boolq"), metrics.rows_a_second),
    "article_speed": Measure("whole articles a second", lambda run: run.timings("articles"), metrics.rows_a_second),
}
