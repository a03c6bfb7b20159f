"""Requests with their labels."""

from dataclasses import dataclass
from itertools import groupby
from random import Random

from polarqa.evaluation.datasets import Row
from polarqa.rewriting.request import Request
from polarqa.rewriting.words import WORD, stem


@dataclass(frozen=True)
class Pair:
    request: Request
    statement: str = ""
    polarity: str | None = None
    category: str | None = None


def from_reply(row: Row) -> Pair:
    request = Request(row["question"], row["answer"], row["context"])
    return Pair(request, row["statement"], row["polarity"], row["category"])


def from_evidence(row: Row, random: Random) -> Pair:
    """Some get a sentence that is not evidence too, as the reader's choices sometimes do."""
    spans = {(span["start"], span["end"]) for span in row["evidence"]}
    if random.random() < 0.25:
        start, end = random.choice(row["sentences"])
        spans.add((start, end))
    evidence = " ".join(row["text"][start:end] for start, end in sorted(spans))
    polarity = None if row["verdict"] == "mixed" else row["verdict"]
    return Pair(Request(row["question"], evidence, row["title"], is_evidence=True), row["statement"], polarity)


def short_name(context: str, statement: str) -> str:
    """What the statement calls its subject: its longest run of the context's words. Empty if it has none."""
    held = set(WORD.findall(context.lower())) - {",", "."}
    runs = groupby(WORD.finditer(statement), lambda word: word[0].lower() in held)
    names = [[word for word in run if stem(word[0])] for is_held, run in runs if is_held]
    longest = max(names, key=lambda name: len(name), default=None)
    return statement[longest[0].start() : longest[-1].end()] if longest else ""
