"""The judge's loss: the verdict of the passage, and sentence-level evidence (BESA) beside it."""

import torch
from torch import Tensor
from torch.nn import functional

from polarqa.judging.inputs import EncodedPassage
from polarqa.labels import NO, UNKNOWN, YES
from polarqa.training.examples import Example
from polarqa.training.networks import JudgeNetwork

_IGNORED = -100
_FIRST_MARK_SHARE = 0.6


def judge_loss(network: JudgeNetwork, batch: list[tuple[Example, EncodedPassage]]) -> Tensor:
    """Summed over the batch."""
    device = network.verdict.weight.device
    examples = [example for example, _ in batch]
    length = -(-max(len(encoded.tokens) for _, encoded in batch) // 8) * 8  # Few shapes, so kernels are reused.
    tokens = torch.zeros(len(batch), length, dtype=torch.long)
    pooling = torch.zeros(len(batch), max(len(encoded.sentences) for _, encoded in batch), length)
    for place, (_, encoded) in enumerate(batch):
        tokens[place, : len(encoded.tokens)] = torch.tensor(encoded.tokens)
        pooling[place, : len(encoded.sentences), : len(encoded.tokens)] = torch.from_numpy(encoded.pooling())
    output = network(tokens.to(device), pooling.to(device), (tokens == 0).to(device))
    verdict, polarity, category, stance, rank, strength = (logits.cpu() for logits in output)

    weights = torch.tensor([example.weight for example in examples])
    verdicts = torch.tensor([example.verdict or (0.0,) * 4 for example in examples])
    loss = weights @ functional.cross_entropy(verdict, verdicts, reduction="none")
    loss += weights @ _class_loss(polarity, [example.polarity for example in examples])
    loss += 0.7 * _class_loss(verdict[:, [YES, NO]], [example.lean for example in examples]).sum()
    loss += 0.3 * _class_loss(category, [example.category for example in examples]).sum()
    for place, (example, encoded) in enumerate(batch):
        if example.marks is not None:
            count = len(encoded.sentences)
            loss += _evidence_loss(example, stance[place, :count], rank[place, :count], strength[place, :count])
    return loss


def _class_loss(logits: Tensor, labels: list[int | None]) -> Tensor:
    targets = torch.tensor([_IGNORED if label is None else label for label in labels])
    return functional.cross_entropy(logits, targets, ignore_index=_IGNORED, reduction="none")


def _evidence_loss(example: Example, stance: Tensor, rank: Tensor, strength: Tensor) -> Tensor:
    marks = example.marks or ()
    stances, order = torch.zeros_like(stance), torch.zeros_like(rank)
    for mark in marks:
        stances[mark.sentence, mark.stance] = 1
        order[mark.sentence] += (1 - _FIRST_MARK_SHARE) / len(marks)
    trust = example.verdict[UNKNOWN] * example.weight if example.verdict and not marks else 1
    loss = 0.3 * trust * functional.binary_cross_entropy_with_logits(stance, stances, reduction="sum")
    if marks:
        order[marks[0].sentence] += _FIRST_MARK_SHARE
        loss = loss + 0.6 * functional.cross_entropy(rank, order)
        marked = strength[[mark.sentence for mark in marks]]
        loss = loss + 0.25 * _class_loss(marked, [mark.strength for mark in marks]).mean()
    return loss
