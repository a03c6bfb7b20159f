"""The judge and the ranker as training finds them."""

import torch

from polarqa.networks.graphs import load_weights
from polarqa.networks.lora import add_adapters
from polarqa.networks.reading import EncoderNetwork, JudgeNetwork, RankerNetwork
from polarqa.runtime.checkpoints import JUDGE_BASE, RANKER_BASE, WEIGHTS
from polarqa.runtime.weights import MergedWeights

# The base model's logits run from -11 to 11, far surer than it has a right to be on these questions.
_RANKER_SOFTENING = 0.5


def pretrained_judge() -> JudgeNetwork:
    """The base model, with entailment, contradiction and neutral as its first yes, no and unknown."""
    network, base = JudgeNetwork(), MergedWeights(JUDGE_BASE.fetch(WEIGHTS))
    load_weights(network, base)
    network.summary.load_state_dict(_layer(base, "pooler.dense"))
    entailed, neutral, contradicted = torch.eye(3)
    verdicts = torch.stack([entailed, contradicted, torch.zeros(3), neutral])
    polarities = torch.stack([entailed, contradicted, neutral, torch.zeros(3)])
    for head, labels in ((network.verdict, verdicts), (network.polarity, polarities)):
        head.load_state_dict({name: labels @ tensor for name, tensor in _layer(base, "classifier").items()})
    return network


def pretrained_ranker() -> RankerNetwork:
    network, base = RankerNetwork(), MergedWeights(RANKER_BASE.fetch(WEIGHTS))
    load_weights(network, base)
    network.summary.load_state_dict(_layer(base, "bert.pooler.dense"))
    network.relevance.load_state_dict(_layer(base, "classifier"))
    network.relevance.weight.data *= _RANKER_SOFTENING
    return network


def prepare_for_training(network: EncoderNetwork, rank: int, frozen_layers: int, dtype: torch.dtype) -> None:
    """Freezes the encoder in `dtype`, and gives the layers above `frozen_layers` adapters in full precision."""
    network.encoder.to(dtype).requires_grad_(False)
    add_adapters(network.encoder.layers[frozen_layers:], rank)


def _layer(base: MergedWeights, prefix: str) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(base[f"{prefix}.{name}"]) for name in ("weight", "bias")}
