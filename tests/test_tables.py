import csv
import gzip
import json
from datetime import datetime
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from echo_job import EchoJob
from pyarrow import parquet

from polarqa import PolarqaError

ROWS = [
    {"id": "007", "question": 'Is it 6", or so; café?', "answer": "Yes,\nit is", "Statement": "old"},
    {"id": "1e5", "question": "Does it fit?", "answer": "No", "Statement": "older"},
]
SAID = ['Yes,\nit is | Is it 6", or so; café? | ', "No | Does it fit? | "]
WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "csv.gz": lambda frame, path: frame.to_csv(path, index=False, sep=";", encoding="cp1252"),
    "TSV": lambda frame, path: frame.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False, startrow=2),
    "json": lambda frame, path: frame.to_json(path, orient="records", indent=2),
    "jsonl.gz": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "parquet": lambda frame, path: frame.to_parquet(path),
}
READERS = {
    "csv": lambda path: pd.read_csv(path, dtype=str),
    "tsv.gz": lambda path: pd.read_csv(path, dtype=str, sep="\t"),
    "xlsx": lambda path: pd.read_excel(path, dtype=str),
    "json": lambda path: pd.read_json(path, dtype=False),
    "jsonl": lambda path: pd.read_json(path, dtype=False, lines=True),
    "parquet": pd.read_parquet,
}


