import json
import re
import shutil
from pathlib import Path

import openpyxl
import pytest

from polarqa import ChecklistJob, PolarqaError
from polarqa.jobs.checklist.questions import read_questions
from polarqa.reading import shortlist

QUESTIONS = ["May the tenant sublet the flat?", "=Are <b>dogs</b> allowed?"]


@pytest.fixture
def folder(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    Path("leases").mkdir()
    Path("leases/questions.txt").write_text("\n".join(QUESTIONS))
    Path("leases/=a.txt").write_text("Rent is due monthly.\n\f\n=1+1 The tenant may sublet the <script>flat.")
    Path("leases/broken.pdf").write_bytes(b"%PDF-1.7 cut off")
    shutil.copy(Path(__file__).parent / "files" / "lease.docx", "leases")
    return lambda *arguments: command("checklist", "leases/questions.txt", "leases", *arguments)


def test_the_long_table_has_every_cell_and_cuts_each_document_once(folder, monkeypatch):
    cut, split_windows = [], shortlist.split_windows
    monkeypatch.setattr(shortlist, "split_windows", lambda *arguments: cut.append(1) or split_windows(*arguments))
    result = folder("-o", "review.jsonl")
    cells = [json.loads(line) for line in Path("review.jsonl").read_text().splitlines()]
    assert [(Path(cell["document"]).name, cell["verdict"]) for cell in cells[::2]] == [
        ("=a.txt", "yes"),
        ("broken.pdf", None),
        ("lease.docx", "no"),
    ]
    assert [cell["question"] for cell in cells] == QUESTIONS * 3
    assert (cells[0]["page"], cells[2]["review"], len(cut)) == (2, True, 2)
    assert "sublet" in cells[4]["quote"]
    assert "broken.pdf" in result.err
    assert "2 could not be done" in result.err


def test_the_workbook_has_coloured_verdicts_with_quotes_and_no_formula(folder):
    folder("-o", "review.xlsx", "--no-statement")
    book = openpyxl.load_workbook("review.xlsx")
    yes, no = book["Grid"]["B2"], book["Grid"]["B4"]
    assert (yes.value[:3], no.value[:2], book["Grid"]["C1"].value) == ("yes", "no", QUESTIONS[1])
    assert yes.fill.fgColor.rgb != no.fill.fgColor.rgb
    assert yes.comment.text.endswith("<script>flat.” (page 2)")
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
    to_review = [row[4] for row in book["Cells"].values][1:]
    assert (len(to_review), to_review[0]) == (6, True)
    assert to_review == sorted(to_review, reverse=True)


def test_the_page_stands_alone_and_is_not_read_by_the_next_run(folder):
    folder("-o", "leases/review.html", "--no-statement")
    page = Path("leases/review.html").read_text()
    assert not re.search(r"<(script|b|link|img)\b|https?:", page)
    assert set(re.findall(r'href="#(.*?)"', page)) == set(re.findall(r'id="(.*?)"', page))
    assert folder("-o", "leases/review.html", "--no-statement").status == 0
    assert Path("leases/review.html").read_text() == page


def test_a_stopped_checklist_resumes_at_the_next_document(folder):
    reports = []

    def stop_once(done, _):
        reports.append(done)
        if reports == [0, 1, 2]:
            raise KeyboardInterrupt

    job = ChecklistJob(statement=False)
    with pytest.raises(KeyboardInterrupt):
        job.run(Path("leases/questions.txt"), "leases", "resumed.csv", progress=stop_once)
    job.run(Path("leases/questions.txt"), "leases", "resumed.csv", progress=stop_once)
    folder("-o", "whole.csv", "--no-statement")
    assert (reports[3:], Path("resumed.csv").read_text()) == ([2, 3], Path("whole.csv").read_text())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.txt", "Lease review\r\n\r\n1. Is it red?\r\n2) 24 hour access?\r\n"),
        ("list.md", "# Review\nColour:\n- [ ] Is it red?\n---\n* 24 hour access?"),
        ("list.csv", "No;Question\n1;Is it red?\n2;\n3;24 hour access?"),
    ],
)
def test_questions_as_people_list_them(tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8-sig")
    assert read_questions(tmp_path / name) == ["Is it red?", "24 hour access?"]


@pytest.mark.parametrize(
    ("questions", "output", "cause"),
    [
        (["Who pays?"], "out.csv", '"Who pays\\?": This is not'),
        ([], "out.csv", "has 0"),
        (["Is it?"], "a.html", "overwrite"),
    ],
)
def test_a_checklist_that_cannot_run_is_refused_at_once(tmp_path, questions, output, cause):
    (tmp_path / "a.html").write_text("<p>It is.")
    with pytest.raises(PolarqaError, match=cause):
        ChecklistJob().run(questions, tmp_path, tmp_path / output)
