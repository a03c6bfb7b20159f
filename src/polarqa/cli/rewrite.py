"""`polarqa rewrite`"""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from polarqa.cli.options import (
    ColumnOption,
    DeviceOption,
    JsonOption,
    ModelOption,
    OutputOption,
    RayOption,
    named_columns,
)
from polarqa.errors import PolarqaError
from polarqa.labels import Extractor


def rewrite(
    file: Annotated[Path | None, typer.Argument(help="A table with question, answer and optional context.")] = None,
    question: Annotated[str | None, typer.Option("--question", "-q", metavar="TEXT", help="A yes/no question.")] = None,
    answer: Annotated[str | None, typer.Option("--answer", "-a", metavar="TEXT", help="Someone's reply to it.")] = None,
    context: Annotated[
        str, typer.Option("--context", "-c", metavar="TEXT", help="What it is about, such as a product's title.")
    ] = "",
    subject: Annotated[str, typer.Option(metavar="NAME", help="The name to call that by.")] = "",
    include: Annotated[list[str] | None, typer.Option(metavar="PHRASE", help="Must appear. Can be repeated.")] = None,
    no_prefix: Annotated[bool, typer.Option("--no-prefix", help='Leave off the leading "Yes," or "No,".')] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show the constraints, and when each was met.")] = False,
    as_json: JsonOption = False,
    output: OutputOption = None,
    question_column: ColumnOption = None,
    answer_column: ColumnOption = None,
    context_column: ColumnOption = None,
    ray: RayOption = None,
    constraints: Annotated[Extractor, typer.Option(help="paper steers by the paper's Algorithm 1 alone.")] = "clauses",
    beams: Annotated[int, typer.Option(metavar="N", help="1 is greedy decoding.")] = 1,
    model: ModelOption = "default",
    device: DeviceOption = "cpu",
) -> None:
    """Turn a yes/no question and someone's answer into a standalone statement."""
    fields: dict[str, Any] = {"context": context, "subject": subject, "include": tuple(include or ())}
    columns = named_columns(question=question_column, answer=answer_column, context=context_column)
    if file is not None:
        if question is not None or answer is not None or explain:
            raise PolarqaError("FILE holds the questions and answers: leave out -q, -a and --explain.")
        from polarqa.cli.messages import run_job
        from polarqa.jobs.rewriting import RewriteJob

        job = RewriteJob(
            model=model, device=device, constraints=constraints, beams=beams, prefix=not no_prefix, **fields
        )
        run_job("Rows", output, lambda target, bar: job.run(file, target, columns=columns, ray=ray, progress=bar))
    elif question is None or answer is None:
        raise PolarqaError('Give a FILE, or a question and an answer, as in: polarqa rewrite -q "Is it red?" -a "Blue"')
    elif output or columns or ray:
        raise PolarqaError("-o, --ray and the column options go with FILE. To save one statement, use > FILE.")
    else:
        from polarqa.display.statements import describe_statement, flag_table
        from polarqa.rewriting.request import Request
        from polarqa.rewriting.rewriter import Rewriter

        row = {"question": question, "answer": answer, **fields}
        Request.of(row)  # Bad input is refused before the model loads.
        rewriter = Rewriter(model, constraints=constraints, beams=beams, device=device)
        (statement,) = rewriter.rewrite_many([row], prefix=not no_prefix)
        print(json.dumps(statement.to_dict(), indent=2) if as_json else describe_statement(statement))
        if explain and not as_json and statement.statement:
            print(f"\n{flag_table(statement)}")
