"""The reader: select windows, judge them, and combine the judgements."""

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, overload

from polarqa.documents.document import Document
from polarqa.documents.files import Collection, Sources, collect
from polarqa.judging.judge import Judge
from polarqa.judging.questions import check_question
from polarqa.labels import VERDICTS
from polarqa.reading.agreement import overall
from polarqa.reading.evidence import choose_evidence
from polarqa.reading.second_look import side_by_side
from polarqa.reading.selection import Selector
from polarqa.reading.statements import with_statement
from polarqa.reading.verdicts import Calibration, combine, in_dispute
from polarqa.reading.windows_judged import Progress, judge_windows
from polarqa.results import Answer, DocumentAnswer
from polarqa.rewriting.writer import Writer
from polarqa.runtime.loading import Lazy
from polarqa.runtime.model import Model


class Reader:
    """Answers yes/no questions from documents. One reader can serve many threads."""

    def __init__(self, model: str | os.PathLike[str] | Model = "default", *, device: str = "cpu") -> None:
        """`model` is a shipped model's name or a trained model's folder. The first use downloads its base weights."""
        found = Model.find(model)
        self._calibration = Calibration(**found.settings["reader"]["calibration"])
        self._judge = Judge(found, device)
        self._selector = Selector(found, device)
        self._writer = Lazy(lambda: Writer(found, self._judge, device))
        self.concurrency = self._judge.streams + 1
        """How many questions at once keep every core busy."""

    def ask(
        self,
        question: str,
        documents: Sources | Collection,
        *,
        thorough: bool = False,
        statement: bool = True,
        progress: Progress | None = None,
    ) -> Answer:
        """Answers from one document or several: a `str` is always text, and a `Path` is a file or a folder.

        `thorough` judges every passage, not only the likeliest few. `statement=False` skips the statement, and
        the rewriter is then never loaded. `progress` is called with each further amount read, counted in documents.
        Raises `QuestionError` or `DocumentError` for input that cannot be answered.
        """
        check_question(question)
        return self._answer(question, collect(documents), thorough, statement, progress)

    @overload
    def ask_many(
        self,
        questions: Iterable[tuple[str, Sources] | Mapping[str, Any]],
        *,
        thorough: bool = False,
        statement: bool = True,
    ) -> list[Answer]: ...
    @overload
    def ask_many(
        self, questions: Iterable[str], documents: Sources, *, thorough: bool = False, statement: bool = True
    ) -> list[Answer]: ...
    def ask_many(
        self,
        questions: Iterable[str | tuple[str, Sources] | Mapping[str, Any]],
        documents: Sources | None = None,
        *,
        thorough: bool = False,
        statement: bool = True,
    ) -> list[Answer]:
        """What `ask` gives for each, in order, using every core.

        Takes `(question, documents)` pairs, mappings with `question`, `text` and optional `title`, or questions
        and the documents that all of them are about. All input is checked before any of it is read.
        """
        shared = None if documents is None else collect(documents)
        tasks = []
        for item in [questions] if isinstance(questions, str) else questions:
            if isinstance(item, Mapping) and not shared:
                title = item.get("title")
                tasks.append(
                    (item["question"], collect(Document(item["text"], title=title if isinstance(title, str) else "")))
                )
            elif isinstance(item, str) and shared:
                tasks.append((item, shared))
            elif not isinstance(item, str | Mapping) and not shared:
                tasks.append((item[0], collect(item[1])))
            else:
                raise TypeError("ask_many takes (question, documents) pairs, or questions and then documents.")
            check_question(tasks[-1][0])
        with ThreadPoolExecutor(self.concurrency) as threads:
            return list(threads.map(lambda task: self._answer(task[0], task[1], thorough, statement, None), tasks))

    def _answer(
        self, question: str, collection: Collection, thorough: bool, statement: bool, progress: Progress | None
    ) -> Answer:
        # Loaded before any reading starts: compiling graphs while other threads ran theirs has hung the engine.
        writer = self._writer.get() if statement else None

        def read(document: Document) -> DocumentAnswer:
            return self._read(question, document, thorough, progress or (lambda _: None))

        if len(collection.documents) == 1:  # On the caller's thread, where Ctrl-C can stop a thorough reading.
            answers = [read(collection.documents[0])]
        else:
            with ThreadPoolExecutor(self.concurrency) as threads:
                answers = list(threads.map(read, collection.documents))
        answer = overall(answers, collection.problems)
        return with_statement(answer, question, collection.documents, writer) if writer else answer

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
