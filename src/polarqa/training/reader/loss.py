"""The judge's loss: the verdict of the passage, and sentence-level evidence (BESA) beside it."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from polarqa.judging.inputs import EncodedPassage
from polarqa.labels import CATEGORIES, NO, POLARITIES, REASONS, STANCES, UNKNOWN, VERDICTS, YES
from polarqa.networks.reading import JudgeNetwork
from polarqa.training.reader.examples import Example

Batch = list[tuple[Example, EncodedPassage]]

_FIRST_MARK_SHARE = 0.6


class _Targets(NamedTuple):
    """Distributions, each scaled by its weight in the loss, and so zero where there is no label."""

    verdict: Tensor
    lean: Tensor
    polarity: Tensor
    category: Tensor
    rank: Tensor
    strength: Tensor
    stance: Tensor
    stance_weight: Tensor


def judge_loss(network: JudgeNetwork, batch: Batch) -> Tensor:
    """Summed over the batch."""
    device = network.verdict.weight.device
    tokens, pooling = (tensor.to(device) for tensor in _inputs(batch))
    is_sentence = pooling.sum(-1) > 0
    targets = _Targets(*(tensor.to(device) for tensor in _targets([example for example, _ in batch], pooling.shape[1])))
    output = network(tokens, pooling, tokens == 0)
    output = output._replace(rank=output.rank.masked_fill(~is_sentence, -1e4))
    heads = ("verdict", "polarity", "category", "rank", "strength")
    loss = _surprise(output.verdict[:, [YES, NO]], targets.lean)
    loss += sum(_surprise(getattr(output, head), getattr(targets, head)) for head in heads)
    weights = (targets.stance_weight * is_sentence)[..., None]
    return loss + functional.binary_cross_entropy_with_logits(output.stance, targets.stance, weights, reduction="sum")


def _surprise(logits: Tensor, targets: Tensor) -> Tensor:
    return -(logits.log_softmax(-1) * targets).sum()


def _inputs(batch: Batch) -> tuple[Tensor, Tensor]:
    length = -(-max(len(encoded.tokens) for _, encoded in batch) // 8) * 8  # Few shapes, so kernels are reused.
    tokens = np.zeros((len(batch), length), np.int64)
    pooling = np.zeros((len(batch), max(len(encoded.sentences) for _, encoded in batch), length), np.float32)
    for place, (_, encoded) in enumerate(batch):
        tokens[place, : len(encoded.tokens)] = encoded.tokens
        pooling[place, : len(encoded.sentences), : len(encoded.tokens)] = encoded.pooling()
    return torch.from_numpy(tokens), torch.from_numpy(pooling)


def _targets(examples: list[Example], sentences: int) -> _Targets:
    by_passage = [(len(labels),) for labels in (VERDICTS, STANCES, POLARITIES, CATEGORIES)]
    by_sentence = [(sentences,), (sentences, 1 + len(REASONS)), (sentences, len(STANCES)), (sentences,)]
    arrays = [np.zeros((len(examples), *shape), np.float32) for shape in by_passage + by_sentence]
    for example, *row in zip(examples, *arrays, strict=True):
        verdict, lean, polarity, category, rank, strength, stance, stance_weight = row
        verdict += example.weight * np.array(example.verdict or 0)
        for target, label, weight in (
            (lean, example.lean, 0.7),
            (polarity, example.polarity, example.weight),
            (category, example.category, 0.3),
        ):
            if label is not None:
                target[label] = weight
        if example.marks is None:
            continue
        stance_weight += 0.3 * (verdict[UNKNOWN] if example.verdict and not example.marks else 1)
        for order, mark in enumerate(example.marks):
            stance[mark.sentence, mark.stance] = 1
            rank[mark.sentence] += 0.6 * (
                (1 - _FIRST_MARK_SHARE) / len(example.marks) + _FIRST_MARK_SHARE * (order == 0)
            )
            if mark.strength is not None:
                strength[mark.sentence, mark.strength] += 0.25 / len(example.marks)
    return _Targets(*map(torch.from_numpy, arrays))
