"""A model folder: what we trained, which base checkpoints it extends, and where its runnable form is cached."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_cache_path

from polarqa.errors import ModelError
from polarqa.runtime.checkpoints import JUDGE_BASE, RANKER_BASE, REWRITER_BASE, Checkpoint


class NetworkFiles(NamedTuple):
    part: str
    base: Checkpoint
    graphs: tuple[str, ...]


MODEL_FORMAT = 1
SETTINGS = "model.json"
PARTS = ("reader", "rewriter")
NETWORKS = {
    "judge": NetworkFiles("reader", JUDGE_BASE, ("judge",)),
    "ranker": NetworkFiles("reader", RANKER_BASE, ("ranker",)),
    "rewriter": NetworkFiles("rewriter", REWRITER_BASE, ("encoder", "memory", "decoder")),
    "classifier": NetworkFiles("rewriter", JUDGE_BASE, ("classifier",)),
}
SHIPPED = Path(__file__).parent.parent / "models"

_BUILD_FORMAT = 2


def shipped_names() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob(f"*/{SETTINGS}"))


def cache_folder() -> Path:
    return Path(os.environ.get("POLARQA_CACHE") or user_cache_path("polarqa", appauthor=False))


@dataclass(frozen=True)
class Model:
    """Both fields are by part: the reader and the rewriter are trained apart, and may lie in different folders."""

    folders: dict[str, Path]
    settings: dict[str, dict[str, Any]]

    @classmethod
    def find(cls, name_or_folder: "str | os.PathLike[str] | Model") -> "Model":
        """A part that the folder lacks is the default model's."""
        if isinstance(name_or_folder, Model):
            return name_or_folder
        names = shipped_names()
        folder = SHIPPED / name_or_folder if name_or_folder in names else Path(name_or_folder)
        if not (folder / SETTINGS).is_file():
            raise ModelError(f"There is no model '{name_or_folder}'. Name {' or '.join(names)}, or a model's folder.")
        model = cls({}, {})
        for source in (SHIPPED / "default", folder):
            for part, settings in read_settings(source).items():
                model.folders[part], model.settings[part] = source, settings
        for network in NETWORKS:
            for file in model.files(network):
                if not file.is_file():
                    raise ModelError(f"The model in {folder} lacks {file.name}.")
        return model

    def weights(self, network: str) -> Path:
        return self.folders[NETWORKS[network].part] / f"{network}.safetensors"

    def graphs(self, network: str) -> dict[str, Path]:
        return {graph: self.weights(network).with_name(f"{graph}.onnx") for graph in NETWORKS[network].graphs}

    def files(self, network: str) -> list[Path]:
        return [*self.graphs(network).values(), self.weights(network)]

    def build_folder(self, network: str) -> Path:
        """The network's place in the cache, named for all that goes into it. It exists only once it is whole."""
        digest = hashlib.sha256(f"{_BUILD_FORMAT} {NETWORKS[network].base.revision}".encode())
        for file in self.files(network):
            digest.update(file.read_bytes())
        return cache_folder() / f"{network}-{digest.hexdigest()[:16]}"


def read_settings(folder: Path) -> dict[str, dict[str, Any]]:
    """By part, for the parts that the folder holds."""
    damaged = ModelError(f"{folder / SETTINGS} is damaged, or is not a polarqa model's.")
    try:
        settings = json.loads((folder / SETTINGS).read_bytes())
        version = settings["format"]
    except (ValueError, KeyError, TypeError) as error:
        raise damaged from error
    if version != MODEL_FORMAT:
        raise ModelError(f"{folder} has model format {version}; this polarqa reads {MODEL_FORMAT}. Upgrade it.")
    if not (parts := {part: settings[part] for part in PARTS if part in settings}):
        raise damaged
    return parts


def write_settings(folder: Path, part: str, settings: dict[str, Any]) -> None:
    """Keeps the folder's other part, if it has one."""
    parts = read_settings(folder) if (folder / SETTINGS).exists() else {}
    text = json.dumps({"format": MODEL_FORMAT, **parts, part: settings}, indent=2)
    (folder / SETTINGS).write_text(f"{text}\n", encoding="utf-8")
