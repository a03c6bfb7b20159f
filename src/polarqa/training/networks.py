"""The judge and the ranker, and how their weights map onto the base checkpoints."""

from typing import NamedTuple

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from polarqa.labels import CATEGORIES, POLARITIES, REASONS, STANCES, VERDICTS
from polarqa.runtime.checkpoints import JUDGE_BASE, RANKER_BASE, WEIGHTS
from polarqa.training.encoder import Encoder, EncoderShape
from polarqa.training.lora import AdaptableLinear

JUDGE_SHAPE = EncoderShape(128100, 768, 12, 12, 1e-7, relative_positions=True)
RANKER_SHAPE = EncoderShape(30522, 384, 6, 12, 1e-12, relative_positions=False)

# The base model's logits run from -11 to 11, far surer than it has a right to be on these questions.
_RANKER_SOFTENING = 0.5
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


class JudgeNetwork(nn.Module):
    """Reads a passage and a question. The verdict comes from the whole passage, the evidence from its sentences."""

    def __init__(self, shape: EncoderShape = JUDGE_SHAPE) -> None:
        super().__init__()
        self.encoder = Encoder(shape)
        self.summary = nn.Linear(shape.width, shape.width)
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


class RankerNetwork(nn.Module):
    """Scores how likely a passage is to answer a question."""

    def __init__(self, shape: EncoderShape = RANKER_SHAPE) -> None:
        super().__init__()
        self.encoder = Encoder(shape)
        self.summary = nn.Linear(shape.width, shape.width)
        self.relevance = nn.Linear(shape.width, 1)

    def forward(self, tokens: Tensor, segments: Tensor, is_padding: Tensor | None = None) -> Tensor:
        """[B, L] to [B] logits."""
        _, last = self.encoder(tokens, segments, is_padding)
        relevance: Tensor = self.relevance(self.summary(last[:, 0].float()).tanh())[:, 0]
        return relevance


Network = JudgeNetwork | RankerNetwork


def checkpoint_name(network: Network, parameter: str) -> str:
    """What the base checkpoint calls an encoder's parameter. The heads keep their own names."""
    if not parameter.startswith("encoder."):
        return parameter
    *path, module, tensor = parameter.split(".")
    relative = network.encoder.shape.relative_positions
    names = {
        **_ENCODER_NAMES,
        **{name: f"attention.self.{name}{'_proj' if relative else ''}" for name in ("query", "key", "value")},
        "positions": "encoder.rel_embeddings" if relative else "embeddings.position_embeddings",
    }
    layer = f"encoder.layer.{path[-1]}." if "layers" in path else ""
    return f"{'deberta' if relative else 'bert'}.{layer}{names[module]}.{tensor}"


def pretrained_judge() -> JudgeNetwork:
    """The base model, with entailment, contradiction and neutral as its first yes, no and unknown."""
    network = JudgeNetwork()
    base = load_file(JUDGE_BASE.fetch(WEIGHTS))
    _load_encoder(network, base)
    network.summary.load_state_dict({name: base[f"pooler.dense.{name}"] for name in ("weight", "bias")})
    weight, bias = base["classifier.weight"].float(), base["classifier.bias"].float()
    entailed, neutral, contradicted = torch.eye(3)
    verdicts = torch.stack([entailed, contradicted, torch.zeros(3), neutral])
    polarities = torch.stack([entailed, contradicted, neutral, torch.zeros(3)])
    for head, labels in ((network.verdict, verdicts), (network.polarity, polarities)):
        head.load_state_dict({"weight": labels @ weight, "bias": labels @ bias})
    return network


def pretrained_ranker() -> RankerNetwork:
    network = RankerNetwork()
    base = load_file(RANKER_BASE.fetch(WEIGHTS))
    _load_encoder(network, base)
    for head, prefix in ((network.summary, "bert.pooler.dense"), (network.relevance, "classifier")):
        head.load_state_dict({name: base[f"{prefix}.{name}"] for name in ("weight", "bias")})
    network.relevance.weight.data *= _RANKER_SOFTENING
    return network


def prepare_for_training(network: Network, rank: int, frozen_layers: int, dtype: torch.dtype) -> None:
    """Freezes the encoder in `dtype`, and gives the layers above `frozen_layers` adapters in full precision."""
    network.encoder.to(dtype).requires_grad_(False)
    for module in network.encoder.layers[frozen_layers:].modules():
        if isinstance(module, AdaptableLinear):
            module.add_adapter(rank)


def _load_encoder(network: Network, base: dict[str, Tensor]) -> None:
    names = network.encoder.state_dict()
    network.encoder.load_state_dict({name: base[checkpoint_name(network, f"encoder.{name}")] for name in names})
