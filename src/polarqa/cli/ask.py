"""`polarqa ask`"""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from polarqa.cli.options import (
    ColumnOption,
    DeviceOption,
    JsonOption,
    ModelOption,
    NoStatementOption,
    OutputOption,
    RayOption,
    ThoroughOption,
    named_columns,
)
from polarqa.errors import PolarqaError

if TYPE_CHECKING:
    from polarqa.documents.document import Document
    from polarqa.results import Answer


def ask(
    question: Annotated[str | None, typer.Argument(help='Such as "Can I sublet the flat?"')] = None,
    paths: Annotated[
        list[Path] | None, typer.Argument(help="PDF, Word, HTML or text files, folders, or - for standard input.")
    ] = None,
    as_json: JsonOption = False,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a self-contained page.")] = None,
    thorough: ThoroughOption = False,
    no_statement: NoStatementOption = False,
    rows: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table with question, text and optional title.")
    ] = None,
    output: OutputOption = None,
    question_column: ColumnOption = None,
    text_column: ColumnOption = None,
    title_column: ColumnOption = None,
    ray: RayOption = None,
    model: ModelOption = "default",
    device: DeviceOption = "cpu",
) -> None:
    """Answer a yes/no question from documents, and show the deciding sentences."""
    columns = named_columns(question=question_column, text=text_column, title=title_column)
    if rows is not None:
        if question is not None or html is not None:
            raise PolarqaError("--rows takes its questions and texts from the file: leave out QUESTION and --html.")
        from polarqa.cli.messages import run_job
        from polarqa.jobs.asking import AskJob

        job = AskJob(model=model, device=device, thorough=thorough, statement=not no_statement)
        run_job("Rows", output, lambda target, bar: job.run(rows, target, columns=columns, ray=ray, progress=bar))
    elif question is None:
        raise PolarqaError('Give a question and a document, as in: polarqa ask "Can I sublet the flat?" lease.txt')
    elif output or columns or ray:
        raise PolarqaError("-o, --ray and the column options go with --rows. To save one answer, use --html FILE.")
    elif not paths and sys.stdin.isatty():
        raise PolarqaError("No documents were given. Name files or folders after the question, or pipe text in.")
    else:
        if html:
            _check_page(html)
        answer, documents = _answer(question, paths or [Path("-")], model, device, thorough, not no_statement)
        _show(answer, documents, as_json)
        if html:
            _write_page(html, question, answer, documents)


def _answer(
    question: str, paths: list[Path], model: str, device: str, thorough: bool, statement: bool
) -> "tuple[Answer, list[Document]]":
    from polarqa.cli.messages import progress_bar, warn
    from polarqa.documents.files import MAX_FILE_BYTES, collect, read_bytes
    from polarqa.judging.questions import check_question
    from polarqa.reading.reader import Reader

    check_question(question)
    collection = collect(
        read_bytes(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "standard input") if path == Path("-") else path
        for path in paths
    )
    for problem in collection.problems:
        warn(problem)
    reader = Reader(model, device=device)
    with progress_bar("Reading", len(collection.documents)) as advance:
        answer = reader.ask(question, collection, thorough=thorough, statement=statement, progress=advance)
    for problem in answer.problems[len(collection.problems) :]:
        warn(problem)
    return answer, collection.documents


def _show(answer: "Answer", documents: "list[Document]", as_json: bool) -> None:
    if as_json:
        print(json.dumps(answer.to_dict(), indent=2))
    else:
        from rich.console import Console

        from polarqa.display.terminal import print_answer

        print_answer(Console(), answer, documents)


def _check_page(page: Path) -> None:
    """`--html a.html b.html`, with the page's name forgotten, must not destroy a.html."""
    from polarqa.documents.files import is_own_page

    if page.is_file() and page.stat().st_size and not is_own_page(page):
        raise PolarqaError(f"--html would overwrite {page}, which polarqa did not write. Name a new file.")


def _write_page(page: Path, question: str, answer: "Answer", documents: "list[Document]") -> None:
    from polarqa.display.page import render_page

    try:
        page.write_text(render_page(question, answer, documents), encoding="utf-8")
    except OSError as error:
        raise PolarqaError(f"Cannot write {page}: {error.strerror}.") from error
