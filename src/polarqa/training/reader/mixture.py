"""What the judge is trained on, round by round."""

from random import Random

from polarqa.evaluation.datasets import Row
from polarqa.reading.shortlist import Shortlister
from polarqa.training.reader import augment, negatives, public_sets
from polarqa.training.reader.examples import Example, from_boolq_row, from_evidence_row
from polarqa.training.reader.whole_documents import document_windows
from polarqa.training.replies import circa_replies, labelled_replies, twitter_replies
from polarqa.training.setup import sample
from polarqa.training.sources import Sources

_SHORT_PASSAGE_CHARACTERS = 750


class Mixture:
    def __init__(self, sources: Sources, shortlister: Shortlister) -> None:
        self._sources, self._data, self._shortlister = sources, sources.data, shortlister
        self._labelled, self._everyday = sources.labelled.training, sources.everyday.training
        known = {row["id"] for row in self._labelled}
        plain = [row for row in sources.boolq.training if row["id"] not in known]
        # A long passage teaches little more than a short one, at twice the cost.
        self._short_boolq = [from_boolq_row(row) for row in plain if len(row["text"]) <= _SHORT_PASSAGE_CHARACTERS]
        self._long_boolq = [from_boolq_row(row) for row in plain if len(row["text"]) > _SHORT_PASSAGE_CHARACTERS]

    def broad(self, random: Random) -> list[Example]:
        """The first round: every task, from the public and shared sets."""
        passages = [
            *sample(self._short_boolq, 4200, random),
            *map(from_evidence_row, self._labelled + self._everyday),
            *sample(public_sets.wikipedia_claims(self._data, random), 600, random),
            *sample(public_sets.science_claims(self._data, random), 150, random),
            *sample(public_sets.research_questions(self._data), 250, random),
            *negatives.lookalikes(self._short_boolq, 400, random),
            *self._hard_cases(self._everyday, 200, random),
            *self._article_windows(250, random),
        ]
        return self._as_windows(passages, random) + self._replies(2400, 2000, 500, random)

    def close(self, random: Random) -> list[Example]:
        """The second round: nearer to real use, with contracts, manuals, whole documents and more exceptions."""
        written = self._sources.passages.training
        mixed = [from_evidence_row(row) for row in self._everyday + written if row["verdict"] == "mixed"]
        passages = [
            *sample(self._short_boolq, 2900, random),
            *sample(self._long_boolq, 550, random),
            *map(from_evidence_row, sample(self._labelled, 1200, random) + sample(self._everyday, 1000, random)),
            *map(from_evidence_row, written + sample(written, 500, random)),
            *mixed,
            *map(augment.evidence_alone, mixed),
            *negatives.lookalikes(self._short_boolq, 400, random),
            *self._hard_cases(self._everyday + written, 120, random),
            *self._article_windows(220, random),
        ]
        documents = self._sources.documents.training
        windows = [example for row in documents for example in document_windows(row, self._shortlister, random)]
        return self._as_windows(passages, random) + windows + self._replies(1200, 400, 100, random)

    def _as_windows(self, examples: list[Example], random: Random) -> list[Example]:
        return [augment.as_window(example, examples, random) for example in examples]

    def _article_windows(self, count: int, random: Random) -> list[Example]:
        rows = sample((row for row in self._sources.boolq.training if row["article"]), count, random)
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
        """Circa's and Twitter's labels follow other guidelines than ours, and count for less."""
        others = sample(circa_replies(self._data), circa, random) + sample(twitter_replies(self._data), twitter, random)
        own = sample(labelled_replies(self._data).training, statements, random)
        return [*map(public_sets.reply, own), *(public_sets.reply(row, 0.4) for row in others)]
