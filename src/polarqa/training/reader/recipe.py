"""The recipe for the shipped reader: train the ranker and the judge, export them, then calibrate."""

import logging
from dataclasses import asdict
from functools import partial
from pathlib import Path

import torch

from polarqa.evaluation.datasets import DataFolder
from polarqa.networks.reading import JudgeNetwork, RankerNetwork
from polarqa.reading.shortlist import Shortlister
from polarqa.runtime.build import EMBEDDINGS
from polarqa.runtime.checkpoints import RANKER_BASE, TOKENIZER, WEIGHTS
from polarqa.runtime.model import Model, write_settings
from polarqa.runtime.tokenizer import plain_text_tokenizer
from polarqa.runtime.weights import MergedWeights, word_vectors
from polarqa.training.export import save_graphs, save_trained_weights
from polarqa.training.reader.calibration import calibrate
from polarqa.training.reader.judging import adaptable_judge, run_judge_training
from polarqa.training.reader.mixture import Mixture
from polarqa.training.reader.pretrained import prepare_for_training, pretrained_ranker
from polarqa.training.reader.ranking import Group, RankingMixture, ranker_loss
from polarqa.training.setup import checkpoint_folder, frozen_dtype
from polarqa.training.sources import Sources
from polarqa.training.trainer import Round, Trainer

_log = logging.getLogger(__name__)


def train_reader(data: DataFolder, folder: Path, seed: int, device: str) -> None:
    """Leaves a reader in `folder`. Run again with the same seed, it resumes from the checkpoints there."""
    checkpoints, sources = checkpoint_folder(folder, "reader", f"seed-{seed}", device), Sources(data)
    model = Model({"reader": folder}, {"reader": {}})
    for name, train in (("ranker", train_ranker), ("judge", train_judge)):
        _log.info("Training the %s.", name)
        torch.manual_seed(seed)
        save_trained_weights(train(sources, checkpoints / f"{name}.safetensors", seed, device), model.weights(name))
        save_graphs(model, name)
    _log.info("Calibrating on the held-out rows.")
    write_settings(folder, "reader", {"seed": seed, "calibration": asdict(calibrate(model, sources, device))})


def train_ranker(sources: Sources, checkpoint: Path, seed: int, device: str) -> RankerNetwork:
    network = pretrained_ranker()
    prepare_for_training(network, rank=16, frozen_layers=1, dtype=frozen_dtype(device))
    trainer = Trainer[Group](
        network.to(device),
        loss=partial(ranker_loss, network),
        size=lambda group: group.size,
        learning_rate=lambda name: 3e-4 if name.startswith("encoder") else 5e-5,
        checkpoint=checkpoint,
        step_tokens=2100,
    )
    trainer.run([Round(RankingMixture(sources, _shortlister()).draw, rates=(1, 0))], seed)
    return network


def train_judge(sources: Sources, checkpoint: Path, seed: int, device: str) -> JudgeNetwork:
    network, mixture = adaptable_judge(device), Mixture(sources, _shortlister())
    run_judge_training(network, [Round(mixture.broad, (1, 1)), Round(mixture.close, (1, 0))], checkpoint, seed)
    return network


def _shortlister() -> Shortlister:
    embeddings = MergedWeights(RANKER_BASE.fetch(WEIGHTS))[EMBEDDINGS["ranker"]]
    return Shortlister(plain_text_tokenizer(RANKER_BASE.fetch(TOKENIZER)), word_vectors(embeddings))
