"""`polarqa evaluate`"""

import json
import logging
from dataclasses import asdict
from typing import Annotated

import typer

from polarqa import __version__
from polarqa.cli.options import DataArgument, DeviceOption, JsonOption, ModelOption, ThoroughOption

_log = logging.getLogger(__name__)
_ROWS_A_MESSAGE = 200


def evaluate(
    data: DataArgument,
    measure: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only this measure, or reading or rewriting. Can be repeated."),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="A fixed sample of N rows from each set.")
    ] = None,
    thorough: ThoroughOption = False,
    as_json: JsonOption = False,
    model: ModelOption = "default",
    device: DeviceOption = "cpu",
) -> None:
    """Score a model on the development sets, with 95% confidence intervals."""
    from polarqa.evaluation.datasets import DataFolder
    from polarqa.evaluation.suite import Suite, measure_names
    from polarqa.runtime.model import Model

    names = measure_names(measure or ())
    suite = Suite(DataFolder(data), Model.find(model), device, limit, thorough, _report_progress)
    settings = {"model": model, "device": device, "limit": limit or "none", "thorough": "yes" if thorough else "no"}
    signature = "|".join([f"polarqa {__version__}", *(f"{name}:{value}" for name, value in settings.items())])
    scores = []
    for score in (score for name in names for score in suite.scores(name)):
        scores.append(score)
        if not as_json:
            print(f"{score.label:40} {score.summary():28} {score.rows:5} rows", flush=True)
    print(json.dumps({"signature": signature, "scores": list(map(asdict, scores))}, indent=2) if as_json else signature)


def _report_progress(name: str, done: int, total: int) -> None:
    if done % _ROWS_A_MESSAGE == 0 and done < total:
        _log.info("%s: %d of %d rows", name, done, total)
