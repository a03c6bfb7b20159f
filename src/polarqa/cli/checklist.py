"""`polarqa checklist`"""

from pathlib import Path
from typing import Annotated

import typer

from polarqa.cli.options import DeviceOption, ModelOption, NoStatementOption, RayOption, ThoroughOption


def checklist(
    questions: Annotated[Path, typer.Argument(help="A file with a question on each line, or a table of them.")],
    paths: Annotated[list[Path], typer.Argument(help="Documents, or folders of them.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="A grid (.xlsx, .html), or any other table.")
    ] = None,
    thorough: ThoroughOption = False,
    no_statement: NoStatementOption = False,
    ray: RayOption = None,
    model: ModelOption = "default",
    device: DeviceOption = "cpu",
) -> None:
    """Ask every question of every document. Run it again to resume."""
    from polarqa.cli.messages import run_job
    from polarqa.jobs.checklist.job import ChecklistJob

    job = ChecklistJob(model=model, device=device, thorough=thorough, statement=not no_statement)
    run_job("Documents", output, lambda target, progress: job.run(questions, paths, target, ray=ray, progress=progress))
