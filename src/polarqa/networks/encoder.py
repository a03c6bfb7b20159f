"""The transformer encoder under both networks: BERT, or DeBERTa-v3 with relative positions.

Shapes: B passages, L tokens, H heads, D model width, d head width.
"""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from polarqa.networks.lora import AdaptableLinear

MAX_POSITIONS = 512
_BUCKETS_A_SIDE = 256


@dataclass(frozen=True)
class EncoderShape:
    vocabulary: int
    width: int
    layers: int
    heads: int
    norm_epsilon: float
    relative_positions: bool


def _distance_buckets() -> Tensor:
    """DeBERTa's table row for each distance from -512 to 512: exact when near, logarithmic when far."""
    distance = torch.arange(-MAX_POSITIONS, MAX_POSITIONS + 1)
    exact = _BUCKETS_A_SIDE // 2
    size = distance.abs().clamp(min=exact)
    far = torch.ceil(torch.log(size / exact) / math.log((MAX_POSITIONS - 1) / exact) * (exact - 1)) + exact
    bucket = torch.where(distance.abs() <= exact, distance, far.long() * distance.sign())
    return (bucket + _BUCKETS_A_SIDE).clamp(0, 2 * _BUCKETS_A_SIDE - 1)


def _position_scores(content: Tensor, table: Tensor) -> Tensor:
    """[H, B, L, d] and [H, 2L, d] to [H, B, L, L], where entry i, j uses table row L - 1 - i + j.

    Reading the product with a row length one short shifts each row, which is far cheaper than a gather.
    """
    heads, batch, length, _ = content.shape
    scores = (content.flatten(1, 2) @ table.transpose(1, 2)).reshape(heads, batch, -1)
    return scores[:, :, length - 1 : -1].reshape(heads, batch, length, -1)[..., :length]


class Layer(nn.Module):
    def __init__(self, shape: EncoderShape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.scale = (shape.width // shape.heads * (3 if shape.relative_positions else 1)) ** -0.5
        self.query = AdaptableLinear(shape.width, shape.width)
        self.key = AdaptableLinear(shape.width, shape.width)
        self.value = AdaptableLinear(shape.width, shape.width)
        self.mix = AdaptableLinear(shape.width, shape.width)
        self.mix_norm = nn.LayerNorm(shape.width, shape.norm_epsilon)
        self.expand = AdaptableLinear(shape.width, 4 * shape.width)
        self.reduce = AdaptableLinear(4 * shape.width, shape.width)
        self.reduce_norm = nn.LayerNorm(shape.width, shape.norm_epsilon)

    def forward(
        self, states: Tensor, padding: Tensor | None, positions: tuple[Tensor, Tensor, Tensor] | None
    ) -> Tensor:
        """`padding` is added to the scores. `positions` is the table, and its rows by falling and rising distance."""
        query, key, value = (
            linear(states).unflatten(2, (self.heads, -1)).permute(2, 0, 1, 3).contiguous()
            for linear in (self.query, self.key, self.value)
        )
        scores = query @ key.transpose(2, 3)
        if positions is not None:
            table, falling, rising = positions
            scores = scores + _position_scores(query, self._table_by_head(self.key, table, falling))
            scores = scores + _position_scores(key, self._table_by_head(self.query, table, rising)).transpose(2, 3)
        scores = scores * self.scale
        if padding is not None:
            scores = scores + padding
        attended = (scores.softmax(-1) @ value).permute(1, 2, 0, 3).flatten(2)
        states = self.mix_norm(states + self.mix(attended))
        output: Tensor = self.reduce_norm(states + self.reduce(functional.gelu(self.expand(states))))
        return output

    def _table_by_head(self, linear: nn.Linear, table: Tensor, rows: Tensor) -> Tensor:
        """Training projects only the rows in use. An engine projects the whole table, once, when it compiles."""
        projected: Tensor = linear(table[rows] if self.training else table)
        by_head = torch.unflatten(projected, 1, (self.heads, -1)).transpose(0, 1)
        return by_head if self.training else by_head.index_select(1, rows)


class Encoder(nn.Module):
    buckets: Tensor

    def __init__(self, shape: EncoderShape) -> None:
        super().__init__()
        self.shape = shape
        self.words = nn.Embedding(shape.vocabulary, shape.width)
        self.words_norm = nn.LayerNorm(shape.width, shape.norm_epsilon)
        self.positions = nn.Embedding(MAX_POSITIONS, shape.width)
        if shape.relative_positions:
            self.positions_norm = nn.LayerNorm(shape.width, shape.norm_epsilon)
            self.register_buffer("buckets", _distance_buckets(), persistent=False)
        else:
            self.segments = nn.Embedding(2, shape.width)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))

    def forward(
        self, tokens: Tensor, segments: Tensor | None = None, is_padding: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """[B, L] tokens to the [B, L, D] states three quarters of the way up, and at the top."""
        length = tokens.shape[1]
        states = self.words(tokens)
        positions = None
        if self.shape.relative_positions:
            steps = torch.arange(2 * length, device=tokens.device) - (length - 1)
            steps = steps.clamp(-MAX_POSITIONS, MAX_POSITIONS)
            falling, rising = self.buckets[MAX_POSITIONS - steps], self.buckets[MAX_POSITIONS + steps]
            positions = (self.positions_norm(self.positions.weight), falling, rising)
        else:
            states = states + self.positions(torch.arange(length, device=tokens.device)) + self.segments(segments)
        states = self.words_norm(states)
        padding = None if is_padding is None else is_padding[None, :, None, :].to(states.dtype) * -1e4
        outputs = []
        for layer in self.layers:
            states = layer(states, padding, positions)
            outputs.append(states)
        return outputs[len(outputs) * 3 // 4 - 1], states
