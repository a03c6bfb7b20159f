"""The first run: base weights and trained weights go into the shipped graphs, and the result into the cache."""

import logging
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from safetensors import SafetensorError

from polarqa.errors import ModelError
from polarqa.runtime.checkpoints import TOKENIZER, WEIGHTS
from polarqa.runtime.compression import compress_weights
from polarqa.runtime.model import NETWORKS, Model
from polarqa.runtime.openvino_import import openvino
from polarqa.runtime.tokenizer import plain_text_tokenizer
from polarqa.runtime.weights import MergedWeights, Weight, word_vectors

WORD_VECTORS = "words.npy"
EMBEDDINGS = {"ranker": "bert.embeddings.word_embeddings.weight", "rewriter": "shared.weight"}

_log = logging.getLogger(__name__)


def built(model: Model, network: str) -> Path:
    """The network's folder in the cache, built now if it is not there. Safe to call from many processes."""
    place = model.build_folder(network)
    if place.is_dir():
        return place
    try:
        place.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(place.with_suffix(".lock")):
            if not place.is_dir():
                unfinished = place.with_suffix(".part")
                shutil.rmtree(unfinished, ignore_errors=True)
                unfinished.mkdir()
                _build(model, network, unfinished)
                unfinished.rename(place)
    except OSError as error:
        raise ModelError(
            f"Cannot write to {place.parent}: {error.strerror}. Set POLARQA_CACHE to another folder."
        ) from error
    except (SafetensorError, RuntimeError) as error:
        cause = str(error).strip().splitlines()[-1]
        folder = model.weights(network).parent
        raise ModelError(f"Cannot build the {network} of {folder} in {place.parent}: {cause}") from error
    return place


def merged_weights(model: Model, network: str) -> MergedWeights:
    return MergedWeights(NETWORKS[network].base.fetch(WEIGHTS), model.weights(network))


def _build(model: Model, network: str, folder: Path) -> None:
    base = NETWORKS[network].base
    _log.info("Preparing the %s from %s (%d MB). This happens once.", network, base.repository, base.megabytes)
    plain_text_tokenizer(base.fetch(TOKENIZER)).save(str(folder / TOKENIZER), pretty=False)
    weights = merged_weights(model, network)
    if network in EMBEDDINGS:
        np.save(folder / WORD_VECTORS, word_vectors(weights[EMBEDDINGS[network]]))
    for name, path in model.graphs(network).items():
        graph = _filled_in(path, weights)
        if name == "decoder":
            compress_weights(graph)
        openvino.save_model(graph, folder / f"{name}.xml", compress_to_fp16=False)


def _filled_in(path: Path, weights: Mapping[str, Weight]) -> Any:
    graph = openvino.Core().read_model(path)
    for parameter in graph.get_parameters():
        name = parameter.get_friendly_name()
        if name in weights:
            parameter.output(0).replace(openvino.op.Constant(weights[name], shared_memory=True).output(0))
            graph.remove_parameter(parameter)
    graph.validate_nodes_and_infer_types()
    # Folding what depends on weights alone takes many seconds, which every later start would pay again.
    passes = openvino.passes.Manager()
    passes.register_pass(openvino.passes.ConstantFolding())
    passes.run_passes(graph)
    return graph
