"""What every recipe does first."""

from collections.abc import Iterable
from pathlib import Path
from random import Random
from typing import TypeVar

import torch

from polarqa.errors import ModelError
from polarqa.runtime.model import SETTINGS, read_settings
from polarqa.runtime.pytorch import check_device

Item = TypeVar("Item")


def checkpoint_folder(folder: Path, part: str, run: str, device: str) -> Path:
    """Made if need be. A run resumes only from checkpoints of the same name."""
    check_device(device)
    if (folder / SETTINGS).exists() and part in read_settings(folder):
        raise ModelError(f"{folder} already holds a finished {part}. Name another folder.")
    checkpoints = folder / f"checkpoints-{run}"
    checkpoints.mkdir(parents=True, exist_ok=True)
    return checkpoints


def frozen_dtype(device: str) -> torch.dtype:
    """Without hardware for it, bfloat16 is many times slower than float32."""
    has_bfloat16 = device != "cpu" or torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if has_bfloat16 else torch.float32


def sample(items: Iterable[Item], count: int, random: Random) -> list[Item]:
    population = list(items)
    return random.sample(population, min(count, len(population)))
