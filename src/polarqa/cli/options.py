"""Options that several subcommands share."""

from pathlib import Path
from typing import Annotated

import typer

ModelOption = Annotated[
    str, typer.Option(metavar="NAME_OR_FOLDER", help="A shipped model, or a trained model's folder.")
]
DeviceOption = Annotated[str, typer.Option(metavar="cpu|cuda", help="cuda needs the `train` extra.")]
OutputOption = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write the rows' results here.")
]
NoStatementOption = Annotated[bool, typer.Option("--no-statement", help="Skip the statement, which is quicker.")]
RayOption = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Ray cluster.")]
ColumnOption = Annotated[str | None, typer.Option(metavar="NAME", help="Where it has none of the usual names.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
ThoroughOption = Annotated[bool, typer.Option("--thorough", help="Judge every passage, not only the likeliest few.")]
DataArgument = Annotated[
    Path, typer.Argument(exists=True, file_okay=False, help="The folder of data sets; see docs/training.md.")
]


def named_columns(**columns: str | None) -> dict[str, str]:
    return {field: name for field, name in columns.items() if name is not None}
