"""The recipe for the shipped reader: train, export, then fit how judgements combine."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

import torch

from polarqa.evaluation.datasets import DataFolder
from polarqa.judging.inputs import EncodedPassage, encode
from polarqa.runtime.checkpoints import JUDGE_BASE, TOKENIZER
from polarqa.runtime.tokenizer import plain_text_tokenizer
from polarqa.training.examples import Example
from polarqa.training.loss import judge_loss
from polarqa.training.mixture import Mixture
from polarqa.training.networks import JudgeNetwork, prepare_for_training, pretrained_judge
from polarqa.training.trainer import Round, Trainer

_ADAPTER_RANK = 16
_FROZEN_LAYERS = 4
_MAX_TRAINING_TOKENS = 288


def train_judge(data: DataFolder, work: Path, seed: int, device: str) -> JudgeNetwork:
    torch.manual_seed(seed)
    network = pretrained_judge()
    # Without hardware for it, bfloat16 is many times slower than float32.
    has_bfloat16 = device != "cpu" or torch.cpu.get_capabilities().get("avx512_bf16", False)
    prepare_for_training(network, _ADAPTER_RANK, _FROZEN_LAYERS, torch.bfloat16 if has_bfloat16 else torch.float32)
    network.to(device)
    tokenizer = plain_text_tokenizer(JUDGE_BASE.fetch(TOKENIZER))

    def encoded(draw: Callable[[Random], list[Example]], random: Random) -> list[tuple[Example, EncodedPassage]]:
        pairs = [(example, encode(tokenizer, example.passage)) for example in draw(random)]
        return [pair for pair in pairs if len(pair[1].tokens) <= _MAX_TRAINING_TOKENS]

    mixture = Mixture(data)
    rounds = [Round(partial(encoded, mixture.broad), rates=(1, 1))]
    trainer = Trainer[tuple[Example, EncodedPassage]](
        network,
        loss=partial(judge_loss, network),
        size=lambda pair: len(pair[1].tokens),
        learning_rate=lambda name: 5e-5 if name.startswith("summary") else 4e-4,
        checkpoint=work / "judge.checkpoint.safetensors",
    )
    trainer.run(rounds, seed)
    return network
