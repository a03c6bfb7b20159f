"""Runs a graph with PyTorch, from the modules that it was exported from."""

import torch

from polarqa.errors import ModelError
from polarqa.networks.graphs import GRAPHS, Network, architecture, load_weights
from polarqa.runtime.build import merged_weights
from polarqa.runtime.engine import Arrays, Engine
from polarqa.runtime.model import NETWORKS, Model


class TorchEngine(Engine):
    def __init__(self, network: Network, graph: str) -> None:
        super().__init__(streams=1)
        self._network, self._graph = network.eval(), GRAPHS[graph]
        self._device = next(network.parameters()).device

    def infer(self, inputs: Arrays) -> Arrays:
        with torch.no_grad():
            tensors = {name: torch.as_tensor(array, device=self._device) for name, array in inputs.items()}
            outputs = self._graph.run(self._network, tensors)
        stays = (".keys", ".values")
        return {name: tensor if name.endswith(stays) else tensor.cpu().numpy() for name, tensor in outputs.items()}  # type: ignore[misc]


def torch_engines(model: Model, network: str, device: str) -> dict[str, Engine]:
    check_device(device)
    module = architecture(network)
    load_weights(module, merged_weights(model, network))
    return {graph: TorchEngine(module.to(device), graph) for graph in NETWORKS[network].graphs}


def check_device(device: str) -> None:
    if device not in ("cpu", "cuda") or (device == "cuda" and not torch.cuda.is_available()):
        raise ModelError(f"PyTorch has no device '{device}' here. Name cpu, or cuda where there is a GPU.")
