"""What the ranker learns from: a question's shortlist, with the windows that hold evidence marked."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from random import Random

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from polarqa.documents.document import Document
from polarqa.documents.windows import Window
from polarqa.evaluation.datasets import Row
from polarqa.networks.reading import RankerNetwork
from polarqa.reading.shortlist import Match, Shortlister
from polarqa.training.reader.negatives import coverage, words
from polarqa.training.setup import sample
from polarqa.training.sources import Sources


@dataclass(frozen=True)
class Group:
    answering: list[Match]
    others: list[Match]

    @property
    def size(self) -> int:
        return sum(len(match.tokens) for match in self.answering + self.others)


class RankingMixture:
    def __init__(self, sources: Sources, shortlister: Shortlister) -> None:
        self._sources, self._shortlister = sources, shortlister

    def draw(self, random: Random) -> list[Group]:
        short = self._sources.everyday.training + self._sources.passages.training
        mixed = [row for row in short if row["verdict"] == "mixed"]
        plain = sample((row for row in short if row["verdict"] in ("yes", "no")), 1000, random)
        documents = [row for row in self._sources.documents.training if row["evidence"]]
        articles = sample((row for row in self._sources.boolq.training if row["article"]), 1500, random)
        groups = [
            *(self._of_article(row, random) for row in articles),
            *(self._of_evidence(row, 4, random) for row in documents * 2),
            *(self._of_evidence(row, 3, random) for row in _scattered(mixed + plain, short, random)),
        ]
        return [group for group in groups if group.answering and group.others]

    def _of_article(self, row: Row, random: Random) -> Group:
        article, passage = self._sources.data.articles[row["article"]], words(row["text"])
        answers = lambda window: coverage(passage, window.texts(article)) > 0.5  # noqa: E731
        return self._group({**row, "text": article}, answers, 3, random)

    def _of_evidence(self, row: Row, others: int, random: Random) -> Group:
        def answers(window: Window) -> bool:
            spans = (sentence.span for sentence in window.sentences)
            return any(start < gold["end"] and gold["start"] < end for start, end in spans for gold in row["evidence"])

        return self._group(row, answers, others, random)

    def _group(self, row: Row, answers: Callable[[Window], bool], others: int, random: Random) -> Group:
        document = Document(row["text"], title=row["title"])
        matches = self._shortlister.matches(row["question"], document)
        rest = [match for match in matches if not answers(match.window)]
        # The better a window matches, the likelier it is to be drawn.
        drawn = sorted(range(len(rest)), key=lambda place: (place + 2) * random.random())[:others]
        return Group([match for match in matches if answers(match.window)][:3], [rest[place] for place in drawn])


def _scattered(rows: list[Row], pool: list[Row], random: Random) -> Iterator[Row]:
    """Each text cut into paragraphs, among documents of other kinds that share the question's words."""
    fillers = {row["text"]: (row["kind"], words(row["text"])) for row in pool}
    for row in rows:
        asked = words(row["question"])
        unrelated = (text for text, (kind, _) in fillers.items() if kind != row["kind"])
        alike = sorted(unrelated, key=lambda text: -len(asked & fillers[text][1]))[:8]
        cuts = {0, len(row["text"]), max(span["start"] for span in row["evidence"])}
        cuts.update(start for start, _ in row["sentences"] if random.random() < 0.3)
        text, evidence = random.choice(alike[4:]) if random.random() < 0.7 else "", []
        for number, (start, end) in enumerate(pairwise(sorted(cuts))):
            shift = len(text) + 2 - start
            inside = (span for span in row["evidence"] if start <= span["start"] < end)
            evidence += [{"start": span["start"] + shift, "end": span["end"] + shift} for span in inside]
            text += f"\n\n{row['text'][start:end]}\n\n{alike[number % 4]}"
        yield {**row, "text": text, "evidence": evidence}


def ranker_loss(network: RankerNetwork, batch: list[Group]) -> Tensor:
    """Each answering window must beat the others, so an exception need not beat its rule. Summed over the batch."""
    device = network.relevance.weight.device
    loss = torch.zeros((), device=device)
    for group in batch:
        matches = group.answering + group.others
        tokens = pad_sequence([torch.tensor(match.tokens) for match in matches], batch_first=True).to(device)
        segments = pad_sequence([torch.tensor(match.segments) for match in matches], batch_first=True).to(device)
        answering, others = network(tokens, segments, tokens == 0).split([len(group.answering), len(group.others)])
        loss = loss + functional.softplus(others.logsumexp(0) - answering).sum() / len(answering) ** 0.5
        # Keeps the logits comparable between questions.
        loss = loss + 0.2 * (functional.softplus(-answering).mean() + functional.softplus(others).mean())
    return loss
