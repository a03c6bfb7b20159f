"""The checklist job. A task is one document, which is read and cut into passages once for all its questions."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from polarqa.display.quotes import printable
from polarqa.documents.document import Document
from polarqa.documents.files import PAGE_SUFFIXES, list_files, read_file
from polarqa.errors import DocumentError
from polarqa.jobs.checklist.cells import CELL_TYPES, answer_cell, whole_cells
from polarqa.jobs.checklist.questions import checked, read_questions
from polarqa.jobs.journal import journal_for
from polarqa.jobs.work import Job, Progress, Summary, Worker, finish, in_order, run
from polarqa.tables.output import check_output, replacing, write_table
from polarqa.tables.rows import Row, to_json

MAX_GRID_CELLS = 60_000

_log = logging.getLogger(__name__)
_DOCUMENTS_AT_ONCE = 2


@dataclass(frozen=True, kw_only=True)
class ChecklistJob(Job):
    """The settings are those of `Reader` and `Reader.ask`."""

    tasks_a_chunk = 1

    thorough: bool = False
    statement: bool = True
    questions: tuple[str, ...] = ()
    """Set by `run`."""

    def load(self) -> Worker:
        from polarqa.reading.reader import Reader

        reader = Reader(self.model, device=self.device)

        def answered(task: Row) -> Row:
            if "error" in task:
                return task
            document = Document(task["text"], task["document"], problems=tuple(task["problems"]))
            try:
                answers = reader.ask_many(self.questions, document, thorough=self.thorough, statement=self.statement)
            except DocumentError as error:
                return {"document": document.name, "error": str(error)}
            return {
                "document": document.name,
                "cells": list(map(answer_cell, answers)),
                "is_partly_read": bool(document.problems),
            }

        return lambda tasks: in_order(answered, tasks, _DOCUMENTS_AT_ONCE)

    def run(
        self,
        questions: Iterable[str] | PathLike[str],
        paths: str | PathLike[str] | Iterable[str | PathLike[str]],
        output: str | PathLike[str] | None = None,
        *,
        ray: str | None = None,
        progress: Progress | None = None,
    ) -> Summary:
        """`questions` is the questions themselves, or the `Path` of their file. `paths` are files and folders.

        An `output` that ends in .xlsx or .html gets the grid, and any other table a row for each cell.
        """
        if isinstance(questions, PathLike):
            own_files, listed = [Path(questions)], read_questions(Path(questions))
        else:
            own_files, listed = [], [questions] if isinstance(questions, str) else list(questions)
        job, target = replace(self, questions=checked(listed)), None if output is None else Path(output)
        given = [Path(paths)] if isinstance(paths, str | PathLike) else list(map(Path, paths))
        files, summary = _documents(given, own_files), Summary()

        def cells(results: Iterable[Row]) -> Iterator[Row]:
            return map(summary.count, whole_cells(job.questions, map(_reported, results)))

        if target is None:
            for cell in cells(run(job, map(_task, files), ray)):
                print(to_json(cell), flush=True)
            return summary
        _check_target(target, given + own_files + files, len(files) * len(job.questions))
        with journal_for(target, f"{job.signature()} {list(map(_fingerprint, files))}") as journal:
            finish(job, map(_task, files[journal.count :]), len(files), journal, ray, progress)
            _write(target, job.questions, cells(journal.results()))
        return summary


def _documents(given: list[Path], own_files: list[Path]) -> list[Path]:
    """Less the checklist's own questions, which may lie in the same folder."""
    listing = list_files(given)
    left_out = {file.resolve() for file in own_files}
    files = [file for file in listing.paths if file.resolve() not in left_out]
    if not files:
        raise DocumentError(next(iter(listing.problems), "No documents were given."))
    for problem in listing.problems:
        _log.warning("%s", printable(problem))
    return files


def _check_target(target: Path, inputs: list[Path], cells: int) -> None:
    check_output(target, inputs, PAGE_SUFFIXES)
    if target.suffix.lower() in (".xlsx", *PAGE_SUFFIXES) and cells > MAX_GRID_CELLS:
        raise DocumentError(
            f"A grid holds {MAX_GRID_CELLS:,} cells, and this has {cells:,}. Write to .csv or .parquet."
        )


def _fingerprint(file: Path) -> tuple[str, int, int]:
    status = file.stat() if file.exists() else file.lstat()
    return str(file), status.st_size, status.st_mtime_ns


def _task(file: Path) -> Row:
    try:
        document = read_file(file)
    except DocumentError as error:
        return {"document": str(file), "error": str(error)}
    return {"document": document.name, "text": document.text, "problems": document.problems}


def _reported(result: Row) -> Row:
    if result.get("error"):
        _log.warning("%s", printable(result["error"]))
    return result


def _write(target: Path, questions: tuple[str, ...], cells: Iterator[Row]) -> None:
    if target.suffix.lower() == ".xlsx":
        from polarqa.jobs.checklist.workbook import write_grid

        with replacing(target) as unfinished:
            write_grid(unfinished, questions, list(cells))
    elif target.suffix.lower() in PAGE_SUFFIXES:
        from polarqa.jobs.checklist.page import render_grid

        with replacing(target) as unfinished:
            unfinished.write_text(render_grid(questions, list(cells)), encoding="utf-8")
    else:
        write_table(target, CELL_TYPES, cells)
