"""Trains a judge's network on examples, for the reader and for the rewriter's classifier."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import Random

from polarqa.judging.inputs import encode
from polarqa.networks.reading import JudgeNetwork
from polarqa.runtime.checkpoints import JUDGE_BASE, TOKENIZER
from polarqa.runtime.tokenizer import plain_text_tokenizer
from polarqa.training.reader.examples import Example
from polarqa.training.reader.loss import Batch, judge_loss
from polarqa.training.reader.pretrained import prepare_for_training, pretrained_judge
from polarqa.training.setup import frozen_dtype
from polarqa.training.trainer import Round, Trainer

_MAX_TRAINING_TOKENS = 288


def adaptable_judge(device: str) -> JudgeNetwork:
    network = pretrained_judge()
    prepare_for_training(network, rank=16, frozen_layers=4, dtype=frozen_dtype(device))
    return network.to(device)


def run_judge_training(network: JudgeNetwork, rounds: Sequence[Round[Example]], checkpoint: Path, seed: int) -> None:
    tokenizer = plain_text_tokenizer(JUDGE_BASE.fetch(TOKENIZER))

    def encoded(drawn: Round[Example], random: Random) -> Batch:
        pairs = [(example, encode(tokenizer, example.passage)) for example in drawn.draw(random)]
        return [pair for pair in pairs if len(pair[1].tokens) <= _MAX_TRAINING_TOKENS]

    trainer = Trainer(
        network,
        loss=partial(judge_loss, network),
        size=lambda pair: len(pair[1].tokens),
        learning_rate=lambda name: 5e-5 if name.startswith("summary") else 4e-4,
        checkpoint=checkpoint,
        step_tokens=2100,
    )
    trainer.run([Round(partial(encoded, one), one.rates) for one in rounds], seed)
