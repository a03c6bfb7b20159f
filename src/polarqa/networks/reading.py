"""The judge and the ranker, and how their weights map onto the base checkpoints."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from polarqa.labels import CATEGORIES, POLARITIES, REASONS, STANCES, VERDICTS
from polarqa.networks.encoder import Encoder, EncoderShape

JUDGE_SHAPE = EncoderShape(128100, 768, 12, 12, 1e-7, relative_positions=True)
RANKER_SHAPE = EncoderShape(30522, 384, 6, 12, 1e-12, relative_positions=False)

_ENCODER_NAMES = {
    "words": "embeddings.word_embeddings",
    "words_norm": "embeddings.LayerNorm",
    "segments": "embeddings.token_type_embeddings",
    "positions_norm": "encoder.LayerNorm",
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "reduce": "output.dense",
    "reduce_norm": "output.LayerNorm",
}


class JudgeOutput(NamedTuple):
    """Logits. B passages of S sentences."""

    verdict: Tensor  # [B, 4]
    polarity: Tensor  # [B, 4], for replies
    category: Tensor  # [B, 4], for replies
    stance: Tensor  # [B, S, 2]: whether the sentence is evidence for yes, and for no
    rank: Tensor  # [B, S]: which sentence a reader should see first
    strength: Tensor  # [B, S, 7]: strong, then each reason for being weak


class EncoderNetwork(nn.Module):
    def __init__(self, shape: EncoderShape) -> None:
        super().__init__()
        self.encoder = Encoder(shape)
        self.summary = nn.Linear(shape.width, shape.width)

    def checkpoint_name(self, parameter: str) -> str:
        """What the base checkpoint calls an encoder's parameter. The heads keep their own names."""
        if not parameter.startswith("encoder."):
            return parameter
        *path, module, tensor = parameter.split(".")
        relative = self.encoder.shape.relative_positions
        names = {
            **_ENCODER_NAMES,
            **{name: f"attention.self.{name}{'_proj' if relative else ''}" for name in ("query", "key", "value")},
            "positions": "encoder.rel_embeddings" if relative else "embeddings.position_embeddings",
        }
        layer = f"encoder.layer.{path[-1]}." if "layers" in path else ""
        return f"{'deberta' if relative else 'bert'}.{layer}{names[module]}.{tensor}"


class JudgeNetwork(EncoderNetwork):
    """Reads a passage and a question. The verdict comes from the whole passage, the evidence from its sentences."""

    def __init__(self, shape: EncoderShape = JUDGE_SHAPE) -> None:
        super().__init__(shape)
        self.verdict = nn.Linear(shape.width, len(VERDICTS))
        self.polarity = nn.Linear(shape.width, len(POLARITIES))
        self.category = nn.Linear(shape.width, len(CATEGORIES))
        self.sentence = nn.Linear(2 * shape.width, 256)
        self.sentence_in_passage = nn.Linear(shape.width, 256)
        self.evidence = nn.Linear(256, len(STANCES) + 1 + 1 + len(REASONS))

    def forward(self, tokens: Tensor, pooling: Tensor, is_padding: Tensor | None = None) -> JudgeOutput:
        """`tokens` is [B, L]; `pooling` is [B, S, L], the weights that average each sentence."""
        middle, last = (states.float() for states in self.encoder(tokens, is_padding=is_padding))
        summary = functional.gelu(self.summary(last[:, 0]))
        # An inference model's last layer holds mostly the verdict; earlier ones still tell sentences apart.
        sentences = self.sentence(pooling @ torch.cat([middle, last], -1))
        evidence = self.evidence(functional.gelu(sentences + self.sentence_in_passage(summary)[:, None]))
        return JudgeOutput(
            self.verdict(summary),
            self.polarity(summary),
            self.category(summary),
            evidence[..., :2],
            evidence[..., 2],
            evidence[..., 3:],
        )


class RankerNetwork(EncoderNetwork):
    """Scores how likely a passage is to answer a question."""

    def __init__(self, shape: EncoderShape = RANKER_SHAPE) -> None:
        super().__init__(shape)
        self.relevance = nn.Linear(shape.width, 1)

    def forward(self, tokens: Tensor, segments: Tensor, is_padding: Tensor | None = None) -> Tensor:
        """[B, L] to [B] logits."""
        _, last = self.encoder(tokens, segments, is_padding)
        relevance: Tensor = self.relevance(self.summary(last[:, 0].float()).tanh())[:, 0]
        return relevance
