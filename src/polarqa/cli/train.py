"""`polarqa train`"""

from pathlib import Path
from typing import Annotated

import typer

from polarqa.cli.options import DataArgument
from polarqa.errors import ModelError


def train(
    data: DataArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", file_okay=False, help="The new model's folder.")
    ],
    seed: Annotated[int, typer.Option(help="Fixes the first weights and the examples drawn.")] = 0,
    device: Annotated[str, typer.Option(help="cpu or cuda.")] = "cpu",
) -> None:
    """Train a reader by the shipped model's recipe. Run it again to resume."""
    from polarqa.evaluation.datasets import DataFolder

    try:
        from polarqa.training.recipe import train_reader
    except ModuleNotFoundError as error:
        raise ModelError(
            f'Training needs {error.name}. In the project\'s folder, run: pip install ".[train]"'
        ) from error
    train_reader(DataFolder(data), output, seed, device)
    print(f"Trained. Use it with --model {output}")
