import html
import json
import re

import pytest

QUESTION = "Can I sublet the flat?"


def test_the_terminal_marks_evidence_in_its_paragraph_without_colour(command, examples):
    result = command("ask", QUESTION, examples / "lease.txt")
    shown = " ".join(result.out.split())
    assert (result.status, result.err, shown[:4]) == (0, "", "NO (")
    assert "[[The Tenant must not sublet the Flat or any part of it, or take in a lodger.]] Guests may" in shown
    assert "for no, strong" in shown
    assert "\x1b" not in result.out


def test_json_is_the_python_answer(command, reader, examples):
    printed = json.loads(command("ask", QUESTION, examples / "lease.txt", "--json").out)
    assert printed == reader.ask(QUESTION, examples / "lease.txt").to_dict()


@pytest.mark.parametrize("paths", [[], ["-"]])
def test_standard_input(command, paths):
    printed = json.loads(command("ask", QUESTION, *paths, "--json", stdin=b"Subletting is allowed.").out)
    assert (printed["verdict"], printed["evidence"][0]["document"]) == ("yes", "standard input")


def test_a_folder_shows_which_document_says_what(command, examples):
    shown = "".join(command("ask", "Can I return sale items?", examples / "policies").out.split())
    assert re.match(r"MIXED.*online-shop.md:yes.*outlet-store.md:no.*unknownin:.*delivery.md", shown)


def test_users_text_stays_text(command, tmp_path):
    sentence = "Dogs <script>alert(1)</script> are [bold]welcome[/bold] & $verdict."
    (tmp_path / "<b>.md").write_text(f"😀 Café \x1b]0;title\x07 rules apply. {sentence}", encoding="utf-8")
    result = command("ask", "Are <i>dogs</i> welcome?", tmp_path / "<b>.md", "--html", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "[bold]welcome[/bold]" in result.out
    assert "\x1b" not in result.out + page
    assert not re.search(r"<(script|i|b|link|img)\b|https?:", page)
    assert sentence in map(html.unescape, re.findall(r"<mark[^>]*>(.*?)</mark>", page))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Who pays?", "lease.txt"], "not a yes/no question"),
        ([QUESTION, "missing.txt"], "no file or folder named missing.txt"),
        ([QUESTION, "empty.txt"], "empty.txt is empty"),
        ([QUESTION, "french.txt"], "french.txt is in French"),
        ([QUESTION, "lease.txt", "--model", "huge"], "no model 'huge'"),
        ([QUESTION, "--html", "french.txt", "lease.txt"], "would overwrite french.txt"),
        ([QUESTION, "lease.txt", "-o", "out.json"], "go with --rows"),
        ([], "Give a question"),
        (["--rows", "lease.txt"], "not a table that polarqa reads"),
        (["--rows", "missing.jsonl"], "Cannot read missing.jsonl"),
        (["--rows", "columns.jsonl"], "no column 'text'"),
        (["--rows", "rows.jsonl", "-o", "rows.jsonl"], "would overwrite the input"),
        (["--rows", "rows.jsonl", "-o", "out.pdf"], "name must end in"),
        (["--rows", "rows.jsonl", "-o", "nowhere/out.jsonl"], "Cannot write"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(command, tmp_path, monkeypatch, arguments, cause):
    files = {
        "lease.txt": "No subletting.",
        "empty.txt": "",
        "french.txt": "Le locataire ne peut pas sous-louer le logement sans l'accord du bailleur.",
        "columns.jsonl": '{"question": "Is it?", "notes": "It is."}',
        "rows.jsonl": '{"question": "Is it?", "text": "It is."}',
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    monkeypatch.chdir(tmp_path)
    result = command("ask", *arguments)
    assert (result.status > 0, result.out, result.err.count("\n")) == (True, "", 1)
    assert cause in result.err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_the_example_rows(command, examples, tmp_path):
    result = command("ask", "--rows", examples / "questions.jsonl", "-o", tmp_path / "out.jsonl", "--no-statement")
    rows = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert (result.status, result.out) == (0, "")
    assert [(row["id"], row["verdict"]) for row in rows] == [(1, "yes"), (2, "no"), (3, "mixed"), (4, "unknown")]


def test_rows_keep_their_columns_and_a_bad_row_does_not_stop_the_job(command, tmp_path):
    lines = [
        '{"Question": "Is it red?", "TEXT": "It is\u2028red.", "title": NaN, "verdict": 1, "input_verdict": 2}',
        "",
        '{"question": "What is it?", "text": "It is red."}',
        '{"question": "Is it red?", "text": null}',
        '{"question": "Is it red?", "te',
        '{"question": "Is it red?", "text": "It is blue."}',
    ]
    (tmp_path / "rows.jsonl").write_bytes("\r\n".join(lines).encode("utf-16"))
    result = command("ask", "--rows", tmp_path / "rows.jsonl")
    rows = [json.loads(line) for line in result.out.splitlines()]
    assert [row["verdict"] for row in rows] == ["yes", None, None, None, "no"]
    assert [row["error"] is not None for row in rows] == [False, True, True, True, False]
    assert (rows[0]["TEXT"], rows[0]["input_verdict"], rows[0]["input_input_verdict"]) == ("It is\u2028red.", 2, 1)
    assert rows[3]["line"] == lines[4]
    assert "3 could not be done" in result.err
