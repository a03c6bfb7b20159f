"""A trained network as files: graphs that take their base weights as inputs, and the weights that we trained."""

import logging
import warnings
from pathlib import Path
from typing import Any

import onnx
import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from polarqa.networks.graphs import GRAPHS, Network, Tensors, architecture
from polarqa.runtime.model import Model

# All different, so that the exporter takes no two axes for one.
_SAMPLE_SIZES = {"rows": 2, "new": 3, "earlier": 5, "sentences": 7, "spans": 11, "length": 23}


class _Graph(nn.Module):
    def __init__(self, network: Network, name: str) -> None:
        super().__init__()
        self.network, self._run = network, GRAPHS[name].run

    def forward(self, inputs: Tensors) -> Tensors:
        return self._run(self.network, inputs)


class _WeightsAsInputs(nn.Module):
    def __init__(self, graph: _Graph, input_names: list[str]) -> None:
        super().__init__()
        self._graph = [graph]  # In a list, so that its weights are not this module's.
        self._input_names, self._weight_names = input_names, [name for name, _ in graph.named_parameters()]

    def forward(self, inputs: list[Tensor], weights: list[Tensor]) -> tuple[Tensor, ...]:
        named_weights = dict(zip(self._weight_names, weights, strict=True))
        named_inputs = dict(zip(self._input_names, inputs, strict=True))
        return tuple(torch.func.functional_call(self._graph[0], named_weights, (named_inputs,)).values())


def save_trained_weights(network: Network, path: Path) -> None:
    """Adapters are saved as `<layer>.down` and `<layer>.up`."""
    weights = {
        network.checkpoint_name(name): tensor.detach().cpu().half().contiguous()
        for name, tensor in network.named_parameters()
        if tensor.requires_grad
    }
    save_file(weights, path)


def save_graphs(model: Model, network: str) -> None:
    module = architecture(network)
    for name, path in model.graphs(network).items():
        save_graph(module, name, path)


def save_graph(network: Network, name: str, path: Path) -> None:
    """`network` must have no adapters: they are merged into the weights when the model is built."""
    signature, graph = GRAPHS[name].signature(network), _Graph(network, name).eval()
    inputs = {
        input_name: torch.zeros([_SAMPLE_SIZES[size] if isinstance(size, str) else size for size in shape], dtype=dtype)
        for input_name, (dtype, shape) in signature.items()
    }
    varying = [
        {axis: torch.export.Dim.DYNAMIC for axis, size in enumerate(shape) if isinstance(size, str)}
        for _, shape in signature.values()
    ]
    weights = {network.checkpoint_name(weight): tensor.detach() for weight, tensor in network.named_parameters()}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            _WeightsAsInputs(graph, list(inputs)).eval(),
            (list(inputs.values()), list(weights.values())),
            input_names=[*inputs, *weights],
            output_names=list(graph(inputs)),
            dynamic_shapes=(varying, [None] * len(weights)),
            verbose=False,
        )
    assert program is not None
    onnx.save(_stripped(program.model_proto), path)


def _stripped(model: onnx.ModelProto) -> onnx.ModelProto:
    """Less the weights of other graphs, and the exporter's notes, which hold the paths of whoever ran it."""
    graph = model.graph
    used = {name for node in graph.node for name in node.input}
    for unused in [entry for entry in graph.input if entry.name not in used]:
        graph.input.remove(unused)
    parts: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output, *graph.initializer]
    for part in parts:
        del part.metadata_props[:]
    del graph.value_info[:]
    return model
