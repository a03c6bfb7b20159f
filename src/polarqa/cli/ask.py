"""`polarqa ask`"""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated, TextIO

import typer

from polarqa.cli.options import JsonOption, ModelOption, ThoroughOption
from polarqa.errors import PolarqaError

_OTHER_TABLES = {".csv", ".tsv", ".xlsx", ".parquet", ".gz"}


def ask(
    question: Annotated[str | None, typer.Argument(help='Such as "Can I sublet the flat?"')] = None,
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Text or Markdown files, folders, or - for standard input.")
    ] = None,
    as_json: JsonOption = False,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a self-contained page.")] = None,
    thorough: ThoroughOption = False,
    rows: Annotated[
        Path | None, typer.Option(metavar="FILE", help="JSON Lines with question, text and optional title.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write the rows' results here.")
    ] = None,
    no_statement: Annotated[
        bool, typer.Option("--no-statement", help="Leave `statement` empty, as it always is so far.")
    ] = False,
    model: ModelOption = "default",
) -> None:
    """Answer a yes/no question from documents, and show the deciding sentences."""
    if rows is not None:
        if question is not None or html is not None:
            raise PolarqaError("--rows takes its questions and texts from the file: leave out QUESTION and --html.")
        _ask_rows(rows, output, model, thorough)
    elif question is None:
        raise PolarqaError('Give a question and a document, as in: polarqa ask "Can I sublet the flat?" lease.txt')
    elif output is not None:
        raise PolarqaError("-o goes with --rows. To save one answer, use --html FILE or --json > FILE.")
    elif not paths and sys.stdin.isatty():
        raise PolarqaError("No documents were given. Name files or folders after the question, or pipe text in.")
    else:
        _ask_documents(question, paths or [Path("-")], as_json, html, model, thorough)


def _ask_documents(
    question: str, paths: list[Path], as_json: bool, html: Path | None, model: str, thorough: bool
) -> None:
    from rich.console import Console

    from polarqa.cli.messages import progress_bar, warn
    from polarqa.display.page import render_page
    from polarqa.display.terminal import print_answer
    from polarqa.documents.files import MAX_FILE_BYTES, collect, read_bytes
    from polarqa.judging.questions import check_question
    from polarqa.reading.reader import Reader

    check_question(question)
    collection = collect(
        read_bytes(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "standard input") if path == Path("-") else path
        for path in paths
    )
    # `--html a.txt b.txt`, with the page's name forgotten, must not destroy a.txt.
    if html and html.is_file() and html.stat().st_size and html.suffix.lower() not in (".html", ".htm"):
        raise PolarqaError(f"--html would overwrite {html}. Name a new file, or one that ends in .html.")
    for problem in collection.problems:
        warn(problem)
    reader = Reader(model)
    with progress_bar("Reading", len(collection.documents)) as advance:
        answer = reader.ask(question, collection, thorough=thorough, progress=advance)
    if as_json:
        print(json.dumps(answer.to_dict(), indent=2))
    else:
        print_answer(Console(), answer, collection.documents)
    if html:
        with _writing(html) as page:
            page.write(render_page(question, answer, collection.documents))


def _ask_rows(table: Path, output: Path | None, model: str, thorough: bool) -> None:
    from polarqa.cli.messages import progress_bar, warn
    from polarqa.jobs.rows import answer_table, read_table
    from polarqa.reading.reader import Reader

    lines = read_table(table)
    output = None if output == Path("-") else output
    if output and output.exists() and output.samefile(table):
        raise PolarqaError(f"-o would overwrite the input, {table}. Name another file.")
    if output and output.suffix.lower() in _OTHER_TABLES:
        raise PolarqaError(f"Results are JSON Lines, not {output.suffix}. Name a file that ends in .jsonl.")
    reader, failures = Reader(model), 0
    with _writing(output) if output else nullcontext(sys.stdout) as file, progress_bar("Rows", len(lines)) as advance:
        for row in answer_table(reader, lines, thorough):
            print(json.dumps(row), file=file, flush=True)
            failures += row["error"] is not None
            advance(1)
    if failures:
        warn(f"{failures} of {len(lines)} rows could not be answered: see their `error` column.")


@contextmanager
def _writing(path: Path) -> Iterator[TextIO]:
    try:
        with path.open("w", encoding="utf-8") as file:
            yield file
    except OSError as error:
        raise PolarqaError(f"Cannot write {path}: {error.strerror}.") from error
