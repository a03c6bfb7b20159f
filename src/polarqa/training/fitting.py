"""Fits a few settings by trying them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

Settings = TypeVar("Settings", bound=Any)

_GRID_STEPS = 20
_SWEEPS = 3


def fit_on_grid(start: Settings, ranges: dict[str, tuple[float, float]], cost: Callable[[Settings], float]) -> Settings:
    """`start` is a dataclass. Its fields that have a range are set one at a time, a few times over."""
    best = start
    for _ in range(_SWEEPS):
        for name, (low, high) in ranges.items():
            grid = (round(low + (high - low) * step / _GRID_STEPS, 3) for step in range(_GRID_STEPS + 1))
            best = min([replace(best, **{name: value}) for value in grid], key=cost)
    return best
