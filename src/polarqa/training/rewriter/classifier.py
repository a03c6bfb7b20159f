"""The second opinion on polarity: a copy of the shipped judge, trained further on replies alone."""

from pathlib import Path
from random import Random

from safetensors.torch import load_file

from polarqa.evaluation.datasets import DataFolder
from polarqa.networks.graphs import load_weights
from polarqa.networks.reading import JudgeNetwork
from polarqa.runtime.model import Model
from polarqa.training.reader.examples import Example
from polarqa.training.reader.judging import adaptable_judge, run_judge_training
from polarqa.training.reader.public_sets import reply
from polarqa.training.replies import labelled_replies
from polarqa.training.setup import sample
from polarqa.training.trainer import Round

_WRITTEN_REPLIES, _STATEMENTS = 3300, 200


def train_classifier(data: DataFolder, checkpoint: Path, seed: int, device: str) -> JudgeNetwork:
    rows, network = labelled_replies(data).training, adaptable_judge(device)
    load_weights(network, load_file(Model.find("default").weights("judge")))

    def draw(random: Random) -> list[Example]:
        real = [row for row in rows if row["source"] != "model_written"]
        written = sample((row for row in rows if row["source"] == "model_written"), _WRITTEN_REPLIES, random)
        # A statement is checked by reading it, less its "Yes," or "No,", as a reply.
        stated = sample((row for row in rows if row["statement"]), _STATEMENTS, random)
        return list(
            map(reply, real + written + [{**row, "answer": row["statement"].partition(" ")[2]} for row in stated])
        )

    run_judge_training(network, [Round(draw, (1, 0))], checkpoint, seed)
    return network
