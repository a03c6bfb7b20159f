"""Hard negatives and whole-article windows for BoolQ's questions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from polarqa.documents.windows import split_windows
from polarqa.evaluation.datasets import Row
from polarqa.judging.inputs import Passage
from polarqa.training.reader.augment import mismatched
from polarqa.training.reader.examples import Example, distribution, from_boolq_row


def words(text: str) -> set[str]:
    return set(re.findall(r"\w{3,}", text.lower()))


def coverage(passage: set[str], sentences: Sequence[str]) -> float:
    """The share of a passage's words that the sentences hold."""
    return len(passage & words(" ".join(sentences))) / max(len(passage), 1)


def lookalikes(examples: list[Example], count: int, random: Random) -> Iterator[Example]:
    """Questions put to a passage on another subject that shares many of their words."""
    holders = defaultdict(list)
    for place, example in enumerate(examples):
        for word in words(" ".join(example.passage.sentences)):
            holders[word].append(place)
    for asked in random.sample(examples, min(count, len(examples))):
        shared = Counter(place for word in sorted(words(asked.passage.question)) for place in holders[word])
        subject = words(asked.passage.heading)
        others = [examples[place] for place, _ in shared.most_common(12)]
        others = [other for other in others if not subject & words(other.passage.heading)]
        if others:
            yield mismatched(asked, random.choice(others[:3]), certainty=0.98)


def same_kind(examples: list[Example], kinds: list[str], count: int, random: Random) -> Iterator[Example]:
    """Questions put to another document of their kind, as a contract's other clauses are."""
    by_kind = defaultdict(list)
    for example, kind in zip(examples, kinds, strict=True):
        by_kind[kind].append(example)
    for place in random.sample(range(len(examples)), min(count, len(examples))):
        asked, other = examples[place], random.choice(by_kind[kinds[place]])
        if other.passage.sentences[0] != asked.passage.sentences[0]:
            yield mismatched(asked, other, certainty=0.95)


def article_windows(row: Row, article: str, random: Random) -> Iterator[Example]:
    """The article's window that matches BoolQ's passage, and another that shares the question's words."""
    passage, question = words(row["text"]), words(row["question"]) - words(row["title"])
    others = []
    for window in split_windows(article, row["title"]):
        candidate = Passage(row["question"], window.heading, window.texts(article))
        covered = coverage(passage, candidate.sentences)
        if covered > 0.85:
            yield replace(from_boolq_row(row), passage=candidate)
        elif covered < 0.4:
            others.append((len(words(" ".join(candidate.sentences)) & question) + random.random(), candidate))
    if others:
        # It sometimes answers too, and then agrees with the passage.
        verdict = distribution(**{"unknown": 0.8, row["verdict"]: 0.2})
        yield Example(max(others, key=lambda other: other[0])[1], verdict, weight=0.4)
