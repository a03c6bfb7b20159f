"""A network, ready to run."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Generic, TypeVar

import numpy as np
from tokenizers import Tokenizer

from polarqa.errors import ModelError, missing_extra
from polarqa.runtime.build import WORD_VECTORS, built
from polarqa.runtime.checkpoints import TOKENIZER
from polarqa.runtime.cpu import CpuEngine
from polarqa.runtime.engine import Engine
from polarqa.runtime.model import NETWORKS, Model
from polarqa.runtime.weights import Weight

Value = TypeVar("Value")


class Lazy(Generic[Value]):
    """Made by the first thread that needs it, while any others wait."""

    def __init__(self, make: Callable[[], Value]) -> None:
        self._make, self._lock = make, Lock()
        self._made: list[Value] = []

    def get(self) -> Value:
        with self._lock:
            if not self._made:
                self._made.append(self._make())
        return self._made[0]


@dataclass(frozen=True)
class Loaded:
    tokenizer: Tokenizer
    engines: dict[str, Engine]
    """By graph."""
    build: Path

    def word_vectors(self) -> Weight:
        return np.asarray(np.load(self.build / WORD_VECTORS, mmap_mode="r"))


def load(model: Model, network: str, device: str = "cpu") -> Loaded:
    if device not in ("cpu", "cuda"):
        raise ModelError(f"There is no device '{device}'. Name cpu, or cuda where there is a GPU.")
    if device == "cuda":
        with missing_extra("train", "--device cuda"):
            from polarqa.runtime.pytorch import torch_engines

        engines, build = torch_engines(model, network, device), built(model, network)
    else:
        build = built(model, network)
        engines = {graph: CpuEngine(build, graph) for graph in NETWORKS[network].graphs}
    return Loaded(Tokenizer.from_file(str(build / TOKENIZER)), engines, build)
