"""The computations that an engine runs, each from named tensors to named tensors."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import torch
from torch import Tensor

from polarqa.networks.reading import EncoderNetwork, JudgeNetwork, RankerNetwork
from polarqa.networks.rewriting import RewriterNetwork
from polarqa.networks.t5 import KeysAndValues

Network = EncoderNetwork | RewriterNetwork
Tensors = dict[str, Tensor]
Signature = dict[str, tuple[torch.dtype, tuple[int | str, ...]]]
"""Each input's type and shape. An axis that varies has a name for its size."""

_NEXT_TOKENS = 8


class Graph(NamedTuple):
    run: Callable[[Any, Tensors], Tensors]
    signature: Callable[[Any], Signature]


def architecture(network: str) -> Network:
    return RewriterNetwork() if network == "rewriter" else RankerNetwork() if network == "ranker" else JudgeNetwork()


def load_weights(network: Network, weights: Mapping[str, Any]) -> None:
    """`weights` are by checkpoint name. A parameter that they lack stays as it is."""
    for name, parameter in network.named_parameters():
        if (saved := network.checkpoint_name(name)) in weights:
            parameter.data.copy_(torch.as_tensor(weights[saved]))


def _named(kind: str, layers: list[KeysAndValues]) -> Tensors:
    return {
        f"{kind}.{place}.{part}": tensor
        for place, layer in enumerate(layers)
        for part, tensor in layer._asdict().items()
    }


def _layers(kind: str, network: RewriterNetwork, inputs: Tensors) -> list[KeysAndValues]:
    places = range(len(network.decoder.layers))
    return [KeysAndValues(inputs[f"{kind}.{place}.keys"], inputs[f"{kind}.{place}.values"]) for place in places]


def _decode(network: RewriterNetwork, inputs: Tensors) -> Tensors:
    """The likeliest tokens after the last of `tokens`."""
    memory, past = _layers("memory", network, inputs), _layers("past", network, inputs)
    embedded = network.embed(inputs["tokens"])
    states, present = network.decoder(embedded, inputs["flags"], memory, inputs["is_padding"], past)
    scores, tokens = network.logits(states[:, -1]).log_softmax(-1).topk(_NEXT_TOKENS)
    return {"next_tokens": tokens, "next_scores": scores, **_named("present", present)}


def _decoder_signature(network: RewriterNetwork) -> Signature:
    heads, width = network.shape.heads, network.shape.width
    return {
        "tokens": (torch.long, ("rows", "new")),
        "flags": (torch.int32, ("rows", "new", "length")),
        "is_padding": (torch.float, ("rows", "length")),
        **{
            f"{kind}.{place}.{part}": (torch.float, ("rows", heads, axis, width // heads))
            for kind, axis in (("memory", "length"), ("past", "earlier"))
            for place in range(len(network.decoder.layers))
            for part in KeysAndValues._fields
        },
    }


_TOKENS = (torch.long, (1, "length"))
_JUDGE = Graph(
    lambda network, inputs: network(**inputs)._asdict(),
    lambda _: {"tokens": _TOKENS, "pooling": (torch.float, (1, "sentences", "length"))},
)
GRAPHS = {
    "judge": _JUDGE,
    "classifier": _JUDGE,
    "ranker": Graph(
        lambda network, inputs: {"relevance": network(**inputs)}, lambda _: {"tokens": _TOKENS, "segments": _TOKENS}
    ),
    "encoder": Graph(
        lambda network, inputs: network.encode(**inputs)._asdict(),
        lambda _: {"tokens": _TOKENS, "spans": (torch.long, ("spans", 2))},
    ),
    "memory": Graph(
        lambda network, inputs: _named("memory", network.decoder.memory(inputs["states"])),
        lambda network: {"states": (torch.float, ("rows", "length", network.shape.width))},
    ),
    "decoder": Graph(_decode, _decoder_signature),
}
