"""The reader: select windows, judge them, and combine the judgements."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import overload

from polarqa.documents.document import Document
from polarqa.documents.files import Collection, Sources, collect
from polarqa.judging.inputs import window_passage
from polarqa.judging.judge import Judge, Judgement
from polarqa.judging.questions import check_question
from polarqa.labels import VERDICTS
from polarqa.reading.agreement import overall
from polarqa.reading.evidence import choose_evidence
from polarqa.reading.second_look import side_by_side
from polarqa.reading.selection import ALWAYS_JUDGED, Candidate, Selector, follow_ups
from polarqa.reading.verdicts import Calibration, combine, in_dispute
from polarqa.results import Answer, DocumentAnswer
from polarqa.runtime.model import Model

Progress = Callable[[float], None]

_WINDOWS_A_REPORT = 16
_SETTLED_ABOVE = 0.75


class Reader:
    """Answers yes/no questions from documents. One reader can serve many threads."""

    def __init__(self, model: str | os.PathLike[str] = "default") -> None:
        """`model` is a shipped model's name or a trained model's folder. The first use downloads its base weights."""
        found = Model.find(model)
        self._calibration = Calibration(**found.settings["calibration"])
        self._judge = Judge(found)
        self._selector = Selector(found)
        self.concurrency = self._judge.streams + 1
        """How many questions at once keep every core busy."""

    def ask(
        self,
        question: str,
        documents: Sources | Collection,
        *,
        thorough: bool = False,
        progress: Progress | None = None,
    ) -> Answer:
        """Answers from one document or several: a `str` is always text, and a `Path` is a file or a folder.

        `thorough` judges every passage, not only the likeliest few. `progress` is called with each further amount
        read, counted in documents. Raises `QuestionError` or `DocumentError` for input that cannot be answered.
        """
        check_question(question)
        return self._answer(question, collect(documents), thorough, progress)

    @overload
    def ask_many(self, questions: Iterable[tuple[str, Sources]], *, thorough: bool = False) -> list[Answer]: ...
    @overload
    def ask_many(self, questions: Iterable[str], documents: Sources, *, thorough: bool = False) -> list[Answer]: ...
    def ask_many(
        self,
        questions: Iterable[str | tuple[str, Sources]],
        documents: Sources | None = None,
        *,
        thorough: bool = False,
    ) -> list[Answer]:
        """What `ask` gives for each, in order, using every core.

        Takes `(question, documents)` pairs, or questions and the documents that all of them are about.
        All input is checked before any of it is read.
        """
        shared = None if documents is None else collect(documents)
        tasks = []
        for item in [questions] if isinstance(questions, str) else questions:
            if isinstance(item, str) and shared:
                tasks.append((item, shared))
            elif not isinstance(item, str) and not shared:
                tasks.append((item[0], collect(item[1])))
            else:
                raise TypeError("ask_many takes (question, documents) pairs, or questions and then documents.")
            check_question(tasks[-1][0])
        with ThreadPoolExecutor(self.concurrency) as threads:
            return list(threads.map(lambda task: self._answer(task[0], task[1], thorough, None), tasks))

    def _answer(self, question: str, collection: Collection, thorough: bool, progress: Progress | None) -> Answer:
        def read(document: Document) -> DocumentAnswer:
            return self._read(question, document, thorough, progress or (lambda _: None))

        if len(collection.documents) == 1:  # On the caller's thread, where Ctrl-C can stop a thorough reading.
            return overall([read(collection.documents[0])], collection.problems)
        with ThreadPoolExecutor(self.concurrency) as threads:
            return overall(list(threads.map(read, collection.documents)), collection.problems)

    def _read(self, question: str, document: Document, thorough: bool, progress: Progress) -> DocumentAnswer:
        judged = judge_windows(question, document, self._selector, self._judge, thorough, progress)
        readings = self._calibration.readings(judged)
        disputing = in_dispute(readings)
        second_look = self._judge.judge([side_by_side(question, document.text, disputing)])[0] if disputing else None
        probabilities = combine(readings, second_look, self._calibration)
        verdict = VERDICTS[int(probabilities.argmax())]
        by_verdict = {name: round(float(share), 4) for name, share in zip(VERDICTS, probabilities, strict=True)}
        evidence = choose_evidence(document, readings, probabilities)
        return DocumentAnswer(document.name, verdict, by_verdict[verdict], by_verdict, evidence)


def judge_windows(
    question: str, document: Document, selector: Selector, judge: Judge, thorough: bool, progress: Progress
) -> list[tuple[Candidate, Judgement]]:
    def judged(candidates: list[Candidate]) -> list[tuple[Candidate, Judgement]]:
        passages = [window_passage(question, item.window, document.text) for item in candidates]
        return list(zip(candidates, judge.judge(passages), strict=True))

    ranked = selector.rank(question, document, everything=thorough)
    if thorough:
        pairs = []
        for start in range(0, len(ranked), _WINDOWS_A_REPORT):
            pairs += judged(ranked[start : start + _WINDOWS_A_REPORT])
            progress((len(pairs) - start) / len(ranked))
        return pairs
    pairs = judged(ranked[:ALWAYS_JUDGED])
    is_settled = any(reading.say > _SETTLED_ABOVE for reading in Calibration().readings(pairs))
    pairs += judged(follow_ups(ranked[ALWAYS_JUDGED:], document.text, is_settled))
    progress(1)
    return pairs
