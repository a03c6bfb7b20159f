"""Greedy and beam decoding of many rows at once, with cached keys and values, on any engine."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polarqa.judging.judge import Floats
from polarqa.rewriting.flags import MentionFlags, Progress
from polarqa.rewriting.vocabulary import END, START
from polarqa.runtime.engine import Arrays, Engine

MAX_STATEMENT_TOKENS = 110
MAX_BEAMS = 8

_DEMAND_BONUS = 4.0


@dataclass(frozen=True)
class Prompt:
    states: Floats
    flags: MentionFlags
    opening: Sequence[int]
    """The tokens that the statement must start with. As many in every prompt of a batch."""


@dataclass(frozen=True)
class Hypothesis:
    row: int
    tokens: tuple[int, ...]
    score: float
    progress: Progress
    is_finished: bool = False


class Decoder:
    def __init__(self, memory: Engine, step: Engine) -> None:
        self._memory, self._step = memory, step

    def decode(self, prompts: Sequence[Prompt], width: int = 1) -> list[list[Hypothesis]]:
        """For each prompt, `width` hypotheses, best first. A width of 1 is greedy decoding."""
        batch = _Batch(prompts, self._memory)
        ended: list[list[Hypothesis]] = [[] for _ in prompts]
        while batch.live:
            outputs = self._step.infer(batch.inputs())
            options: dict[int, list[tuple[float, int, int]]] = {}
            for place, parent in enumerate(batch.live):
                scores, tokens = (
                    outputs["next_scores"][place, :width].tolist(),
                    outputs["next_tokens"][place, :width].tolist(),
                )
                options.setdefault(parent.row, []).extend(
                    (parent.score + score, place, token) for score, token in zip(scores, tokens, strict=True)
                )
            survivors = []
            for row, choices in options.items():
                for score, place, token in sorted(choices, reverse=True)[: width - len(ended[row])]:
                    child = _extended(batch.live[place], token, score, prompts[row].flags)
                    if child.is_finished or len(child.tokens) >= MAX_STATEMENT_TOKENS:
                        ended[row].append(child)
                    else:
                        survivors.append((place, child))
            batch.continue_with(survivors, outputs)
        return [sorted(group, key=lambda hypothesis: -hypothesis.score / len(hypothesis.tokens)) for group in ended]


def _extended(parent: Hypothesis, token: int, score: float, flags: MentionFlags) -> Hypothesis:
    if token == END:
        return Hypothesis(parent.row, parent.tokens, score, parent.progress, is_finished=True)
    progress = flags.advance(parent.progress, token)
    met_now = (item for item, at in zip(flags.constraints, progress.met_at, strict=True) if at == progress.steps)
    bonus = _DEMAND_BONUS * sum(constraint.kind == "demanded" for constraint in met_now)
    return Hypothesis(parent.row, (*parent.tokens, token), score + bonus, progress)


class _Batch:
    """The unfinished hypotheses, and the decoder's inputs with one row for each."""

    def __init__(self, prompts: Sequence[Prompt], memory: Engine) -> None:
        self._length = max(len(prompt.states) for prompt in prompts)
        states = np.zeros((len(prompts), self._length, prompts[0].states.shape[1]), np.float32)
        is_padding = np.ones(states.shape[:2], np.float32)
        for row, prompt in enumerate(prompts):
            states[row, : len(prompt.states)], is_padding[row, : len(prompt.states)] = prompt.states, 0
        projected = memory.infer({"states": states})
        self._by_row = {"is_padding": is_padding, **projected}
        self._past = {name.replace("memory", "past"): array[:, :, :0] for name, array in projected.items()}
        openings = [list(prompt.flags.follow(prompt.opening)) for prompt in prompts]
        self.live = [Hypothesis(row, (*prompts[row].opening,), 0, steps[-1]) for row, steps in enumerate(openings)]
        self._tokens, self._progress = [[START, *prompt.opening] for prompt in prompts], openings

    def inputs(self) -> Arrays:
        flags = np.zeros((len(self.live), len(self._tokens[0]), self._length), np.int32)
        for place, steps in enumerate(self._progress):
            flags[place, :, : len(steps[0].flags)] = [step.flags for step in steps]
        return {"tokens": np.array(self._tokens), "flags": flags, **self._by_row, **self._past}

    def continue_with(self, survivors: list[tuple[int, Hypothesis]], outputs: Arrays) -> None:
        """Each survivor comes with its parent's place. Rows are copied only when they have moved."""
        parents, live = [place for place, _ in survivors], [child for _, child in survivors]
        self._past = {name: outputs[name.replace("past", "present")] for name in self._past}
        if parents != list(range(len(self.live))):
            self._past = {name: array[parents] for name, array in self._past.items()}
        if [child.row for child in live] != [parent.row for parent in self.live]:
            self._by_row = {name: array[parents] for name, array in self._by_row.items()}
        self.live = live
        self._tokens, self._progress = [[child.tokens[-1]] for child in live], [[child.progress] for child in live]
