"""Questions with someone's answer and its labels, which both the judge and the rewriter learn from."""

import ast
import hashlib
from collections.abc import Iterator

from polarqa.evaluation.datasets import DataFolder, Row, is_held_out, read_rows
from polarqa.labels import Polarity
from polarqa.training.sources import OWN_DATA, Split

_CIRCA: dict[str, Polarity] = {
    "Yes": "yes",
    "Yes, subject to some conditions": "yes",
    "No": "no",
    "In the middle, neither yes nor no": "unknown",
    "Other": "unknown",
}
_TWITTER: dict[str, Polarity] = {"y": "yes", "py": "yes", "n": "no", "pn": "no", "uk": "unknown"}


def labelled_replies(data: DataFolder) -> Split:
    """Rows with statements, split by product."""
    labels = {row["key"]: row for row in read_rows(OWN_DATA / "reply_labels.jsonl.gz")}
    public = [{**row, **label} for row in _product_replies(data) if (label := labels.pop(label_key(row), None))]
    rows = data.rows("statements/train") + public + read_rows(OWN_DATA / "replies.jsonl.gz")
    held_out = [is_held_out(row["context"] or row["question"]) for row in rows]
    return Split(*([row for row, held in zip(rows, held_out, strict=True) if held is side] for side in (False, True)))


def label_key(row: Row) -> str:
    """Our labels name a public row by a hash, so that the project holds none of its text."""
    return hashlib.sha256("\n".join(row[field] for field in ("context", "question", "answer")).encode()).hexdigest()[
        :12
    ]


def circa_replies(data: DataFolder) -> list[Row]:
    rows = data.rows("public/circa/tune") + data.rows("public/circa/test")
    return [
        {**_reply("circa", "", row["question-X"], row["answer-Y"]), "polarity": polarity}
        for row in rows
        if (polarity := _CIRCA.get(row["goldstandard2"]))
    ]


def twitter_replies(data: DataFolder) -> list[Row]:
    return [
        {**_reply("twitter_yn", "", row["Main_tweet"], row["Reply_tweet"]), "polarity": _TWITTER[row["gold_adj"]]}
        for row in data.rows("public/twitter_yn/train")
        if row["Reply_tweet"].strip()
    ]


def _product_replies(data: DataFolder) -> Iterator[Row]:
    for row in data.rows("public/epqa/dev"):
        if row["source"] == "cqa":  # An answer to another question, which follows it.
            answer, _, question = row["candidate"].rpartition(" Question: ")
            yield _reply("epqa", row["title"], question, answer)
        else:
            yield _reply("epqa_review", row["title"], row["question"], row["candidate"])
    for row in data.rows("public/amazon_pqa/headsets"):
        answers = ast.literal_eval(row["answers"]) if isinstance(row["answers"], str) else row["answers"]
        yield from (_reply("amazon_pqa", row["item_name"], row["question_text"], one["answer_text"]) for one in answers)


def _reply(source: str, context: str, question: str, answer: str) -> Row:
    return {"source": source, "context": context, "question": question.strip(), "answer": answer.strip()}
