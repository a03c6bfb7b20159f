"""Makes short labelled passages look like the windows that long documents yield."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from polarqa.labels import MIXED, STANCES
from polarqa.training.reader.examples import Example, distribution


def as_window(example: Example, unrelated: list[Example], random: Random) -> Example:
    """The example cut shorter, or set among unrelated sentences, or under another heading."""
    kept: list[int | str] = list(range(len(example.passage.sentences)))
    if example.marks is not None and len(kept) > 3 and random.random() < 0.75:
        kept = list(_around(example, [mark.sentence for mark in example.marks], random))
    if random.random() < 0.08:
        kept = [*_stray(unrelated, random), *kept, *_stray(unrelated, random)]
    heading, roll = example.passage.heading, random.random()
    if roll < 0.08 and heading:
        kept.insert(0, heading)
    if roll < 0.25:
        heading = random.choice(unrelated).passage.heading if roll > 0.22 else ""
    return replace(example, passage=replace(example.passage, heading=heading)).with_sentences(kept)


def without_evidence(example: Example, random: Random) -> Example | None:
    """The rest of a passage, which is on the question's topic but seldom answers it."""
    marked = {mark.sentence for mark in example.marks or ()}
    rest = [place for place in range(len(example.passage.sentences)) if place not in marked]
    if not marked or len(rest) < 2 or example.verdict is None:
        return None
    start = random.randrange(max(len(rest) - 3, 1))
    verdict = tuple(0.08 * old + new for old, new in zip(example.verdict, distribution(unknown=0.92), strict=True))
    return replace(example.with_sentences(rest[start : start + 4]), verdict=verdict, lean=None, weight=0.7)


def single_sides(example: Example, random: Random) -> Iterator[Example]:
    """A rule without its exception, and the exception without its rule, as when pages lie between them."""
    if example.verdict is None or example.verdict[MIXED] < 1 or not example.marks:
        return
    sides = [{mark.sentence for mark in example.marks if mark.stance == stance} for stance in range(2)]
    if sides[0] & sides[1]:
        return
    for stance, own, other in zip(STANCES, sides, reversed(sides), strict=True):
        kept = [place for place in _around(example, list(own), random) if place not in other]
        verdict = distribution(**{stance: 0.7, "mixed": 0.3})
        yield replace(example.with_sentences(kept), verdict=verdict, lean=None, weight=0.7)


def evidence_alone(example: Example) -> Example:
    """Only the deciding sentences, as the reader sets them side by side when distant windows disagree."""
    return example.with_sentences(sorted({mark.sentence for mark in example.marks or ()}))


def mismatched(asked: Example, other: Example, certainty: float = 1.0) -> Example:
    """One example's question put to another's passage."""
    doubt = (1 - certainty) / 2
    return Example(
        replace(other.passage, question=asked.passage.question),
        distribution(unknown=certainty, yes=doubt, no=doubt),
        marks=(),
        weight=certainty**4,
    )


def _around(example: Example, needed: list[int], random: Random) -> list[int]:
    """The needed sentences, each with the one before it, and some others."""
    count = len(example.passage.sentences)
    needed = needed or [random.randrange(count)]
    kept = {place - back for place in needed for back in (0, 1) if place >= back}
    if random.random() < 0.5:
        kept.update(random.sample(range(count), min(2, count)))
    else:
        kept.update(range(max(min(kept) - random.randint(0, 1), 0), min(max(kept) + random.randint(1, 3), count)))
    return sorted(kept)


def _stray(unrelated: list[Example], random: Random) -> list[str]:
    return list(random.choice(unrelated).passage.sentences[: random.randint(0, 2)])
