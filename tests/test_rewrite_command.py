import json
import re

import pytest

PAIR = ["-q", "Can I use it in the UK?", "-a", "We did, but only with a converter", "-c", "Norvik K2 Electric Kettle"]


def test_one_pair_prints_its_statement_alone(command, rewriter):
    said, result = rewriter.rewrite(*PAIR[1::2]), command("rewrite", *PAIR)
    assert (result.status, result.out, result.err) == (0, f"{said.statement}\n", "")
    assert json.loads(command("rewrite", *PAIR, "--json").out) == said.to_dict()


def test_explain_shows_each_flag_under_each_word(command):
    shown = command("rewrite", *PAIR, "--explain").out
    number = re.search(r"^(\d+) +condition +yes .* only with a converter$", shown, re.MULTILINE)[1]
    flags = "".join(re.findall(rf"^{number} +([12 ]+)$", shown, re.MULTILINE)).replace(" ", "")
    assert flags == "1" * (len(shown.splitlines()[0].split()) - 1) + "2"


def test_a_draft_is_never_shown_as_a_fact(command, monkeypatch):
    monkeypatch.setattr("polarqa.rewriting.writer.faults", lambda _: ["Wrong."])
    assert re.match(r"No sound statement.*\n  - Wrong\.\n  Draft, not to be quoted: Yes", command("rewrite", *PAIR).out)
    assert command("rewrite", "-q", "How big?", "-a", "Very").out.startswith("No statement: the question does not")


def test_the_example_file(command, examples, tmp_path):
    result = command("rewrite", examples / "replies.jsonl", "-o", tmp_path / "out.jsonl", "--no-prefix")
    rows = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert (result.status, result.out) == (0, "")
    assert [(row["id"], row["polarity"]) for row in rows] == [(1, "yes"), (2, "no"), (3, "yes"), (4, "unknown")]
    assert rows[0]["statement"].startswith("The Tavo T7")


def test_a_bad_row_does_not_stop_the_job_and_columns_are_kept(command, tmp_path):
    lines = [
        '{"Question": "Is it red?", "ANSWER": "Yes", "context": null, "statement": "old"}',
        '{"question": "Is it red?", "answer": ""}',
        '{"question": "Is it red?", "context": "Mug"}',
        '{"question": "Is it r',
        '{"question": "Is it red?", "answer": "No", "context": "Orvo Blender"}',
    ]
    (tmp_path / "rows.jsonl").write_text("\n".join(lines))
    result = command("rewrite", tmp_path / "rows.jsonl", "-c", "Tavo Mug")
    rows = [json.loads(line) for line in result.out.splitlines()]
    assert [row["statement"] for row in rows[::4]] == ["Yes, the Tavo Mug is red.", "No, the Orvo Blender is not red."]
    assert [row["error"] is not None for row in rows] == [False, True, True, True, False]
    assert (rows[0]["input_statement"], "3 could not be done" in result.err) == ("old", True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Give a FILE, or a question and an answer"),
        (["-q", "Is it?"], "Give a FILE"),
        (["-q", "Is it?", "-a", ""], "answer is empty"),
        (["-q", "Is it?", "-a", "Yes", "--include", " "], "phrase to include is empty"),
        (["-q", "Is it?", "-a", "Yes", "-o", "out.txt"], "go with FILE"),
        (["-q", "Is it?", "-a", "Yes", "--beams", "99"], "from 1 to 8"),
        (["rows.jsonl", "-q", "Is it?"], "leave out -q"),
        (["rows.jsonl"], "no column 'answer'"),
    ],
)
def test_bad_input_gets_one_line(command, tmp_path, monkeypatch, arguments, cause):
    (tmp_path / "rows.jsonl").write_text('{"question": "Is it?", "notes": "Yes"}')
    monkeypatch.chdir(tmp_path)
    result = command("rewrite", *arguments)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err
