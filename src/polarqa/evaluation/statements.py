"""The rewriting measures, for any system that turns rows into statements."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from statistics import fmean, median
from typing import Any

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import DefaultTokenizer
from sacrebleu.metrics.bleu import BLEU

from polarqa.evaluation.datasets import Row
from polarqa.evaluation.metrics import Score, interval, rows_a_second
from polarqa.labels import CATEGORIES, STANCES

_TIMED_BATCH = 32
_TIMED_ALONE = 40
_NUMBER = re.compile(r"\d+(?:\.\d+)*")
_FIRST_PERSON = re.compile(r"\b(?:I|us|[Mm](?:e|y|ine|yself)|[Ww]e|[Oo]ur(?:s|selves)?)\b")


@dataclass(frozen=True)
class Rewrite:
    """What any system says of one row."""

    statement: str
    polarity: str
    has_no_problems: bool

    @property
    def is_sound(self) -> bool:
        return bool(self.statement) and self.has_no_problems


RewritingSystem = Callable[[list[Row]], list[Rewrite]]


@dataclass(frozen=True)
class Measure:
    label: str
    applies: Callable[[Row, Rewrite], bool]
    unit: Callable[[Row, Rewrite], Any]
    statistic: Callable[[Sequence[Any]], float] = lambda hits: 100 * fmean(hits)


class RewritingEvaluation:
    """Runs the system once, when a measure first needs it. `limit` takes a fixed random sample of the rows."""

    def __init__(self, rows: list[Row], system: RewritingSystem, limit: int | None = None) -> None:
        self._rows, self._system = Random(0).sample(rows, len(rows))[:limit], system
        self._timings: list[tuple[int, float]] = []

    def scores(self, name: str) -> Iterator[Score]:
        """Over all rows, then by the reference's category. A group with no rows has no score."""
        if name in SPEEDS:
            yield self._throughput() if name == "rewrite_speed" else self._latency()
            return
        measure = MEASURES[name]
        for category in (None, *CATEGORIES):
            outcomes = (pair for pair in self.outcomes if category in (None, pair[0]["category"]))
            if units := [measure.unit(*pair) for pair in outcomes if measure.applies(*pair)]:
                names = (f"{name}/{category}", f"  {category}") if category else (name, measure.label)
                yield Score(*names, measure.statistic(units), *interval(units, measure.statistic), len(units))

    @cached_property
    def outcomes(self) -> list[tuple[Row, Rewrite]]:
        self._system(self._rows[:_TIMED_BATCH])  # Warms up, so that the first batch is timed fairly.
        outcomes: list[tuple[Row, Rewrite]] = []
        for start in range(0, len(self._rows), _TIMED_BATCH):
            batch, started = self._rows[start : start + _TIMED_BATCH], time.perf_counter()
            outcomes += zip(batch, self._system(batch), strict=True)
            self._timings.append((len(batch), time.perf_counter() - started))
        return outcomes

    def _throughput(self) -> Score:
        rows, timings = len(self.outcomes), self._timings
        return Score(
            "rewrite_speed", SPEEDS["rewrite_speed"], rows_a_second(timings), *interval(timings, rows_a_second), rows
        )

    def _latency(self) -> Score:
        times = []
        for row in [row for row, _ in self.outcomes if row["polarity"] in STANCES][:_TIMED_ALONE]:
            started = time.perf_counter()
            self._system([row])
            times.append(1000 * (time.perf_counter() - started))
        return Score("rewrite_time", SPEEDS["rewrite_time"], median(times), *interval(times, median), len(times))


def _ngram_counts(statement: str, row: Row) -> list[int]:
    """What corpus BLEU needs of one row, so that resampling need not count again."""
    score = BLEU(effective_order=True).sentence_score(statement, [row["statement"]])
    return [*score.counts, *score.totals, score.sys_len, score.ref_len]


def _bleu(counts: Sequence[list[int]]) -> float:
    total = np.sum(counts, 0).tolist()
    return float(BLEU.compute_bleu(total[:4], total[4:8], total[8], total[9], smooth_method="exp").score)


def _rouge_l(row: Row, said: Rewrite) -> float:
    return float(_ROUGE.score(row["statement"], said.statement)["rougeL"].fmeasure)


def _has_new_number(row: Row, said: Rewrite) -> bool:
    return not set(_NUMBER.findall(said.statement)) <= set(
        _NUMBER.findall(f"{row['question']} {row['answer']} {row['context']}")
    )


def _has_first_person(row: Row, said: Rewrite) -> bool:
    """A word of the context, as in "My Little Pony", does not count."""
    return not set(_FIRST_PERSON.findall(said.statement)) <= set(_FIRST_PERSON.findall(row["context"]))


def _is_polar(row: Row, _: Rewrite) -> bool:
    return row["polarity"] in STANCES


def _is_sound(_: Row, said: Rewrite) -> bool:
    return said.is_sound


_ROUGE = RougeScorer(["rougeL"], tokenizer=DefaultTokenizer())
MEASURES = {
    "bleu": Measure("statements, BLEU", _is_polar, lambda row, said: _ngram_counts(said.statement, row), _bleu),
    "rouge": Measure("statements, ROUGE-L", _is_polar, _rouge_l),
    "sound_bleu": Measure(
        "BLEU, with problems as missing",
        _is_polar,
        lambda row, said: _ngram_counts(said.statement * said.is_sound, row),
        _bleu,
    ),
    "polarity": Measure(
        "yes and no rows, % polarity right", _is_polar, lambda row, said: said.polarity == row["polarity"]
    ),
    "silent": Measure(
        "other rows, % with no statement",
        lambda row, said: not _is_polar(row, said),
        lambda _, said: not said.statement,
    ),
    "sound": Measure("yes and no rows, % sound statement", _is_polar, _is_sound),
    "swapped": Measure(
        "sound statements, % yes and no swapped",
        lambda row, said: _is_polar(row, said) and said.is_sound,
        lambda row, said: said.polarity != row["polarity"],
    ),
    "numbers": Measure("sound statements, % with a new number", _is_sound, _has_new_number),
    "person": Measure("sound statements, % in first person", _is_sound, _has_first_person),
}
SPEEDS = {"rewrite_speed": "rows a second, in batches of 32", "rewrite_time": "one yes or no row, median ms"}
