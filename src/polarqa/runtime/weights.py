"""A network's whole weights: the base checkpoint's, with what we trained laid over them."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file

Weight = NDArray[np.float32]


class MergedWeights(Mapping[str, Weight]):
    """By checkpoint name. Each is read when it is asked for, so the base checkpoint is never in memory whole."""

    def __init__(self, base: Path, trained: Path | None = None) -> None:
        self._base = cast(Any, safe_open(base, "numpy"))
        self._trained = load_file(trained) if trained else {}
        self._names = {*self._base.keys(), *self._trained}

    def __getitem__(self, name: str) -> Weight:
        if name not in self._names:
            raise KeyError(name)
        weight: Weight = (self._trained[name] if name in self._trained else self._base.get_tensor(name)).astype("f4")
        layer = name.removesuffix(".weight")
        if f"{layer}.up" in self._trained:
            weight += self._trained[f"{layer}.up"].astype("f4") @ self._trained[f"{layer}.down"].astype("f4")
        return weight

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def word_vectors(embeddings: Weight) -> Weight:
    """A network's own embeddings, scaled so that a dot product says how alike two words are."""
    centred = embeddings - embeddings.mean(0)
    return np.asarray(centred / np.linalg.norm(centred, axis=1, keepdims=True))
