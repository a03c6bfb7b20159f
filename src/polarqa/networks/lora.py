"""A frozen linear layer with an optional low-rank update (LoRA)."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional


class AdaptableLinear(nn.Linear):
    """Computes with `weight + up @ down` once `add_adapter` has been called."""

    down: nn.Parameter | None
    up: nn.Parameter | None

    def __init__(self, inputs: int, outputs: int, bias: bool = True) -> None:
        super().__init__(inputs, outputs, bias)
        self.register_parameter("down", None)
        self.register_parameter("up", None)

    def add_adapter(self, rank: int) -> None:
        self.down = nn.Parameter(torch.randn(rank, self.in_features) / math.sqrt(self.in_features))
        self.up = nn.Parameter(torch.zeros(self.out_features, rank))

    def forward(self, states: Tensor) -> Tensor:
        states = states.to(self.weight.dtype)
        output = functional.linear(states, self.weight, self.bias)
        if self.down is None or self.up is None:
            return output
        narrow = functional.linear(states, self.down.to(states.dtype))
        return output + functional.linear(narrow, self.up.to(states.dtype))


def add_adapters(module: nn.Module, rank: int) -> None:
    for part in module.modules():
        if isinstance(part, AdaptableLinear):
            part.add_adapter(rank)
