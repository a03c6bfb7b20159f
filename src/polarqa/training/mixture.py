"""What the judge is trained on, round by round."""

from collections.abc import Iterable
from functools import cached_property
from random import Random
from typing import TypeVar

from polarqa.evaluation.datasets import DataFolder, Row, split_held_out
from polarqa.training import augment, negatives, public_sets
from polarqa.training.examples import Example, from_boolq_row, from_evidence_row

Item = TypeVar("Item")

_SHORT_PASSAGE_CHARACTERS = 750


def sample(items: Iterable[Item], count: int, random: Random) -> list[Item]:
    population = list(items)
    return random.sample(population, min(count, len(population)))


class Mixture:
    def __init__(self, data: DataFolder) -> None:
        self._data = data

    def broad(self, random: Random) -> list[Example]:
        """The first round: every task, from the public and shared sets."""
        passages = [
            *self._plain_boolq(4200, random),
            *map(from_evidence_row, self._labelled + self._everyday),
            *sample(public_sets.wikipedia_claims(self._data, random), 600, random),
            *sample(public_sets.science_claims(self._data, random), 150, random),
            *sample(public_sets.research_questions(self._data), 250, random),
            *negatives.lookalikes(self._short_boolq, 400, random),
            *self._hard_cases(self._everyday, 200, random),
            *self._article_windows(250, random),
        ]
        return self._as_windows(passages, random) + self._replies(2400, 2000, 500, random)

    def _training_rows(self, name: str) -> list[Row]:
        return split_held_out(self._data.rows(name))[0]

    @cached_property
    def _boolq(self) -> list[Row]:
        return self._training_rows("evidence/boolq.train")

    @cached_property
    def _labelled(self) -> list[Row]:
        return self._training_rows("evidence/labelled.train")

    @cached_property
    def _everyday(self) -> list[Row]:
        return self._training_rows("evidence/everyday.train")

    @cached_property
    def _short_boolq(self) -> list[Example]:
        """The rows with no label but BoolQ's own. A long passage teaches no more than a short one, at more cost."""
        known = {row["id"] for row in self._labelled}
        rows = [row for row in self._boolq if row["id"] not in known and len(row["text"]) <= _SHORT_PASSAGE_CHARACTERS]
        return [from_boolq_row(row) for row in rows]

    def _plain_boolq(self, count: int, random: Random) -> list[Example]:
        return sample(self._short_boolq, count, random)

    def _as_windows(self, examples: list[Example], random: Random) -> list[Example]:
        return [augment.as_window(example, examples, random) for example in examples]

    def _article_windows(self, count: int, random: Random) -> list[Example]:
        rows = sample((row for row in self._boolq if row["article"]), count, random)
        articles = self._data.articles
        return [example for row in rows for example in negatives.article_windows(row, articles[row["article"]], random)]

    def _hard_cases(self, rows: list[Row], count: int, random: Random) -> list[Example]:
        """`count` each of: passages less their evidence, other passages of the kind, and halves of mixed ones."""
        examples = [from_evidence_row(row) for row in rows]
        return [
            *sample(filter(None, (augment.without_evidence(example, random) for example in examples)), count, random),
            *negatives.same_kind(examples, [row["kind"] for row in rows], count, random),
            *sample((side for example in examples for side in augment.single_sides(example, random)), count, random),
        ]

    def _replies(self, statements: int, circa: int, twitter: int, random: Random) -> list[Example]:
        return [
            *sample(public_sets.statement_replies(self._data), statements, random),
            *sample(public_sets.circa_replies(self._data), circa, random),
            *sample(public_sets.twitter_replies(self._data), twitter, random),
        ]
