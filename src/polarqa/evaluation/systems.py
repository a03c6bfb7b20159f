"""polarqa's reader and judge, as the measures see them."""

from concurrent.futures import ThreadPoolExecutor
from statistics import fmean

from polarqa.documents.document import Document
from polarqa.errors import DocumentError, QuestionError
from polarqa.evaluation.datasets import Row
from polarqa.evaluation.measures import Score, System
from polarqa.evaluation.metrics import REFUSAL, Prediction, interval
from polarqa.judging.inputs import reply_passage
from polarqa.judging.judge import Judge
from polarqa.labels import POLARITIES, STANCES
from polarqa.reading.reader import Reader


def reader_system(reader: Reader, thorough: bool = False) -> System:
    def predict(row: Row) -> Prediction:
        try:
            answer = reader.ask(row["question"], Document(row["text"], title=row["title"]), thorough=thorough)
        except (QuestionError, DocumentError):
            return REFUSAL
        first = next(((span.start, span.end) for span in answer.evidence), None)
        return Prediction(answer.verdict, answer.probabilities, first)

    def predict_all(rows: list[Row]) -> list[Prediction]:
        with ThreadPoolExecutor(reader.concurrency) as threads:
            return list(threads.map(predict, rows))

    return predict_all


def reply_polarity(judge: Judge, rows: list[Row]) -> Score:
    """How often the judge's likeliest of four polarities is right, on replies that mean yes or no."""
    rows = [row for row in rows if row["polarity"] in STANCES]
    judgements = judge.judge([reply_passage(row["question"], row["answer"], row["context"]) for row in rows])
    said = (POLARITIES[int(judgement.polarity.argmax())] for judgement in judgements)
    hits = [100.0 * (polarity == row["polarity"]) for polarity, row in zip(said, rows, strict=True)]
    return Score("replies", "yes and no replies, % polarity right", fmean(hits), *interval(hits, fmean), len(rows))
