"""Fits how judgements become probabilities, on rows that the networks never trained on."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from random import Random
from statistics import fmean

from polarqa.documents.document import Document
from polarqa.evaluation.datasets import Row
from polarqa.evaluation.long_documents import sides_apart
from polarqa.judging.judge import Judge, Judgement
from polarqa.labels import VERDICTS
from polarqa.reading.second_look import side_by_side
from polarqa.reading.selection import Candidate, Selector
from polarqa.reading.verdicts import Calibration, combine, in_dispute
from polarqa.reading.windows_judged import judge_windows
from polarqa.runtime.model import Model
from polarqa.training.fitting import fit_on_grid
from polarqa.training.reader.examples import from_boolq_row
from polarqa.training.reader.negatives import lookalikes
from polarqa.training.setup import sample
from polarqa.training.sources import Sources

_RANGES = {
    "temperature": (0.5, 2.0),
    "no_bias": (-1.5, 1.5),
    "mixed_bias": (-1.5, 1.5),
    "unknown_bias": (-1.5, 1.5),
    "doubt": (0.1, 1.1),  # Never none: the held-out rows lack the hundreds of stray windows in a thorough reading.
    "second_look": (0.0, 1.0),
    "clash": (0.0, 5.0),
}


@dataclass(frozen=True)
class Case:
    row: Row
    judged: list[tuple[Candidate, Judgement]]
    second_look: Judgement | None


def calibrate(model: Model, sources: Sources, device: str) -> Calibration:
    selector, judge = Selector(model, device), Judge(model, device)

    def case(row: Row) -> Case:
        question, document = row["question"], Document(row["text"], title=row["title"])
        judged = judge_windows(question, document, selector, judge, thorough=False, progress=lambda _: None)
        disputing = in_dispute(Calibration().readings(judged))
        return Case(
            row, judged, judge.judge([side_by_side(question, row["text"], disputing)])[0] if disputing else None
        )

    with ThreadPoolExecutor(judge.streams + 1) as threads:
        return fit(list(threads.map(case, tuning_rows(sources))))


def tuning_rows(sources: Sources) -> Iterator[Row]:
    for split in (sources.labelled, sources.everyday, sources.passages, sources.documents):
        yield from split.tuning
    yield from sides_apart(sources.everyday.tuning + sources.passages.tuning, list(sources.data.articles.values()))
    yield from sample(sources.data.with_whole_articles(sources.boolq.tuning), 200, Random(0))
    yield from off_topic_rows(sources)


def off_topic_rows(sources: Sources) -> Iterator[Row]:
    examples = [from_boolq_row(row) for row in sources.boolq.tuning]
    for passage in (example.passage for example in lookalikes(examples, 200, Random(0))):
        yield {"question": passage.question, "title": "", "text": " ".join(passage.sentences), "verdict": "unknown"}


def fit(cases: list[Case]) -> Calibration:
    """The settings that make the labels likeliest."""
    return fit_on_grid(Calibration(), _RANGES, lambda trial: fmean(_surprise(case, trial) for case in cases))


def _surprise(case: Case, calibration: Calibration) -> float:
    probabilities = combine(calibration.readings(case.judged), case.second_look, calibration)
    return -math.log(max(probabilities[VERDICTS.index(case.row["verdict"])], 1e-4))
