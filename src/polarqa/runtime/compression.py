"""Stores a graph's large matrices in 8 bits. A decoder reads every weight at each step, so their size is its speed."""

from typing import Any

import numpy as np

from polarqa.runtime.openvino_import import openvino

_MIN_ROWS = 256
_GROUP = 128


def compress_weights(graph: Any) -> None:
    """Weights are rounded in groups with a scale each. The arithmetic stays in floating point."""
    ops = openvino.opset13
    for product in graph.get_ordered_ops():
        if product.get_type_name() not in ("MatMul", "Gemm"):
            continue
        constant = product.input_value(1).get_node()
        if constant.get_type_name() != "Constant" or len(constant.shape) != 2 or min(constant.shape) < _MIN_ROWS:
            continue
        weight = constant.data if product.get_attributes()["transpose_b"] else constant.data.T
        groups = np.ascontiguousarray(weight).reshape(len(weight), -1, _GROUP)
        scales = np.maximum(np.abs(groups).max(-1, keepdims=True) / 127, np.float32(1e-12))
        rounded = ops.constant(np.round(groups / scales).astype(np.int8))
        restored = ops.multiply(ops.convert(rounded, np.float32), ops.constant(scales))
        matrix = ops.reshape(restored, list(weight.shape), special_zero=False)
        product.output(0).replace(ops.matmul(product.input_value(0), matrix, False, True).output(0))
