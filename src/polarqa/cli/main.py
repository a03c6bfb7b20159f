"""The `polarqa` command. Each subcommand imports what it needs when it runs, which keeps `--help` quick."""

import io
import logging
import sys
from typing import Annotated

import typer

from polarqa import __version__
from polarqa.cli.ask import ask
from polarqa.cli.checklist import checklist
from polarqa.cli.evaluate import evaluate
from polarqa.cli.models import models
from polarqa.cli.rewrite import rewrite
from polarqa.cli.train import train
from polarqa.errors import ModelError, PolarqaError

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
for command in (ask, rewrite, checklist, models, evaluate, train):
    app.command()(command)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        typer.echo(f"polarqa {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Yes/no answers that can be checked and quoted: from documents, and from people's replies."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    log = logging.getLogger("polarqa")
    log.setLevel(logging.INFO)
    log.handlers = [logging.StreamHandler()]
    try:
        app(prog_name="polarqa")
    except PolarqaError as error:
        from polarqa.cli.messages import warn

        warn(str(error))
        sys.exit(1 if isinstance(error, ModelError) else 2)
