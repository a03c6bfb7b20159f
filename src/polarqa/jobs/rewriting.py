"""The table job that rewrites: one question and one answer a row."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from polarqa.errors import QuestionError, ReplyError
from polarqa.jobs.table_job import TableJob
from polarqa.jobs.work import Worker
from polarqa.labels import Extractor
from polarqa.rewriting.request import Request
from polarqa.rewriting.source import Source
from polarqa.tables.rows import Row


@dataclass(frozen=True, kw_only=True)
class RewriteJob(TableJob):
    """The settings are those of `Rewriter` and `Rewriter.rewrite`. `context` is for the rows that have none."""

    required, optional = ("question", "answer"), ("context",)
    result_columns = ("statement", "polarity", "confidence", "category", "constraints", "problems", "error")
    tasks_a_chunk = 64

    context: str = ""
    subject: str = ""
    include: Sequence[str] = ()
    prefix: bool = True
    constraints: Extractor = "clauses"
    beams: int = 1

    def load(self) -> Worker:
        from polarqa.rewriting.rewriter import ROWS_AT_ONCE, Rewriter

        rewriter = Rewriter(self.model, constraints=self.constraints, beams=self.beams, device=self.device)

        def prepared(task: Row) -> Source | Row:
            if "error" in task:
                return task
            fields = {"context": task.get("context") or self.context, "subject": self.subject, "include": self.include}
            try:
                return rewriter.writer.source(Request.of(task | fields))
            except (QuestionError, ReplyError) as error:
                return {"error": str(error)}

        def rewritten(tasks: Iterable[Row]) -> Iterator[Row]:
            remaining = map(prepared, tasks)
            while chunk := list(islice(remaining, ROWS_AT_ONCE)):
                statements = rewriter.statements((item for item in chunk if isinstance(item, Source)), self.prefix)
                yield from (next(statements).to_dict() if isinstance(item, Source) else item for item in chunk)

        return rewritten
