"""Runs a built graph on the CPU, with OpenVINO."""

from pathlib import Path
from queue import SimpleQueue
from typing import Any

from polarqa.errors import ModelError
from polarqa.runtime.engine import Arrays, Engine
from polarqa.runtime.openvino_import import openvino

# A statement takes dozens of steps in turn, so each gets every core.
_STEPWISE = ("encoder", "memory", "decoder")
# Rounding in bfloat16 varies with the size of a batch, and would let one row's words depend on the others.
_BATCHED = ("memory", "decoder")


class CpuEngine(Engine):
    def __init__(self, build: Path, graph: str) -> None:
        core = openvino.Core()
        has_bfloat16 = "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
        settings = {
            # Left to itself the engine takes float16 on Arm, whose range our networks' activations can exceed.
            "INFERENCE_PRECISION_HINT": "bf16" if has_bfloat16 and graph not in _BATCHED else "f32",
            "PERFORMANCE_HINT": "LATENCY" if graph in _STEPWISE else "THROUGHPUT",
            "DYNAMIC_QUANTIZATION_GROUP_SIZE": "0",
            "ENABLE_CPU_PINNING": False,
        }
        try:
            compiled = core.compile_model(build / f"{graph}.xml", "CPU", settings)
        except RuntimeError as error:
            raise ModelError(f"The cached model in {build} does not load. Delete that folder to rebuild it.") from error
        super().__init__(compiled.get_property("OPTIMAL_NUMBER_OF_INFER_REQUESTS"))
        self._idle: SimpleQueue[Any] = SimpleQueue()
        for _ in range(self.streams):
            self._idle.put(compiled.create_infer_request())

    def infer(self, inputs: Arrays) -> Arrays:
        request = self._idle.get()
        try:
            return {port.any_name: array for port, array in request.infer(inputs, share_inputs=True).items()}
        finally:
            self._idle.put(request)
