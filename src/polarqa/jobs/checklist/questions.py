"""A checklist's questions, from a file."""

import re
from pathlib import Path

from polarqa.documents.files import read_file
from polarqa.errors import QuestionError
from polarqa.judging.questions import check_question, opens_as_polar
from polarqa.tables.columns import Columns
from polarqa.tables.table import Table, format_of

MAX_QUESTIONS = 1000

_MARKER = re.compile(r"^(?:(?:[-*•]|\[[ xX]?\]|\(?Q?\d+(?:\.\d+)*[.):]|\d+(?:\.\d+)+(?=\s+[A-Z])|\(?[a-z]\))\s+)+")


def read_questions(path: Path) -> list[str]:
    """A table's `question` column, or any document with one on each line."""
    if format_of(path):
        table = Table(path, Columns(("question",)))
        return [
            question for record in table.records() if (question := table.fields(record.row).get("question", "").strip())
        ]
    lines = [_MARKER.sub("", line.strip()) for line in read_file(path).text.splitlines()]
    lines = [line for line in lines if any(map(str.isalnum, line)) and not (line.startswith("#") or line.endswith(":"))]
    has_title = len(lines) > 2 and "?" not in lines[0] and all("?" in line for line in lines[1:])
    return lines[1:] if has_title and not opens_as_polar(lines[0]) else lines


def checked(questions: list[str]) -> tuple[str, ...]:
    distinct = tuple(dict.fromkeys(questions))
    if not 1 <= len(distinct) <= MAX_QUESTIONS:
        raise QuestionError(f"A checklist has from 1 to {MAX_QUESTIONS:,} questions, and this has {len(distinct):,}.")
    for question in distinct:
        try:
            check_question(question)
        except QuestionError as error:
            raise QuestionError(f'"{question[:80]}": {error}') from error
    return distinct
