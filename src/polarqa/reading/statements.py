"""An answer as a standalone statement, written from its verdict and evidence."""

from collections.abc import Sequence
from dataclasses import replace

from polarqa.documents.document import Document
from polarqa.errors import ReplyError
from polarqa.labels import OPENINGS, STANCES
from polarqa.results import Answer, DocumentAnswer, Evidence
from polarqa.rewriting.request import MAX_CONTEXT_CHARACTERS, Request
from polarqa.rewriting.writer import Writer


def with_statement(answer: Answer, question: str, documents: Sequence[Document], writer: Writer) -> Answer:
    """One document speaks for each side: sentences of unrelated documents must not be run together."""
    if answer.verdict == "unknown":
        return answer
    by_confidence = sorted(zip(answer.documents, documents, strict=True), key=lambda pair: pair[0].confidence)
    surest = {said.verdict: (said, document) for said, document in by_confidence}
    sides = STANCES if surest.keys() >= set(STANCES) else (answer.verdict,)
    try:
        sources = [writer.source(_request(question, *surest[side])) for side in sides]
    except ReplyError as error:
        return replace(answer, problems=[*answer.problems, f"No statement. {error}"])
    written = writer.write(list(zip(writer.analyse(sources), sides, strict=True)))
    if problems := [f"No statement passed its checks. {problem}" for item in written for problem in item.problems]:
        return replace(answer, problems=answer.problems + problems)
    if len(written) == 1:
        return replace(answer, statement=written[0].text)
    parts = (
        f"According to {surest[side][1].name},{item.text.removeprefix(OPENINGS[side])}"
        for side, item in zip(sides, written, strict=True)
    )
    return replace(answer, statement=f"{OPENINGS['mixed']}. {' '.join(parts)}")


def _request(question: str, said: DocumentAnswer, document: Document) -> Request:
    spans = {span.start: span for span in said.evidence if said.verdict in (span.stance, "mixed")}
    text = " ".join(_quoted(spans[start]) for start in sorted(spans))
    return Request(question, text, document.title[:MAX_CONTEXT_CHARACTERS], is_evidence=True)


def _quoted(span: Evidence) -> str:
    return f"{span.lead_in} {span.text}" if span.lead_in else span.text
