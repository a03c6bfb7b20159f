"""The rewriter's loss: every head of the encoder, and the decoder under flags from the encoder's own parses."""

from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from polarqa.networks.rewriting import EncoderOutput, RewriterNetwork
from polarqa.rewriting.flags import Thresholds
from polarqa.training.rewriter.examples import UNLABELLED, Example, Target
from polarqa.training.rewriter.flagging import training_flags

_OPENING_TOKENS = 2
_WEIGHTS = {"category": 0.3, "phrases": 0.08, "kept": 0.05, "statement": 0.225}


def rewriter_loss(network: RewriterNetwork, thresholds: Thresholds, batch: list[Example]) -> Tensor:
    """Summed over the batch."""
    output, is_padding = encode_batch(network, batch)
    span_scores = torch.split(output.phrases, [len(example.spans) for example in batch])
    loss = _class_loss(output.polarity, [example.polarity for example in batch])
    loss = loss + _WEIGHTS["category"] * _class_loss(output.category, [example.category for example in batch])
    labels = [
        np.full(len(example.spans), UNLABELLED) if example.phrases is None else example.phrases for example in batch
    ]
    loss = loss + _WEIGHTS["phrases"] * _class_loss(output.phrases, np.concatenate(labels).tolist())
    targets = {row: example.target for row, example in enumerate(batch) if example.target}
    if not targets:
        return loss
    rows, device = list(targets), loss.device
    kept = _padded([target.kept_tokens for target in targets.values()], UNLABELLED, is_padding.shape[1:]).to(device)
    loss = loss + _WEIGHTS["kept"] * functional.binary_cross_entropy_with_logits(
        output.kept[rows], kept.clamp(min=0), (kept >= 0).float(), reduction="sum"
    )
    flags = [
        training_flags(target, span_scores[row].detach().cpu().numpy(), thresholds, Random(len(span_scores[row])))
        for row, target in targets.items()
    ]
    return loss + _WEIGHTS["statement"] * statement_loss(
        network, list(targets.values()), flags, output.states[rows], is_padding[rows]
    )


def statement_loss(
    network: RewriterNetwork, targets: list[Target], flags: list[NDArray[Any]], states: Tensor, is_padding: Tensor
) -> Tensor:
    """The opening is forced when decoding, so it is not learnt."""
    length, device = max(len(target.tokens) for target in targets), states.device
    tokens = _padded([np.array(target.tokens) for target in targets], 0, (length,)).to(device)
    flag_matrices = _padded(flags, 0, (length, states.shape[1])).to(device)
    embedded = network.embed(functional.pad(tokens[:, :-1], (1, 0)))
    decoded, _ = network.decoder(embedded, flag_matrices, network.decoder.memory(states), is_padding)
    is_learnt = (tokens > 0) & (torch.arange(length, device=device) >= _OPENING_TOKENS)
    return functional.cross_entropy(network.logits(decoded[is_learnt]), tokens[is_learnt], reduction="sum")


def _class_loss(logits: Tensor, labels: Sequence[int | None]) -> Tensor:
    targets = torch.tensor([UNLABELLED if label is None else label for label in labels], dtype=torch.long)
    return functional.cross_entropy(logits, targets.to(logits.device), ignore_index=UNLABELLED, reduction="sum")


def encode_batch(network: RewriterNetwork, batch: Sequence[Example]) -> tuple[EncoderOutput, Tensor]:
    """The output, with the rows' spans in turn, and which tokens are padding."""
    length = -(-max(len(example.tokens) for example in batch) // 8) * 8  # Few shapes, so kernels are reused.
    tokens = _padded([example.tokens for example in batch], 0, (length,)).to(network.words.weight.device)
    spans = np.concatenate([example.spans + row * length for row, example in enumerate(batch)])
    return network.encode(tokens, torch.from_numpy(spans).to(tokens.device), tokens == 0), tokens == 0


def _padded(arrays: Sequence[NDArray[Any]], fill: int, shape: Sequence[int]) -> Tensor:
    padded = np.full((len(arrays), *shape), fill, arrays[0].dtype)
    for row, array in enumerate(arrays):
        padded[row][tuple(slice(size) for size in array.shape)] = array
    return torch.from_numpy(padded)
