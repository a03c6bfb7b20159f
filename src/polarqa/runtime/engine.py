"""Runs a built network on the CPU."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from numpy.typing import NDArray

from polarqa.errors import ModelError
from polarqa.runtime.build import GRAPH
from polarqa.runtime.openvino_import import openvino

Arrays = dict[str, NDArray[Any]]


class Engine:
    """Each input runs alone and unpadded, so its result never depends on what else is asked. Safe between threads."""

    def __init__(self, build: Path) -> None:
        core = openvino.Core()
        # Left to itself the engine takes float16 on Arm, whose range DeBERTa's activations can exceed.
        precision = "bf16" if "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES") else "f32"
        settings = {
            "INFERENCE_PRECISION_HINT": precision,
            "PERFORMANCE_HINT": "THROUGHPUT",
            "ENABLE_CPU_PINNING": False,
        }
        try:
            compiled = core.compile_model(build / GRAPH, "CPU", settings)
        except RuntimeError as error:
            raise ModelError(f"The cached model in {build} does not load. Delete that folder to rebuild it.") from error
        self.streams: int = compiled.get_property("OPTIMAL_NUMBER_OF_INFER_REQUESTS")
        self._idle: SimpleQueue[Any] = SimpleQueue()
        for _ in range(self.streams):
            self._idle.put(compiled.create_infer_request())
        self._threads = ThreadPoolExecutor(self.streams, "polarqa-engine")

    def run(self, inputs: Iterable[Arrays]) -> list[Arrays]:
        """Inputs and outputs are by name, and have no batch axis."""
        return list(self._threads.map(self._run_one, inputs))

    def _run_one(self, inputs: Arrays) -> Arrays:
        request = self._idle.get()
        try:
            outputs = request.infer({name: array[None] for name, array in inputs.items()})
            return {port.any_name: array[0] for port, array in outputs.items()}
        finally:
            self._idle.put(request)
