"""Fits how the two classifiers' logits become a reply's polarity, on rows that neither trained on."""

import math
from statistics import fmean
from typing import NamedTuple

from polarqa.evaluation.datasets import DataFolder
from polarqa.judging.judge import Floats, Judge
from polarqa.labels import POLARITIES
from polarqa.rewriting.polarity import ReplyCalibration, as_passage
from polarqa.rewriting.writer import Writer
from polarqa.runtime.model import Model
from polarqa.training.fitting import fit_on_grid
from polarqa.training.replies import labelled_replies
from polarqa.training.rewriter.pairs import from_reply

_RANGES = {
    "temperature": (0.6, 4.6),
    "own_weight": (0.0, 1.0),
    "judge_weight": (0.0, 1.5),
    "no_bias": (-1.0, 1.0),
    "unknown_bias": (-1.0, 1.0),
    "not_polar_bias": (-1.0, 1.0),
}


class Case(NamedTuple):
    own: Floats
    judged: Floats
    polarity: int


def calibrate(model: Model, data: DataFolder, device: str) -> ReplyCalibration:
    rows, judge = labelled_replies(data).tuning, Judge(model, device, "classifier")
    writer, requests = Writer(model, judge, device), [from_reply(row).request for row in rows]
    analyses, judgements = (
        writer.analyse(list(map(writer.source, requests))),
        judge.judge(list(map(as_passage, requests))),
    )
    return fit(
        [
            Case(analysis.polarity, judgement.polarity, POLARITIES.index(row["polarity"]))
            for analysis, judgement, row in zip(analyses, judgements, rows, strict=True)
        ]
    )


def fit(cases: list[Case]) -> ReplyCalibration:
    def surprise(calibration: ReplyCalibration) -> float:
        likelihoods = (
            calibration.probabilities(case.own, judged)[case.polarity]
            for case in cases
            for judged in (None, case.judged)
        )
        return fmean(-math.log(max(likelihood, 1e-4)) for likelihood in likelihoods)

    return fit_on_grid(ReplyCalibration(), _RANGES, surprise)
