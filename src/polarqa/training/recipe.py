"""The recipe for the shipped reader: train the ranker and the judge, export them, then calibrate."""

import json
import logging
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from random import Random

import torch
from safetensors.numpy import load_file

from polarqa.errors import ModelError
from polarqa.evaluation.datasets import DataFolder
from polarqa.judging.inputs import EncodedPassage, encode
from polarqa.reading.shortlist import Shortlister
from polarqa.runtime.build import word_vectors
from polarqa.runtime.checkpoints import JUDGE_BASE, RANKER_BASE, TOKENIZER, WEIGHTS
from polarqa.runtime.model import MODEL_FORMAT, SETTINGS, Model
from polarqa.runtime.tokenizer import plain_text_tokenizer
from polarqa.training.calibration import calibrate
from polarqa.training.examples import Example
from polarqa.training.export import save_graph, save_trained_weights
from polarqa.training.loss import judge_loss
from polarqa.training.mixture import Mixture
from polarqa.training.networks import (
    JudgeNetwork,
    RankerNetwork,
    prepare_for_training,
    pretrained_judge,
    pretrained_ranker,
)
from polarqa.training.ranking import Group, RankingMixture, ranker_loss
from polarqa.training.sources import Sources
from polarqa.training.trainer import Round, Trainer

_ADAPTER_RANK = 16
_MAX_TRAINING_TOKENS = 288

_log = logging.getLogger(__name__)


def train_reader(data: DataFolder, folder: Path, seed: int, device: str) -> None:
    """Leaves a model in `folder`. Run again with the same seed, it resumes from the checkpoints there."""
    if device not in ("cpu", "cuda") or (device == "cuda" and not torch.cuda.is_available()):
        raise ModelError(f"PyTorch has no device '{device}' here. Name cpu, or cuda where there is a GPU.")
    if (folder / SETTINGS).exists():
        raise ModelError(f"{folder} already holds a finished model. Name another folder.")
    sources = Sources(data)
    checkpoints = folder / f"checkpoints-seed-{seed}"
    checkpoints.mkdir(parents=True, exist_ok=True)
    model = Model(folder, {"format": MODEL_FORMAT, "seed": seed})
    for name, train, architecture in (("ranker", train_ranker, RankerNetwork), ("judge", train_judge, JudgeNetwork)):
        _log.info("Training the %s.", name)
        save_trained_weights(train(sources, checkpoints, seed, device), model.weights(name))
        save_graph(architecture(), model.graph(name))
    _log.info("Calibrating on the held-out rows.")
    settings = {**model.settings, "calibration": asdict(calibrate(model, sources))}
    (folder / SETTINGS).write_text(json.dumps(settings, indent=2) + "\n", encoding="utf-8")


def train_ranker(sources: Sources, checkpoints: Path, seed: int, device: str) -> RankerNetwork:
    torch.manual_seed(seed)
    network = pretrained_ranker()
    prepare_for_training(network, _ADAPTER_RANK, frozen_layers=1, dtype=_frozen_dtype(device))
    network.to(device)
    trainer = Trainer[Group](
        network,
        loss=partial(ranker_loss, network),
        size=lambda group: group.size,
        learning_rate=lambda name: 3e-4 if name.startswith("encoder") else 5e-5,
        checkpoint=checkpoints / "ranker.checkpoint.safetensors",
    )
    trainer.run([Round(RankingMixture(sources, _shortlister()).draw, rates=(1, 0))], seed)
    return network


def train_judge(sources: Sources, checkpoints: Path, seed: int, device: str) -> JudgeNetwork:
    torch.manual_seed(seed)
    network = pretrained_judge()
    prepare_for_training(network, _ADAPTER_RANK, frozen_layers=4, dtype=_frozen_dtype(device))
    network.to(device)
    tokenizer = plain_text_tokenizer(JUDGE_BASE.fetch(TOKENIZER))

    def encoded(draw: Callable[[Random], list[Example]], random: Random) -> list[tuple[Example, EncodedPassage]]:
        pairs = [(example, encode(tokenizer, example.passage)) for example in draw(random)]
        return [pair for pair in pairs if len(pair[1].tokens) <= _MAX_TRAINING_TOKENS]

    mixture = Mixture(sources, _shortlister())
    rounds = [Round(partial(encoded, mixture.broad), rates=(1, 1)), Round(partial(encoded, mixture.close), (1, 0))]
    trainer = Trainer[tuple[Example, EncodedPassage]](
        network,
        loss=partial(judge_loss, network),
        size=lambda pair: len(pair[1].tokens),
        learning_rate=lambda name: 5e-5 if name.startswith("summary") else 4e-4,
        checkpoint=checkpoints / "judge.checkpoint.safetensors",
    )
    trainer.run(rounds, seed)
    return network


def _shortlister() -> Shortlister:
    tokenizer = plain_text_tokenizer(RANKER_BASE.fetch(TOKENIZER))
    return Shortlister(tokenizer, word_vectors(load_file(RANKER_BASE.fetch(WEIGHTS))))


def _frozen_dtype(device: str) -> torch.dtype:
    """Without hardware for it, bfloat16 is many times slower than float32."""
    has_bfloat16 = device != "cpu" or torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if has_bfloat16 else torch.float32
