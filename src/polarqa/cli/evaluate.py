"""`polarqa evaluate`"""

import json
import logging
from dataclasses import asdict
from typing import Annotated

import typer

from polarqa import __version__
from polarqa.cli.options import DataArgument, JsonOption, ModelOption, ThoroughOption
from polarqa.errors import PolarqaError

_log = logging.getLogger(__name__)
_REPLIES = "replies"
_ROWS_A_MESSAGE = 200


def evaluate(
    data: DataArgument,
    measure: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this measure. Can be repeated.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="A fixed sample of N rows from each set.")
    ] = None,
    thorough: ThoroughOption = False,
    as_json: JsonOption = False,
    model: ModelOption = "default",
) -> None:
    """Score a model on the development sets, with 95% confidence intervals."""
    from polarqa.evaluation.datasets import DataFolder
    from polarqa.evaluation.measures import MEASURES, Evaluation
    from polarqa.evaluation.systems import reader_system, reply_polarity
    from polarqa.judging.judge import Judge
    from polarqa.reading.reader import Reader
    from polarqa.runtime.model import Model

    choices = [*MEASURES, _REPLIES]
    if unknown := [name for name in measure or () if name not in choices]:
        raise PolarqaError(f"There is no measure '{unknown[0]}'. Choose from {', '.join(choices)}.")
    folder = DataFolder(data)
    evaluation = Evaluation(folder, reader_system(Reader(model), thorough), limit, _report_progress)
    signature = f"polarqa {__version__}|model:{model}|limit:{limit or 'none'}|thorough:{'yes' if thorough else 'no'}"
    scores = []
    for name in measure or choices:
        if name == _REPLIES:
            score = reply_polarity(Judge(Model.find(model)), folder.rows("statements/dev")[:limit])
        else:
            score = evaluation.score(name)
        scores.append(score)
        if not as_json:
            print(f"{score.label:40} {score.summary():28} {score.rows:5} rows", flush=True)
    print(json.dumps({"signature": signature, "scores": list(map(asdict, scores))}, indent=2) if as_json else signature)


def _report_progress(name: str, done: int, total: int) -> None:
    if done % _ROWS_A_MESSAGE == 0 and done < total:
        _log.info("%s: %d of %d rows", name, done, total)
