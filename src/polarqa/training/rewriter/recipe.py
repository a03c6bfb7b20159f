"""The recipe for the shipped rewriter: teach the encoder to parse, train everything together, then calibrate."""

import logging
from dataclasses import asdict
from functools import partial
from pathlib import Path
from random import Random

import torch
from torch import nn

from polarqa.evaluation.datasets import DataFolder
from polarqa.networks.graphs import load_weights
from polarqa.networks.lora import add_adapters
from polarqa.networks.rewriting import RewriterNetwork
from polarqa.networks.t5 import Norm
from polarqa.rewriting.flags import Thresholds
from polarqa.runtime.checkpoints import REWRITER_BASE, WEIGHTS
from polarqa.runtime.model import Model, write_settings
from polarqa.runtime.weights import MergedWeights
from polarqa.training.export import save_graphs, save_trained_weights
from polarqa.training.rewriter.calibration import calibrate
from polarqa.training.rewriter.classifier import train_classifier
from polarqa.training.rewriter.examples import Example
from polarqa.training.rewriter.flagging import fit_thresholds
from polarqa.training.rewriter.loss import encode_batch, rewriter_loss
from polarqa.training.rewriter.mixture import Mixture
from polarqa.training.setup import checkpoint_folder, frozen_dtype
from polarqa.training.trainer import Round, Trainer

PARSING_ROUND = {"gum": 2300, "craft": 300}
FULL_ROUND = {"replies": 9000, "evidence": 1000, "gum": 500}

_ENCODER_RANK, _DECODER_RANK = 24, 40
_LAYERS_SET_BY_PARSING = 4
_THRESHOLD_ROWS = 400

_log = logging.getLogger(__name__)


def train_rewriter(data: DataFolder, folder: Path, seed: int, device: str, has_flags: bool = True) -> None:
    """Leaves a rewriter in `folder`. Run again with the same seed, it resumes from the checkpoints there."""
    checkpoints = checkpoint_folder(folder, "rewriter", f"seed-{seed}{'' if has_flags else '-no-flags'}", device)
    torch.manual_seed(seed)
    network = adaptable(device, has_flags)
    thresholds = train_network(network, Mixture(data), checkpoints, seed)
    settings = {"seed": seed, "thresholds": thresholds._asdict()}
    model = Model({"rewriter": folder}, {"rewriter": settings})
    save_trained_weights(network, model.weights("rewriter"))
    _log.info("Training the classifier.")
    classifier = train_classifier(data, checkpoints / "classifier.safetensors", seed, device)
    save_trained_weights(classifier, model.weights("classifier"))
    for name in ("rewriter", "classifier"):
        save_graphs(model, name)
    _log.info("Calibrating on the held-out rows.")
    write_settings(folder, "rewriter", {**settings, "calibration": asdict(calibrate(model, data, device))})


def train_network(network: RewriterNetwork, mixture: Mixture, checkpoints: Path, seed: int) -> Thresholds:
    def train(name: str, counts: dict[str, int], thresholds: Thresholds, step_tokens: int) -> None:
        _log.info("Training the %s.", name)
        loss, checkpoint = partial(rewriter_loss, network, thresholds), checkpoints / f"{name}.safetensors"
        trainer = Trainer[Example](network, loss, lambda example: example.size, learning_rate, checkpoint, step_tokens)
        trainer.run([Round(partial(mixture.draw, counts), (1, 0))], seed)

    train("parser", PARSING_ROUND, Thresholds(1, 1), step_tokens=700)
    thresholds = _thresholds(network, mixture)
    # Leaving the lowest layers alone saves a tenth of the time.
    settled = [tensor for tensor in network.encoder.block[:_LAYERS_SET_BY_PARSING].parameters() if tensor.requires_grad]
    for tensor in settled:
        tensor.requires_grad_(False)
    train("rewriter", FULL_ROUND, thresholds, step_tokens=1400)
    for tensor in settled:
        tensor.requires_grad_(True)
    return thresholds


def adaptable(device: str, has_flags: bool = True) -> RewriterNetwork:
    """The base model, frozen but for adapters, heads, the decoder's norms and, unless it has none, its flag tables."""
    network = RewriterNetwork()
    load_weights(network, MergedWeights(REWRITER_BASE.fetch(WEIGHTS)))
    network.requires_grad_(False)
    for name, module in network.named_modules():
        if name.startswith("heads") or (name.startswith("decoder") and isinstance(module, Norm)):
            module.requires_grad_(True)
        elif isinstance(module, nn.Linear):
            module.to(frozen_dtype(device))
    for layer in network.decoder.layers:
        layer.cross.flag_keys.requires_grad = layer.cross.flag_values.requires_grad = has_flags
    add_adapters(network.encoder, _ENCODER_RANK)
    add_adapters(network.decoder, _DECODER_RANK)
    return network.to(device)


def learning_rate(name: str) -> float:
    return 2e-2 if ".flag_" in name else 1.5e-3 if name.startswith("decoder") else 1e-3


@torch.no_grad()
def _thresholds(network: RewriterNetwork, mixture: Mixture) -> Thresholds:
    examples = mixture.draw({"replies": _THRESHOLD_ROWS}, Random(0))
    return fit_thresholds(
        (example.target, encode_batch(network, [example])[0].phrases.cpu().numpy())
        for example in examples
        if example.target
    )
