"""An engine runs one of a model's graphs, on whichever device was asked for."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]


class Engine(ABC):
    """Safe between threads."""

    def __init__(self, streams: int) -> None:
        self.streams = streams
        """How many calls it can work on at once."""
        self._threads = ThreadPoolExecutor(streams, "polarqa-engine")

    @abstractmethod
    def infer(self, inputs: Arrays) -> Arrays:
        """Attention keys and values may stay on the device: only pick their rows, and pass them back in."""

    def run(self, inputs: Iterable[Arrays]) -> list[Arrays]:
        """Each input alone and unpadded, so that its result never depends on the others. None has a batch axis."""
        return list(self._threads.map(self._run_one, inputs))

    def _run_one(self, inputs: Arrays) -> Arrays:
        outputs = self.infer({name: array[None] for name, array in inputs.items()})
        return {name: array[0] for name, array in outputs.items()}
