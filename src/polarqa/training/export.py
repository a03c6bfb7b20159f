"""A trained network as files: a graph that takes its base weights as inputs, and the weights that we trained."""

import logging
import warnings
from pathlib import Path
from typing import Any

import onnx
import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from polarqa.training.networks import JudgeNetwork, JudgeOutput, Network, checkpoint_name


class _WeightsAsInputs(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self._network = [network]  # In a list, so that its weights are not this module's.
        self._names = [name for name, _ in network.named_parameters()]

    def forward(self, inputs: list[Tensor], weights: list[Tensor]) -> Tensor | tuple[Tensor, ...]:
        output = torch.func.functional_call(self._network[0], dict(zip(self._names, weights, strict=True)), (*inputs,))
        return output if isinstance(output, Tensor) else tuple(output)


def save_trained_weights(network: Network, path: Path) -> None:
    """The heads, and any adapters as `<layer>.down` and `<layer>.up`."""
    weights = {
        checkpoint_name(network, name): tensor.detach().cpu().half().contiguous()
        for name, tensor in network.named_parameters()
        if not name.startswith("encoder.") or name.endswith((".down", ".up"))
    }
    save_file(weights, path)


def save_graph(network: Network, path: Path) -> None:
    """`network` must have no adapters: they are added into the weights when the model is built."""
    tokens = torch.ones(1, 24, dtype=torch.long)
    length = torch.export.Dim("length", min=3)
    if isinstance(network, JudgeNetwork):
        inputs, outputs = {"tokens": tokens, "pooling": torch.ones(1, 3, 24)}, list(JudgeOutput._fields)
        shapes = [{1: length}, {1: torch.export.Dim("sentences"), 2: length}]
    else:
        inputs, outputs = {"tokens": tokens, "segments": tokens.clone()}, ["relevance"]
        shapes = [{1: length}, {1: length}]
    weights = {checkpoint_name(network, name): tensor.detach() for name, tensor in network.named_parameters()}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            _WeightsAsInputs(network.eval()).eval(),
            (list(inputs.values()), list(weights.values())),
            input_names=[*inputs, *weights],
            output_names=outputs,
            dynamic_shapes=(shapes, [None] * len(weights)),
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    # The exporter's notes hold stack traces, with the paths of whoever ran it.
    graph = model.graph
    parts: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output, *graph.initializer]
    for part in parts:
        del part.metadata_props[:]
    del graph.value_info[:]
    onnx.save(model, path)
