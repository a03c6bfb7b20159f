"""The rewriter: a question and someone's reply in, a standalone statement out."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from polarqa.errors import PolarqaError
from polarqa.judging.judge import Floats, Judge
from polarqa.labels import CATEGORIES, EXTRACTORS, POLARITIES, STANCES, Extractor
from polarqa.results import Statement
from polarqa.rewriting.analysis import Analysis
from polarqa.rewriting.decoding import MAX_BEAMS
from polarqa.rewriting.explanation import explained
from polarqa.rewriting.polarity import ReplyCalibration, chosen, doubts, polarities
from polarqa.rewriting.request import Request
from polarqa.rewriting.source import Source
from polarqa.rewriting.writer import Writer, Written
from polarqa.runtime.model import Model

ROWS_AT_ONCE = 128


class Rewriter:
    """Turns a yes/no question and its answer into a statement. One rewriter can serve many threads."""

    def __init__(
        self,
        model: str | os.PathLike[str] | Model = "default",
        *,
        constraints: Extractor = "clauses",
        beams: int = 1,
        device: str = "cpu",
    ) -> None:
        """`constraints="paper"` steers by the paper's Algorithm 1 alone. One beam is greedy decoding."""
        if constraints not in EXTRACTORS:
            raise PolarqaError(f"There are no constraints '{constraints}'. Choose {' or '.join(EXTRACTORS)}.")
        if not 1 <= beams <= MAX_BEAMS:
            raise PolarqaError(f"The number of beams must be from 1 to {MAX_BEAMS}.")
        found = Model.find(model)
        self._extractor, self._beams = constraints, beams
        self._calibration = ReplyCalibration(**found.settings["rewriter"]["calibration"])
        self._judge = Judge(found, device, "classifier")
        self.writer = Writer(found, self._judge, device)

    def rewrite(
        self,
        question: str,
        answer: str,
        context: str = "",
        *,
        subject: str = "",
        include: str | Iterable[str] = (),
        prefix: bool = True,
    ) -> Statement:
        """`context` says what the question is about, such as a product's title.

        The statement calls that `subject`, and holds each phrase of `include`. `prefix=False` leaves off the
        leading "Yes," or "No,". Raises `QuestionError` or `ReplyError` for an empty, overlong or foreign field.
        """
        row = {"question": question, "answer": answer, "context": context, "subject": subject, "include": include}
        return self.rewrite_many([row], prefix=prefix)[0]

    def rewrite_many(
        self, rows: Iterable[Sequence[str] | Mapping[str, Any]], *, prefix: bool = True
    ) -> list[Statement]:
        """What `rewrite` gives for each, in order and in batches. All input is checked before any is rewritten.

        A row is `(question, answer)`, `(question, answer, context)`, or a mapping with `rewrite`'s names as keys.
        """
        requests = [Request.of(row) for row in rows]
        return list(self.statements(map(self.writer.source, requests), prefix))

    def statements(self, sources: Iterable[Source], prefix: bool) -> Iterator[Statement]:
        remaining = iter(sources)
        while analyses := self.writer.analyse(list(islice(remaining, ROWS_AT_ONCE))):
            found = polarities(analyses, self._judge, self._calibration)
            sided = {
                row: (analyses[row], side)
                for row in range(len(found))
                for side in STANCES
                if chosen(found[row]) == side
            }
            written = dict(
                zip(sided, self.writer.write(list(sided.values()), self._extractor, self._beams), strict=True)
            )
            yield from (_statement(analyses[row], found[row], written.get(row), prefix) for row in range(len(found)))


def _statement(analysis: Analysis, probabilities: Floats, written: Written | None, prefix: bool) -> Statement:
    polarity = chosen(probabilities)
    confidence = round(float(probabilities[POLARITIES.index(polarity)]), 4)
    if written is None:
        return Statement("", polarity, confidence, None, [], [])
    problems = doubts(probabilities) + written.problems
    body = written.draft.source.stand_ins.restored(written.draft.body)
    # "iPhone" keeps its small letter.
    text = written.text if prefix else body[:1].upper() + body[1:] if body.partition(" ")[0].islower() else body
    # An alternative takes the place of something denied.
    shapes = analysis.category if polarity == "no" else analysis.category[: CATEGORIES.index("alternative")]
    constraints = explained(written, dropped=len(written.text) - len(text))
    return Statement(text, polarity, confidence, CATEGORIES[int(shapes.argmax())], constraints, problems)
