"""The table job that asks: one question and one text a row."""

from dataclasses import dataclass

from polarqa.documents.document import Document
from polarqa.errors import DocumentError, QuestionError
from polarqa.jobs.table_job import TableJob
from polarqa.jobs.work import Worker, in_order
from polarqa.tables.rows import Row


@dataclass(frozen=True, kw_only=True)
class AskJob(TableJob):
    """The settings are those of `Reader` and `Reader.ask`."""

    required, optional = ("question", "text"), ("title",)
    result_columns = ("verdict", "confidence", "probabilities", "evidence", "statement", "problems", "error")
    tasks_a_chunk = 32

    thorough: bool = False
    statement: bool = True

    def load(self) -> Worker:
        from polarqa.reading.reader import Reader

        reader = Reader(self.model, device=self.device)

        def answered(task: Row) -> Row:
            if "error" in task:
                return task
            try:
                document = Document(task["text"], title=task.get("title", ""))
                answer = reader.ask(task["question"], document, thorough=self.thorough, statement=self.statement)
            except (QuestionError, DocumentError) as error:
                return {"error": str(error)}
            return {name: value for name, value in answer.to_dict().items() if name in self.result_columns}

        return lambda tasks: in_order(answered, tasks, reader.concurrency)
