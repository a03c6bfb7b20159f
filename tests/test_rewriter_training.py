from dataclasses import replace
from random import Random

import numpy as np
import pytest
import torch

from polarqa.evaluation.treebanks import read_tree
from polarqa.labels import PHRASE_LABELS
from polarqa.networks.rewriting import RewriterNetwork
from polarqa.networks.t5 import T5Shape
from polarqa.rewriting.flags import MET, UNMET, Thresholds
from polarqa.rewriting.request import Request
from polarqa.rewriting.source import Source
from polarqa.training.rewriter.augment import varied
from polarqa.training.rewriter.calibration import Case, fit
from polarqa.training.rewriter.examples import pair_example, trees_example
from polarqa.training.rewriter.flagging import fit_thresholds, training_flags
from polarqa.training.rewriter.loss import rewriter_loss
from polarqa.training.rewriter.pairs import Pair

REQUEST = Request("Is it oak?", "Solid oak. Thanks for asking.", "Tavo T70 Desk, Brown")
PAIR = Pair(REQUEST, "Yes, the Tavo T70 Desk is solid oak.", "yes", "explanation")
THRESHOLDS = Thresholds(0.8, 0.02)


def unparsed(example):
    """Span scores under which no span is a phrase."""
    return np.eye(len(PHRASE_LABELS))[np.zeros(len(example.spans), int)]


def test_training_drops_the_constraints_that_the_statement_never_meets(vocabulary):
    example = pair_example(PAIR, vocabulary)
    first = example.target.source.first_tokens
    flags = np.array(
        [training_flags(example.target, unparsed(example), THRESHOLDS, Random(seed)) for seed in range(20)]
    )
    assert not flags[:, :, first[7]].any()
    assert {tuple(ends) for ends in flags[:, [0, -1], first[4]]} == {(0, 0), (UNMET, MET)}


@pytest.mark.parametrize("seed", range(60))
def test_a_variation_adds_nothing_that_its_input_lacks(vocabulary, seed):
    pair = varied(PAIR, ["maple", "Brindle"], Random(seed))
    source = Source(pair.request, vocabulary)
    given = f"yes the {source.stand_ins.restored(source.text)}".lower()
    assert all(word.strip(".,") in given for word in pair.statement.lower().split())


def test_the_thresholds_part_what_is_mentioned_from_what_is_not(vocabulary):
    example = pair_example(
        replace(PAIR, request=replace(REQUEST, answer="Thick solid oak. Solid pine legs.")), vocabulary
    )
    assert 0.5 < fit_thresholds([(example.target, unparsed(example))]).similarity < 0.9


def test_the_loss_reaches_every_parameter_and_falls(vocabulary):
    torch.manual_seed(0)
    network = RewriterNetwork(T5Shape(width=16, inner_width=16, layers=3, heads=2))
    tree = read_tree("(S (NP (PRP It)) (VP (VBZ folds)) (. .))")
    batch = [
        pair_example(PAIR, vocabulary),
        pair_example(replace(PAIR, statement="", polarity="unknown"), vocabulary),
        trees_example([tree, tree], "", vocabulary, Random(0)),
    ]
    optimiser, losses = torch.optim.Adam(network.parameters(), 0.02), []
    for _ in range(20):
        optimiser.zero_grad()
        losses.append(rewriter_loss(network, THRESHOLDS, batch))
        losses[-1].backward()
        optimiser.step()
    untouched = {name for name, parameter in network.named_parameters() if not parameter.grad.any()}
    assert untouched <= {"heads.attention.bias"}  # A softmax cancels it.
    assert losses[-1] < losses[0] / 2


def test_calibration_trusts_the_classifier_that_is_right():
    noise = np.random.default_rng(0)
    calibration = fit([Case(noise.normal(size=4), 3 * np.eye(4)[label], label) for label in [0, 1, 2, 3] * 10])
    assert calibration.judge_weight > 1 > 0.5 > calibration.own_weight
