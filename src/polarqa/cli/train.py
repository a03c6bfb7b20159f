"""`polarqa train`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from polarqa.cli.options import DataArgument, DeviceOption
from polarqa.errors import PolarqaError, missing_extra


def train(
    part: Annotated[Literal["reader", "rewriter"], typer.Argument(help="Which part of a model to train.")],
    data: DataArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", file_okay=False, help="The new model's folder.")
    ],
    seed: Annotated[int, typer.Option(help="Fixes the first weights and the examples drawn.")] = 0,
    no_flags: Annotated[bool, typer.Option("--no-flags", help="For a rewriter: train without mention flags.")] = False,
    device: DeviceOption = "cpu",
) -> None:
    """Train a reader or a rewriter by the shipped model's recipe. Run it again to resume."""
    if no_flags and part == "reader":
        raise PolarqaError("--no-flags is for a rewriter.")
    with missing_extra("train", "Training"):
        from polarqa.evaluation.datasets import DataFolder
        from polarqa.training.reader.recipe import train_reader
        from polarqa.training.rewriter.recipe import train_rewriter

    if part == "reader":
        train_reader(DataFolder(data), output, seed, device)
    else:
        train_rewriter(DataFolder(data), output, seed, device, has_flags=not no_flags)
    print(f"Trained. Use it with --model {output}")
