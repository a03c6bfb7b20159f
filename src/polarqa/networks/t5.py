"""T5 1.1, with mention flags in the keys and values of the decoder's cross-attention.

Shapes: B rows, L input tokens, T new output tokens, P earlier ones, H heads, D model width, d head width.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from polarqa.networks.lora import AdaptableLinear

FLAG_VALUES = 3

_BUCKETS, _MAX_DISTANCE = 32, 128
_MASKED = -1e9


@dataclass(frozen=True)
class T5Shape:
    vocabulary: int = 32128
    width: int = 768
    inner_width: int = 2048
    layers: int = 12
    heads: int = 12


class KeysAndValues(NamedTuple):
    keys: Tensor  # [B, H, tokens, d]
    values: Tensor


class Norm(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.ones(width))

    def forward(self, states: Tensor) -> Tensor:
        return self.weight * (states * torch.rsqrt(states.pow(2).mean(-1, keepdim=True) + 1e-6))


class PositionBias(nn.Embedding):
    """A score for each head and distance: exact when near, logarithmic when far."""

    buckets: Tensor

    def __init__(self, heads: int, is_causal: bool) -> None:
        super().__init__(_BUCKETS, heads)
        self.is_causal = is_causal
        distance = torch.arange(-_MAX_DISTANCE, _MAX_DISTANCE + 1)
        a_side = _BUCKETS if is_causal else _BUCKETS // 2
        size, exact = distance.abs(), a_side // 2
        far = exact + (torch.log(size.clamp(min=1) / exact) / math.log(_MAX_DISTANCE / exact) * exact).long()
        buckets = torch.where(size < exact, size, far.clamp(max=a_side - 1))
        self.register_buffer("buckets", buckets if is_causal else buckets + (distance > 0) * a_side, persistent=False)

    def scores(self, earlier: int, new: int) -> Tensor:
        """[H, new, earlier + new]"""
        keys = torch.arange(earlier + new, device=self.weight.device)
        distance = keys - (torch.arange(new, device=keys.device) + earlier)[:, None]
        bias: Tensor = self(self.buckets[distance.clamp(-_MAX_DISTANCE, _MAX_DISTANCE) + _MAX_DISTANCE])
        return bias.permute(2, 0, 1) + (distance > 0) * _MASKED if self.is_causal else bias.permute(2, 0, 1)


class Attention(nn.Module):
    """T5 does not scale its scores."""

    def __init__(self, shape: T5Shape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.norm = Norm(shape.width)
        self.q, self.k, self.v, self.o = (AdaptableLinear(shape.width, shape.width, bias=False) for _ in range(4))

    def by_head(self, states: Tensor) -> Tensor:
        return torch.unflatten(states, 2, (self.heads, -1)).transpose(1, 2)

    def project(self, states: Tensor) -> KeysAndValues:
        return KeysAndValues(self.by_head(self.k(states)), self.by_head(self.v(states)))

    def added_to(self, states: Tensor, attended: Tensor) -> Tensor:
        return torch.add(states, self.o(attended.transpose(1, 2).flatten(2)))


class SelfAttention(Attention):
    def forward(self, states: Tensor, bias: Tensor, past: KeysAndValues | None = None) -> tuple[Tensor, KeysAndValues]:
        normed = self.norm(states).to(self.q.weight.dtype)
        seen = self.project(normed)
        if past is not None:
            seen = KeysAndValues(torch.cat([past.keys, seen.keys], 2), torch.cat([past.values, seen.values], 2))
        weights = (self.by_head(self.q(normed)) @ seen.keys.transpose(2, 3) + bias).softmax(-1)
        return self.added_to(states, weights.to(normed.dtype) @ seen.values), seen


class FlaggedCrossAttention(Attention):
    """Each input token's key and value gain the table row of its flag. With tables of zeros this is stock T5.

    The rows are never added to the keys and values themselves, which therefore hold for every step.
    """

    def __init__(self, shape: T5Shape) -> None:
        super().__init__(shape)
        self.flag_keys = nn.Parameter(torch.zeros(FLAG_VALUES, shape.width // shape.heads))
        self.flag_values = nn.Parameter(torch.zeros(FLAG_VALUES, shape.width // shape.heads))

    def forward(self, states: Tensor, memory: KeysAndValues, flags: Tensor, padding: Tensor) -> Tensor:
        """`flags` is one-hot, [B, T, L, 3]."""
        queries = self.by_head(self.q(self.norm(states)))
        score_by_flag = (queries.float() @ self.flag_keys.T).transpose(1, 2)  # [B, T, H, 3]
        scores = queries @ memory.keys.transpose(2, 3) + (score_by_flag @ flags.transpose(2, 3)).transpose(1, 2)
        weights = (scores + padding).softmax(-1)
        weight_by_flag = (weights.transpose(1, 2) @ flags).transpose(1, 2)  # [B, H, T, 3]
        return self.added_to(states, weights.to(queries.dtype) @ memory.values + weight_by_flag @ self.flag_values)


class FeedForward(nn.Module):
    def __init__(self, shape: T5Shape) -> None:
        super().__init__()
        self.norm = Norm(shape.width)
        self.wi_0, self.wi_1 = (AdaptableLinear(shape.width, shape.inner_width, bias=False) for _ in range(2))
        self.wo = AdaptableLinear(shape.inner_width, shape.width, bias=False)

    def forward(self, states: Tensor) -> Tensor:
        normed = self.norm(states).to(self.wo.weight.dtype)
        inner = functional.gelu(self.wi_0(normed), approximate="tanh") * self.wi_1(normed)
        return torch.add(states, self.wo(inner))


class EncoderLayer(nn.Module):
    def __init__(self, shape: T5Shape) -> None:
        super().__init__()
        self.own, self.feed = SelfAttention(shape), FeedForward(shape)


class DecoderLayer(nn.Module):
    def __init__(self, shape: T5Shape) -> None:
        super().__init__()
        self.own, self.cross, self.feed = SelfAttention(shape), FlaggedCrossAttention(shape), FeedForward(shape)


class T5Encoder(nn.Module):
    def __init__(self, shape: T5Shape) -> None:
        super().__init__()
        self.positions = PositionBias(shape.heads, is_causal=False)
        self.layers = [EncoderLayer(shape) for _ in range(shape.layers)]
        self.block = nn.ModuleList(self.layers)
        self.norm = Norm(shape.width)

    def forward(self, states: Tensor, is_padding: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """[B, L, D] embeddings to the states two thirds of the way up, and at the top."""
        bias = self.positions.scores(0, states.shape[1])
        if is_padding is not None:
            bias = bias + is_padding[:, None, None, :] * _MASKED
        outputs = []
        for layer in self.layers:
            states = layer.feed(layer.own(states, bias)[0])
            outputs.append(states)
        return outputs[len(outputs) * 2 // 3 - 1], self.norm(states)


class T5Decoder(nn.Module):
    def __init__(self, shape: T5Shape) -> None:
        super().__init__()
        self.positions = PositionBias(shape.heads, is_causal=True)
        self.layers = [DecoderLayer(shape) for _ in range(shape.layers)]
        self.block = nn.ModuleList(self.layers)
        self.norm = Norm(shape.width)

    def memory(self, encoded: Tensor) -> list[KeysAndValues]:
        return [layer.cross.project(encoded) for layer in self.layers]

    def forward(
        self,
        states: Tensor,
        flags: Tensor,
        memory: list[KeysAndValues],
        is_padding: Tensor,
        past: list[KeysAndValues] | None = None,
    ) -> tuple[Tensor, list[KeysAndValues]]:
        """[B, T, D] embeddings and [B, T, L] flags to [B, T, D] states, and the `past` of the next call."""
        bias = self.positions.scores(past[0].keys.shape[2] if past else 0, states.shape[1])
        one_hot = (flags[..., None] == torch.arange(FLAG_VALUES, device=flags.device)).float()
        padding = is_padding[:, None, None, :] * _MASKED
        present = []
        for place, layer in enumerate(self.layers):
            states, seen = layer.own(states, bias, past[place] if past else None)
            states = layer.feed(layer.cross(states, memory[place], one_hot, padding))
            present.append(seen)
        return self.norm(states), present
