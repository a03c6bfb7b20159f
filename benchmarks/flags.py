"""What mention flags add: two stock decoders, trained alike on the shipped encoder's states, with flags and without.

Both then decode the development rows greedily from the reference's "Yes," or "No,", with no second try.
"""

import argparse
import tempfile
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from polarqa import Rewriter
from polarqa.evaluation.datasets import DataFolder
from polarqa.evaluation.statements import Rewrite, RewritingEvaluation
from polarqa.networks.rewriting import RewriterNetwork
from polarqa.rewriting.decoding import Decoder
from polarqa.rewriting.writer import Writer
from polarqa.runtime.pytorch import TorchEngine
from polarqa.training.replies import labelled_replies
from polarqa.training.rewriter.examples import pair_example
from polarqa.training.rewriter.flagging import training_flags
from polarqa.training.rewriter.loss import statement_loss
from polarqa.training.rewriter.pairs import from_reply
from polarqa.training.rewriter.recipe import adaptable, learning_rate
from polarqa.training.trainer import Round, Trainer


def encoded(writer: Writer, rows: list[dict]) -> list[tuple]:
    """Each row's target, flags and encoder states."""
    items = []
    for example in (pair_example(from_reply(row), writer.vocabulary) for row in rows):
        outputs = writer.encoder.infer({"tokens": example.tokens[None], "spans": example.spans})
        flags = training_flags(example.target, outputs["phrases"], writer.thresholds, Random(len(items)))
        items.append((example.target, flags, torch.from_numpy(outputs["states"][0])))
    return items


def trained(items: list[tuple], has_flags: bool) -> RewriterNetwork:
    torch.manual_seed(0)
    network = adaptable("cpu", has_flags)

    def loss(batch: list[tuple]) -> torch.Tensor:
        targets, flags, states = map(list, zip(*batch, strict=True))
        padded = pad_sequence(states, batch_first=True)
        return statement_loss(network, targets, flags, padded, ~padded.any(-1))

    with tempfile.TemporaryDirectory() as folder:
        trainer = Trainer(network, loss, lambda item: len(item[2]), learning_rate, Path(folder, "state"), 700)
        trainer.run([Round(lambda _: list(items), (1, 0))], seed=0)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--rows", type=int, default=700, help="how many statements to train on")
    options = parser.parse_args()
    data, writer = DataFolder(options.data), Rewriter().writer
    items = encoded(
        writer, Random(0).sample([row for row in labelled_replies(data).training if row["statement"]], options.rows)
    )
    rows = [row for row in data.rows("statements/dev") if row["statement"]]
    analyses = writer.analyse([writer.source(from_reply(row).request) for row in rows])
    tasks = [writer.task(analysis, row["polarity"], "clauses") for analysis, row in zip(analyses, rows, strict=True)]
    print("| decoder | BLEU | ROUGE-L | % of constraints met | % passing the checks |\n|---|---|---|---|---|")
    for label, has_flags in (("with flags", True), ("without", False)):
        network = trained(items, has_flags)
        writer.decoder = Decoder(TorchEngine(network, "memory"), TorchEngine(network, "decoder"))
        written = writer.attempt(tasks, beams=1)
        said = [
            {**row, "said": Rewrite(item.text, row["polarity"], not item.problems)}
            for row, item in zip(rows, written, strict=True)
        ]
        run = RewritingEvaluation(said, lambda batch: [row["said"] for row in batch])
        bleu, rouge, sound = (next(run.scores(name)).summary() for name in ("bleu", "rouge", "sound"))
        met = 100 * np.mean([at is not None for item in written for at in item.progress.met_at])
        print(f"| {label} | {bleu} | {rouge} | {met:.1f} | {sound} |", flush=True)


if __name__ == "__main__":
    main()
