"""polarqa's reader and rewriter, as the measures see them."""

from concurrent.futures import ThreadPoolExecutor

from polarqa.documents.document import Document
from polarqa.errors import DocumentError, QuestionError
from polarqa.evaluation.datasets import Row
from polarqa.evaluation.measures import System
from polarqa.evaluation.metrics import REFUSAL, Prediction
from polarqa.evaluation.statements import Rewrite, RewritingSystem
from polarqa.reading.reader import Reader
from polarqa.rewriting.rewriter import Rewriter


def reader_system(reader: Reader, thorough: bool = False) -> System:
    def predict(row: Row) -> Prediction:
        try:
            answer = reader.ask(
                row["question"], Document(row["text"], title=row["title"]), thorough=thorough, statement=False
            )
        except (QuestionError, DocumentError):
            return REFUSAL
        first = next(((span.start, span.end) for span in answer.evidence), None)
        return Prediction(answer.verdict, answer.probabilities, first)

    def predict_all(rows: list[Row]) -> list[Prediction]:
        with ThreadPoolExecutor(reader.concurrency) as threads:
            return list(threads.map(predict, rows))

    return predict_all


def rewriter_system(rewriter: Rewriter) -> RewritingSystem:
    def predict_all(rows: list[Row]) -> list[Rewrite]:
        triples = [(row["question"], row["answer"], row["context"]) for row in rows]
        return [Rewrite(said.statement, said.polarity, not said.problems) for said in rewriter.rewrite_many(triples)]

    return predict_all
