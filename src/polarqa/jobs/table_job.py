"""A job over a table: one row out for each row in, with the input's columns kept."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import ClassVar

from polarqa.errors import DocumentError
from polarqa.jobs.journal import journal_for
from polarqa.jobs.work import Job, Progress, Summary, finish, run
from polarqa.tables.columns import Columns, spelling
from polarqa.tables.output import check_fits, check_output, write_table
from polarqa.tables.rows import Row, to_json
from polarqa.tables.table import Table


@dataclass(frozen=True, kw_only=True)
class TableJob(Job):
    """A task holds a row's fields, or only `error`. Its result holds result columns."""

    required: ClassVar[tuple[str, ...]]
    optional: ClassVar[tuple[str, ...]]
    result_columns: ClassVar[tuple[str, ...]]

    def run(
        self,
        table: str | PathLike[str],
        output: str | PathLike[str] | None = None,
        *,
        columns: Mapping[str, str] | None = None,
        ray: str | None = None,
        progress: Progress | None = None,
    ) -> Summary:
        """The files' names give their formats. With no `output`, prints JSON Lines and cannot resume.

        `columns` names a field's column where it has none of the usual names. `ray` is a cluster's address.
        """
        if unknown := [name for name in columns or () if name not in self.required + self.optional]:
            raise DocumentError(
                f"This job has no field '{unknown[0]}'. It has {', '.join(self.required + self.optional)}."
            )
        if output is not None:
            check_output(Path(output), [Path(table)])
        source, summary = Table(Path(table), Columns(self.required, self.optional, columns or {})), Summary()
        names = _kept_names(list(source.types), self.result_columns)

        def rows(results: Iterable[Row]) -> Iterator[Row]:
            for record, result in zip(source.records(), map(summary.count, results), strict=True):
                kept = {names[column]: cell for column, cell in record.row.items()}
                yield kept | {column: result.get(column) for column in self.result_columns}

        if output is None:
            for done, row in enumerate(rows(run(self, self._tasks(source), ray)), 1):
                print(to_json(row), file=sys.stdout, flush=True)
                if progress:
                    progress(done, source.count)
            return summary
        check_fits(Path(output), source.count, source.longest_text)
        fingerprint = source.fingerprint()
        with journal_for(Path(output), f"{self.signature()} {fingerprint}") as journal:
            finish(self, islice(self._tasks(source), journal.count, None), source.count, journal, ray, progress)
            if source.fingerprint() != fingerprint:
                raise DocumentError(f"{table} changed while the job ran. Run it again.")
            types = {names[column]: kinds for column, kinds in source.types.items()}
            types |= {column: {float if column == "confidence" else str} for column in self.result_columns}
            write_table(Path(output), types, rows(journal.results()), source)
        return summary

    def _tasks(self, source: Table) -> Iterator[Row]:
        for record in source.records():
            fields = source.fields(record.row)
            missing = (f"The row has no {name}." for name in self.required if not fields.get(name, "").strip())
            yield {"error": error} if (error := record.error or next(missing, None)) else fields


def _kept_names(columns: list[str], result_columns: tuple[str, ...]) -> dict[str, str]:
    """One that is named like a result column, in any case, gets the prefix `input_`."""
    results, names = set(map(spelling, result_columns)), dict[str, str]()
    for column in columns:
        name = column
        while spelling(name) in results or (name != column and (name in columns or name in names.values())):
            name = f"input_{name}"
        names[column] = name
    return names
