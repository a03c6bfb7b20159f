"""The first run: base weights and trained weights go into the shipped graph, and the result into the cache."""

import logging
import shutil
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file

from polarqa.errors import ModelError
from polarqa.runtime.checkpoints import TOKENIZER, WEIGHTS
from polarqa.runtime.model import NETWORKS, Model
from polarqa.runtime.openvino_import import openvino
from polarqa.runtime.tokenizer import plain_text_tokenizer

GRAPH = "graph.xml"
WORD_VECTORS = "words.npy"

_log = logging.getLogger(__name__)


def built(model: Model, network: str) -> Path:
    """The network's folder in the cache, built now if it is not there. Safe to call from many processes."""
    place = model.builds[network]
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
        raise ModelError(f"Cannot build the {network} of {model.folder} in {place.parent}: {cause}") from error
    return place


def word_vectors(ranker_weights: dict[str, NDArray[np.float32]]) -> NDArray[np.float32]:
    """The ranker's own embeddings, scaled so that a dot product says how alike two words are."""
    table = ranker_weights["bert.embeddings.word_embeddings.weight"]
    centred = table - table.mean(0)
    return np.asarray(centred / np.linalg.norm(centred, axis=1, keepdims=True))


def _build(model: Model, network: str, folder: Path) -> None:
    base = NETWORKS[network]
    _log.info("Preparing the %s from %s (%d MB). This happens once.", network, base.repository, base.megabytes)
    plain_text_tokenizer(base.fetch(TOKENIZER)).save(str(folder / TOKENIZER), pretty=False)
    weights = load_file(base.fetch(WEIGHTS)) | load_file(model.weights(network))
    if network == "ranker":
        np.save(folder / WORD_VECTORS, word_vectors(weights))
    graph = openvino.Core().read_model(model.graph(network))
    for parameter in graph.get_parameters():
        name = parameter.get_friendly_name()
        if name not in weights:
            continue
        weight, layer = weights.pop(name).astype(np.float32), name.removesuffix(".weight")
        if f"{layer}.up" in weights:
            weight += weights[f"{layer}.up"].astype(np.float32) @ weights[f"{layer}.down"].astype(np.float32)
        parameter.output(0).replace(openvino.op.Constant(weight, shared_memory=True).output(0))
        graph.remove_parameter(parameter)
    graph.validate_nodes_and_infer_types()
    # Folding what depends on weights alone takes many seconds, which every later start would pay again.
    passes = openvino.passes.Manager()
    passes.register_pass(openvino.passes.ConstantFolding())
    passes.run_passes(graph)
    openvino.save_model(graph, folder / GRAPH, compress_to_fp16=False)
