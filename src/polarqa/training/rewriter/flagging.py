"""The flags that a reference statement is learnt under, and the thresholds that turn them."""

from collections.abc import Iterable
from itertools import product
from random import Random

import numpy as np

from polarqa.judging.judge import Floats
from polarqa.rewriting.analysis import parse
from polarqa.rewriting.constraints import Parsed, algorithm_1, candidates, demanded
from polarqa.rewriting.flags import MentionFlags, Thresholds
from polarqa.rewriting.parsing import Integers
from polarqa.training.rewriter.examples import Target

_PAPER_SHARE = 0.15
_MISSED_SHARE = 0.2
_SIMILARITIES = (0.9, 0.85, 0.8, 0.75, 0.7, 0.65, 0.6, 0.55, 0.5)
_RISES = (0.3, 0.2, 0.15, 0.1, 0.05, 0.02, 0.01)
_MENTIONED_FROM, _UNMENTIONED_UP_TO = 0.66, 0.5


def training_flags(target: Target, span_scores: Floats, thresholds: Thresholds, random: Random) -> Integers:
    """[statement tokens, source tokens], as they stand before each token is written.

    Constraints that the statement never meets are left out, or the network would learn to ignore flags.
    """
    source, parsed = target.source, _parsed(target, span_scores)
    found = algorithm_1(parsed) if random.random() < _PAPER_SHARE else candidates(parsed)
    # The tagger will miss some, so a flag of 0 must not come to mean "leave this out".
    constraints = [constraint for constraint in found if random.random() > _MISSED_SHARE] + demanded(source)
    steps = list(MentionFlags(source, constraints, target.vocabulary, thresholds).follow(target.tokens[:-1]))
    met = [place for place, at in enumerate(steps[-1].met_at) if at]
    tracker = MentionFlags(source, [constraints[place] for place in met], target.vocabulary, thresholds)
    states = [(tuple(step.met_at[place] for place in met), step.second_person_at is not None) for step in steps]
    flags = {state: tracker.flags(*state) for state in set(states)}
    return np.array([flags[state] for state in states])


def fit_thresholds(scored: Iterable[tuple[Target, Floats]]) -> Thresholds:
    """Those that best tell the constraints whose words a statement mostly holds from those it mostly lacks."""
    grid = np.array(list(product(_SIMILARITIES, _RISES)))
    right = np.zeros(len(grid))
    for target, span_scores in scored:
        constraints = candidates(_parsed(target, span_scores))
        steps = MentionFlags(target.source, constraints, target.vocabulary, Thresholds(1, 1)).follow(target.tokens)
        for constraint, course in zip(constraints, np.array([step.similarities for step in steps]).T, strict=True):
            share = target.kept[[mention.place for mention in target.source.mentions_in(constraint.words)]].mean()
            if not _UNMENTIONED_UP_TO < share < _MENTIONED_FROM:
                flips = ((course[1:] > grid[:, :1]) & (np.diff(course) > grid[:, 1:])).any(1)
                right += flips == (share >= _MENTIONED_FROM)
    return Thresholds(*grid[right.argmax()].tolist())


def _parsed(target: Target, span_scores: Floats) -> Parsed:
    return Parsed(target.source, parse(span_scores, target.source.sentences), target.kept, target.is_denial)
