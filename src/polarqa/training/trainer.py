"""A seeded training loop that saves as it goes and resumes where it stopped."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Generic, TypeVar

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

Item = TypeVar("Item")

_log = logging.getLogger(__name__)
_CPU_BATCH_TOKENS = 700
_WARM_UP_STEPS = 30
_SAVE_EVERY_STEPS = {"cpu": 25, "cuda": 250}


@dataclass(frozen=True)
class Round(Generic[Item]):
    """One pass over freshly drawn examples."""

    draw: Callable[[Random], list[Item]]
    rates: tuple[float, float]
    """The share of the full learning rate at its start and at its end."""


class Trainer(Generic[Item]):
    def __init__(
        self,
        network: nn.Module,
        loss: Callable[[list[Item]], Tensor],
        size: Callable[[Item], int],
        learning_rate: Callable[[str], float],
        checkpoint: Path,
        step_tokens: int,
    ) -> None:
        """`size` counts an item's tokens, and `learning_rate` takes a parameter's name."""
        self._loss, self._size, self._checkpoint = loss, size, checkpoint
        self._trained = {name: tensor for name, tensor in network.train().named_parameters() if tensor.requires_grad}
        self._rates = sorted(set(map(learning_rate, self._trained)))
        groups = [[name for name in self._trained if learning_rate(name) == rate] for rate in self._rates]
        self._trained = {name: self._trained[name] for group in groups for name in group}
        self._optimiser = torch.optim.AdamW(
            [{"params": [self._trained[name] for name in group]} for group in groups], betas=(0.9, 0.98), fused=True
        )
        device = next(network.parameters()).device.type
        self._save_every = _SAVE_EVERY_STEPS[device]
        self._batch_tokens = _CPU_BATCH_TOKENS if device == "cpu" else step_tokens
        self._batches_a_step = step_tokens // self._batch_tokens
        self._position = self._resume() if checkpoint.exists() else (0, 0)

    def run(self, rounds: Sequence[Round[Item]], seed: int) -> None:
        for number in range(self._position[0], len(rounds)):
            random = Random(f"{seed} {number}")
            steps = self._steps(rounds[number].draw(random), random)
            self._run_round(steps, rounds[number].rates, f"round {number + 1} of {len(rounds)}")

    def _run_round(self, steps: list[list[list[Item]]], rates: tuple[float, float], name: str) -> None:
        (number, first_step), (first_rate, last_rate) = self._position, rates
        losses, started = [], time.monotonic()
        for step in range(first_step, len(steps)):
            warm_up = min(1, (step + 1) / _WARM_UP_STEPS) if number == 0 else 1
            losses.append(
                self._step(steps[step], warm_up * (first_rate + (last_rate - first_rate) * step / len(steps)))
            )
            self._position = (number, step + 1) if step + 1 < len(steps) else (number + 1, 0)
            if self._position[1] % self._save_every == 0:
                self._save()
                minutes = (time.monotonic() - started) / len(losses) * (len(steps) - step - 1) / 60
                message = "%s, step %d of %d: loss %.3f, %.0f minutes left in the round"
                _log.info(message, name, step + 1, len(steps), sum(losses) / len(losses), minutes)
                losses, started = [], time.monotonic()

    def _steps(self, items: list[Item], random: Random) -> list[list[list[Item]]]:
        """Batches of like length, which need little padding. A CPU takes a step in several small ones."""
        random.shuffle(items)
        batches: list[list[Item]] = [[]]
        for item in sorted(items, key=lambda item: -(-self._size(item) // 8)):
            if batches[-1] and (len(batches[-1]) + 1) * self._size(item) > self._batch_tokens:
                batches.append([])
            batches[-1].append(item)
        random.shuffle(batches)
        return [batches[start : start + self._batches_a_step] for start in range(0, len(batches), self._batches_a_step)]

    def _step(self, batches: list[list[Item]], rate_share: float) -> float:
        for group, rate in zip(self._optimiser.param_groups, self._rates, strict=True):
            group["lr"] = rate * rate_share
        total, count = 0.0, sum(map(len, batches))
        for batch in batches:
            loss = self._loss(batch) / count
            torch.autograd.backward(loss)
            total += loss.item()
        nn.utils.clip_grad_norm_(self._trained.values(), 2.0)
        self._optimiser.step()
        self._optimiser.zero_grad()
        return total

    def _save(self) -> None:
        tensors = {"position": torch.tensor(self._position)}
        for name, tensor in self._trained.items():
            tensors[name] = tensor.detach()
            tensors.update({f"{name}/{key}": value for key, value in self._optimiser.state[tensor].items()})
        unfinished = self._checkpoint.with_suffix(".part")
        save_file(tensors, unfinished)
        unfinished.replace(self._checkpoint)

    def _resume(self) -> tuple[int, int]:
        saved = load_file(self._checkpoint)
        state = {}
        for place, (name, tensor) in enumerate(self._trained.items()):
            tensor.data.copy_(saved[name])
            if moments := {key.split("/")[1]: value for key, value in saved.items() if key.startswith(f"{name}/")}:
                state[place] = moments
        self._optimiser.load_state_dict({**self._optimiser.state_dict(), "state": state})
        finished_rounds, finished_steps = saved["position"].tolist()
        return finished_rounds, finished_steps
