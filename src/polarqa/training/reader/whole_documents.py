"""The judge's examples from whole labelled documents: the windows that answer, and those that only seem to."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from polarqa.documents.document import Document
from polarqa.documents.windows import Window
from polarqa.evaluation.datasets import Row
from polarqa.judging.inputs import window_passage
from polarqa.labels import STANCES
from polarqa.reading.shortlist import Shortlister
from polarqa.training.reader.examples import Example, distribution, mark_of


def document_windows(row: Row, shortlister: Shortlister, random: Random) -> Iterator[Example]:
    matches = shortlister.matches(row["question"], Document(row["text"], title=row["title"]), everything=True)
    examples = [_example(row, match.window) for match in matches]
    yield from (example for example in examples if example.marks)
    # The first match is the document's opening, whatever the question.
    silent = [example for example in examples[1:] if not example.marks][:3]
    yield from random.sample(silent, min(len(silent), 1 if row["evidence"] else 2))


def _example(row: Row, window: Window) -> Example:
    marks = tuple(
        mark_of(gold, place)
        for gold in row["evidence"]
        for place, sentence in enumerate(window.sentences)
        if sentence.span.start < gold["end"] and gold["start"] < sentence.span.end and not sentence.is_heading
    )
    example = Example(window_passage(row["question"], window, row["text"]), marks=marks)
    sides = {STANCES[mark.stance] for mark in marks}
    if not sides:
        verdict = (
            distribution(unknown=1)
            if row["verdict"] == "unknown"
            else distribution(unknown=0.9, **{row["verdict"]: 0.1})
        )
    elif row["verdict"] == "mixed" and len(sides) == 1:
        verdict = distribution(mixed=0.3, **{sides.pop(): 0.7})
    else:
        verdict = distribution(**{row["verdict"]: 1})
    return replace(example, verdict=verdict)
