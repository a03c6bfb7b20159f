"""Every measure of one model, by name. A network loads only when a measure needs it."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from polarqa.errors import PolarqaError
from polarqa.evaluation import measures, statements
from polarqa.evaluation.brackets import parser_score
from polarqa.evaluation.datasets import DataFolder
from polarqa.evaluation.metrics import Score
from polarqa.evaluation.systems import reader_system, rewriter_system
from polarqa.reading.reader import Reader
from polarqa.rewriting.rewriter import Rewriter
from polarqa.runtime.model import Model

GROUPS = {"reading": [*measures.MEASURES], "rewriting": [*statements.MEASURES, *statements.SPEEDS, "parser"]}


def measure_names(asked: Sequence[str]) -> list[str]:
    """With each group spelt out. None asked for is all."""
    choices = [*GROUPS, *(name for names in GROUPS.values() for name in names)]
    if unknown := [name for name in asked if name not in choices]:
        raise PolarqaError(f"There is no measure '{unknown[0]}'. Choose from {', '.join(choices)}.")
    return [name for group in asked or GROUPS for name in GROUPS.get(group, [group])]


class Suite:
    def __init__(
        self,
        data: DataFolder,
        model: Model,
        device: str,
        limit: int | None,
        thorough: bool,
        progress: measures.Progress,
    ) -> None:
        self._data, self._model, self._device = data, model, device
        self._limit, self._thorough, self._progress = limit, thorough, progress

    def scores(self, name: str) -> Iterator[Score]:
        if name in GROUPS["reading"]:
            yield self._reading.score(name)
        elif name == "parser":
            yield parser_score(self._rewriter.writer, self._data, self._limit)
        else:
            yield from self._rewriting.scores(name)

    @cached_property
    def _reading(self) -> measures.Evaluation:
        system = reader_system(Reader(self._model, device=self._device), self._thorough)
        return measures.Evaluation(self._data, system, self._limit, self._progress)

    @cached_property
    def _rewriter(self) -> Rewriter:
        return Rewriter(self._model, device=self._device)

    @cached_property
    def _rewriting(self) -> statements.RewritingEvaluation:
        rows = self._data.rows("statements/dev")
        return statements.RewritingEvaluation(rows, rewriter_system(self._rewriter), self._limit)
