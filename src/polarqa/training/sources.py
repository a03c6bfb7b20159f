"""The labelled rows, each set split by document into rows to train on and rows to tune on."""

from pathlib import Path
from typing import NamedTuple

from polarqa.evaluation.datasets import DataFolder, Row, read_rows, split_held_out

OWN_DATA = Path(__file__).parent / "data"


class Split(NamedTuple):
    training: list[Row]
    tuning: list[Row]


class Sources:
    def __init__(self, data: DataFolder) -> None:
        self.data = data
        self.boolq = Split(*split_held_out(data.rows("evidence/boolq.train")))
        self.labelled = Split(*split_held_out(data.rows("evidence/labelled.train")))
        self.everyday = Split(*split_held_out(data.rows("evidence/everyday.train")))
        self.passages = Split(*split_held_out(read_rows(OWN_DATA / "passages.jsonl.gz")))
        # There are few whole documents, and tuning needs several.
        self.documents = Split(*split_held_out(read_rows(OWN_DATA / "documents.jsonl.gz"), one_in=3))
