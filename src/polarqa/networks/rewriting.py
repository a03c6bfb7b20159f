"""The rewriter's network: one pass of T5's encoder feeds the classifier, the parser, the tagger and the decoder."""

import re
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from polarqa.labels import CATEGORIES, PHRASE_LABELS, POLARITIES
from polarqa.networks.t5 import T5Decoder, T5Encoder, T5Shape

BASE_SHAPE = T5Shape()

_HEAD_WIDTH = 256
_CHECKPOINT_NAMES = {
    r"^words\.": "shared.",
    r"^output\.": "lm_head.",
    r"coder\.norm\.": "coder.final_layer_norm.",
    r"\.positions\.": ".block.0.layer.0.SelfAttention.relative_attention_bias.",
    r"\.own\.": ".layer.0.SelfAttention.",
    r"\.cross\.": ".layer.1.EncDecAttention.",
    r"^(encoder.*)\.feed\.": r"\1.layer.1.DenseReluDense.",
    r"^(decoder.*)\.feed\.": r"\1.layer.2.DenseReluDense.",
    r"\.\w+\.norm\.": ".layer_norm.",
}


class EncoderOutput(NamedTuple):
    """Logits, but for the states. B rows of L tokens, with S spans in all."""

    states: Tensor  # [B, L, D]
    polarity: Tensor  # [B, 4]
    category: Tensor  # [B, 4]
    kept: Tensor  # [B, L]: whether the token's word belongs in the statement
    phrases: Tensor  # [S, labels]: which phrase the span is, if any


class Heads(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.attention = nn.Linear(width, 1)
        self.summary = nn.Linear(width, _HEAD_WIDTH)
        self.polarity = nn.Linear(_HEAD_WIDTH, len(POLARITIES))
        self.category = nn.Linear(_HEAD_WIDTH, len(CATEGORIES))
        self.tokens = nn.Linear(2 * width, _HEAD_WIDTH)
        self.kept = nn.Linear(_HEAD_WIDTH + width, 1)
        self.span_ends = nn.Conv1d(_HEAD_WIDTH, 2 * _HEAD_WIDTH, kernel_size=3, padding=1)
        self.span = nn.Linear(_HEAD_WIDTH, _HEAD_WIDTH // 2)
        self.phrases = nn.Linear(_HEAD_WIDTH // 2, len(PHRASE_LABELS))

    def forward(self, middle: Tensor, states: Tensor, spans: Tensor, is_padding: Tensor | None) -> EncoderOutput:
        middle, last = (functional.layer_norm(layer, layer.shape[-1:]) for layer in (middle, states))
        attention = self.attention(last).transpose(1, 2)
        if is_padding is not None:
            attention = attention.masked_fill(is_padding[:, None], -torch.inf)
        summary = functional.gelu(self.summary((attention.softmax(-1) @ last)[:, 0]))
        tokens = functional.gelu(self.tokens(torch.cat([middle, last], -1)))
        starts, ends = self.span_ends(tokens.transpose(1, 2)).transpose(1, 2).flatten(0, 1).chunk(2, -1)
        span = functional.relu(starts.index_select(0, spans[:, 0]) + ends.index_select(0, spans[:, 1]))
        return EncoderOutput(
            states,
            self.polarity(summary),
            self.category(summary),
            self.kept(torch.cat([tokens, last], -1))[..., 0],
            self.phrases(functional.relu(self.span(span))),
        )


class RewriterNetwork(nn.Module):
    def __init__(self, shape: T5Shape = BASE_SHAPE) -> None:
        super().__init__()
        self.shape = shape
        self.words = nn.Embedding(shape.vocabulary, shape.width)
        self.encoder = T5Encoder(shape)
        self.heads = Heads(shape.width)
        self.decoder = T5Decoder(shape)
        self.output = nn.Linear(shape.width, shape.vocabulary, bias=False)

    def encode(self, tokens: Tensor, spans: Tensor, is_padding: Tensor | None = None) -> EncoderOutput:
        """`spans` is [S, 2]: each one's first and last token, counted through the flattened [B, L] `tokens`."""
        output: EncoderOutput = self.heads(*self.encoder(self.embed(tokens), is_padding), spans, is_padding)
        return output

    def embed(self, tokens: Tensor) -> Tensor:
        """In full precision, which the running states then keep: T5's reach the tens of thousands."""
        embedded: Tensor = self.words(tokens)
        return embedded.float()

    def logits(self, states: Tensor) -> Tensor:
        logits: Tensor = self.output(states.to(self.output.weight.dtype))
        return logits.float()

    @staticmethod
    def checkpoint_name(parameter: str) -> str:
        """What the base checkpoint calls a parameter, or would if it had it."""
        for pattern, replacement in _CHECKPOINT_NAMES.items():
            parameter = re.sub(pattern, replacement, parameter)
        return parameter