@pytest.fixture
def run(tmp_path):
    def job(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        EchoJob().run(tmp_path / name, tmp_path / "out.jsonl", **options)
        return [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]

    return job


@pytest.mark.parametrize("written", READERS)
@pytest.mark.parametrize("read", WRITERS)
def test_every_format_to_every_other_keeps_the_input_unchanged(tmp_path, read, written):
    WRITERS[read](pd.DataFrame(ROWS), tmp_path / f"in.{read}")
    summary = EchoJob().run(tmp_path / f"in.{read}", tmp_path / f"out.{written}")
    frame = READERS[written](tmp_path / f"out.{written}")
    assert frame.iloc[:, :4].rename(columns={"input_Statement": "Statement"}).to_dict("records") == ROWS
    assert (list(frame.statement), list(frame.columns[4:])) == (SAID, list(EchoJob.result_columns))
    assert str(summary) == "2 yes. 0 to review. 0 could not be done."
    assert {path.name for path in tmp_path.iterdir()} == {f"in.{read}", f"out.{written}"}


@pytest.mark.parametrize(
    "content",
    [
        "Shop export, May\n\nQuestion Text,REPLY\n,\nIs it?,Yes\n\n",
        "\ufeffsep=;\r\nquery;response\r\nIs it?;Yes",
        'question, "answer"\nIs it?, "Yes"',
        "question|answer|\rIs it?|Yes|",
    ],
)
def test_a_csv_as_people_save_it(run, content):
    assert [row["statement"] for row in run("in.csv", content)] == ["Yes | Is it? | "]


def test_an_accent_far_down_a_windows_file(run):
    assert (
        run("in.csv", ("question,answer\n" + "Is it?,Yes\n" * 2000 + "Is it?,Olé").encode("cp1252"))[-1]["answer"]
        == "Olé"
    )


def test_options_name_other_columns(run):
    (row,) = run(
        "in.csv",
        "Frage,Antwort,answer,Ware\nIs it?,Yes,no,Mug",
        columns={"question": "frage", "answer": "Antwort", "context": "Ware"},
    )
    assert row["statement"] == "Yes | Is it? | Mug"


def test_a_row_with_an_unquoted_comma_is_an_error_and_loses_nothing(run):
    first, second = run("in.csv", "question,answer,answer\nIs it?,Yes,a, not really\nIs it?,No")
    assert (first["answer_3"], first["column_4"], first["error"]) == (
        "a",
        " not really",
        "The row has 4 cells, and the header 3.",
    )
    assert second["error"] is None


def test_amazon_pqa_gives_a_row_for_each_answer(run):
    question = {
        "question_text": "Is it?",
        "item_name": "Mug",
        "answers": [{"answer_text": "Yes"}, {"answer_text": "No"}],
    }
    rows = run("amazon_pqa_mugs.json", f"{json.dumps(question)}\n{json.dumps(question | {'answers': []})}")
    assert [row["statement"] or row["error"] for row in rows] == [
        "Yes | Is it? | Mug",
        "No | Is it? | Mug",
        "The row has no answer.",
    ]
    assert rows[1]["answers"] == question["answers"]


@pytest.mark.parametrize(
    "line",
    [
        {"asin": "B01", "questionType": "yes/no", "question": "Isn't it?", "answerType": "Y", "answer": "Yes"},
        {
            "asin": "B01",
            "questions": [{"questionText": "Isn't it?", "answers": [{"answerText": "Yes", "helpful": [1, 1]}]}],
        },
    ],
)
def test_mcauleys_dumps_of_python_literals(run, line):
    (row,) = run("qa_Mugs.json.gz", gzip.compress(repr(line).encode()))
    assert (row["asin"], row["statement"]) == ("B01", "Yes | Isn't it? | ")


def test_parquet_keeps_its_types(tmp_path):
    cells = {
        "question": ["Is it?"],
        "answer": ["Yes"],
        "at": [datetime(2020, 1, 2)],
        "cost": [Decimal("1.10")],
        "tags": [[1]],
    }
    table = pa.concat_tables([pa.table(cells)] * 3000)
    parquet.write_table(table, tmp_path / "in.parquet")
    EchoJob().run(tmp_path / "in.parquet", tmp_path / "out.parquet")
    assert parquet.read_table(tmp_path / "out.parquet", columns=list(cells)).to_pydict() == table.to_pydict()


def test_no_text_becomes_a_formula(tmp_path):
    row = {"question": "=1+1", "answer": "@SUM(A1)", "change": "-5", "big": 10**17 + 1, "note": "<r>a\x01</r>"}
    (tmp_path / "in.jsonl").write_text(json.dumps(row))
    for name in ("out.xlsx", "out.csv"):
        EchoJob().run(tmp_path / "in.jsonl", tmp_path / name)
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in cells[:4]] == [
        (str(value), "s") for value in list(row.values())[:4]
    ]
    (written,) = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert [written[name][:2] for name in ("question", "answer", "change", "statement")] == ["'=", "'@", "-5", "'@"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("in.csv", "", "is empty"),
        ("in.csv", "question,answer\n", "is empty"),
        ("in.csv", "frage;antwort\nIs it?;Yes", "no column 'question'. Its columns are frage, antwort"),
        ("in.csv", 'question,answer\nIs it?,Yes\nIs it?,"Yes\nIs it?,No', "line 3"),
        ("in.csv", "question,answer\nIs it?," + "x" * 25_000_001, "larger than field limit"),
        ("in.json", '[{"question": "Is it?"', "not valid JSON"),
        ("in.json", '{\n"rows": []}', "neither an array of objects nor JSON Lines"),
        ("in.jsonl", "Is it?", "not JSON Lines"),
        ("in.jsonl.gz", "plain", "Cannot read"),
        ("in.xlsx", "plain", "not an xlsx workbook"),
        ("in.parquet", "plain", "not Parquet"),
        ("in.xls", "old", "not a table that polarqa reads"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_table_is_refused_before_any_work(run, tmp_path, name, content, cause):
    with pytest.raises(PolarqaError, match=cause):
        run(name, content)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_cell_that_a_workbook_would_cut_off_is_refused(tmp_path):
    (tmp_path / "in.csv").write_text("question,answer\nIs it?," + "x" * 40_000)
    with pytest.raises(PolarqaError, match="32,767 characters"):
        EchoJob().run(tmp_path / "in.csv", tmp_path / "out.xlsx")
