"""Labelled passages set within other text, to test reading at length."""

from collections.abc import Iterator
from random import Random

from polarqa.evaluation.datasets import Row

PAGE_CHARACTERS = 3000


def sides_apart(rows: list[Row], articles: list[str], pages: int = 20) -> Iterator[Row]:
    """The mixed rows whose sides are different sentences, cut between the sides, with `pages` of other text between.

    The other text is the set's documents of other kinds, which are the likeliest to mislead, and then articles.
    """
    for row in rows:
        sides = [[span["start"] for span in row["evidence"] if span["stance"] == stance] for stance in ("yes", "no")]
        if row["verdict"] != "mixed" or set(sides[0]) & set(sides[1]):
            continue
        random, cut = Random(row["id"]), max(side[0] for side in sides)
        others = list(dict.fromkeys(other["text"] for other in rows if other["kind"] != row["kind"]))
        filler = random.sample(others, min(len(others), pages))
        filler += _paragraphs(articles, pages * PAGE_CHARACTERS - sum(map(len, filler)), random)
        random.shuffle(filler)
        text = "\n\n".join([row["text"][:cut].strip(), *filler, row["text"][cut:]])
        yield {**row, "text": text, "evidence": []}


def among_unrelated(row: Row, articles: list[str]) -> Row:
    """The row with a page of paragraphs from other articles before its text, and another after."""
    random = Random(row["id"])
    before, after = (_paragraphs(articles, PAGE_CHARACTERS, random) for _ in range(2))
    return {**row, "text": "\n\n".join([*before, row["text"], *after]), "evidence": []}


def _paragraphs(articles: list[str], characters: int, random: Random) -> list[str]:
    paragraphs = []
    while characters > 0:
        paragraph = random.choice(random.choice(articles).split("\n"))
        if len(paragraph) > 100:
            paragraphs.append(paragraph)
            characters -= len(paragraph)
    return paragraphs
