"""Options that several subcommands share."""

from pathlib import Path
from typing import Annotated

import typer

ModelOption = Annotated[
    str, typer.Option(metavar="NAME_OR_FOLDER", help="A shipped model, or a trained model's folder.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
ThoroughOption = Annotated[bool, typer.Option("--thorough", help="Judge every passage, not only the likeliest few.")]
DataArgument = Annotated[
    Path, typer.Argument(exists=True, file_okay=False, help="The folder of data sets; see docs/training.md.")
]
