"""A model folder: what we trained, which base checkpoints it extends, and where its runnable form is cached."""

import hashlib
import json
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from polarqa.errors import ModelError
from polarqa.runtime.checkpoints import JUDGE_BASE, RANKER_BASE

MODEL_FORMAT = 1
SETTINGS = "model.json"
NETWORKS = {"judge": JUDGE_BASE, "ranker": RANKER_BASE}
SHIPPED = Path(__file__).parent.parent / "models"

_BUILD_FORMAT = 1


def shipped_names() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob(f"*/{SETTINGS}"))


def cache_folder() -> Path:
    return Path(os.environ.get("POLARQA_CACHE") or user_cache_path("polarqa", appauthor=False))


@dataclass(frozen=True)
class Model:
    folder: Path
    settings: dict[str, Any]

    @classmethod
    def find(cls, name_or_folder: str | os.PathLike[str]) -> "Model":
        names = shipped_names()
        folder = SHIPPED / name_or_folder if name_or_folder in names else Path(name_or_folder)
        if not (folder / SETTINGS).is_file():
            raise ModelError(f"There is no model '{name_or_folder}'. Name {' or '.join(names)}, or a model's folder.")
        try:
            settings = json.loads((folder / SETTINGS).read_bytes())
            version = settings["format"]
        except (ValueError, KeyError, TypeError) as error:
            raise ModelError(f"{folder / SETTINGS} is damaged, or is not a polarqa model's.") from error
        if version != MODEL_FORMAT:
            raise ModelError(f"{folder} has model format {version}; this polarqa reads {MODEL_FORMAT}. Upgrade it.")
        model = cls(folder, settings)
        for network in NETWORKS:
            for file in (model.graph(network), model.weights(network)):
                if not file.is_file():
                    raise ModelError(f"The model in {folder} lacks {file.name}.")
        return model

    def graph(self, network: str) -> Path:
        return self.folder / f"{network}.onnx"

    def weights(self, network: str) -> Path:
        return self.folder / f"{network}.safetensors"

    @cached_property
    def builds(self) -> dict[str, Path]:
        """Each network's place in the cache, named for all that goes into it. It exists only once it is whole."""
        places = {}
        for network, base in NETWORKS.items():
            digest = hashlib.sha256(f"{_BUILD_FORMAT} {base.revision}".encode())
            for file in (self.graph(network), self.weights(network)):
                digest.update(file.read_bytes())
            places[network] = cache_folder() / f"{network}-{digest.hexdigest()[:16]}"
        return places
