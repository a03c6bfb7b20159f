"""Base checkpoints: fetched from Hugging Face by name, and verified by checksum."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from polarqa.errors import ModelError

WEIGHTS = "model.safetensors"
TOKENIZER = "tokenizer.json"


@dataclass(frozen=True)
class Checkpoint:
    repository: str
    revision: str
    checksums: dict[str, str]
    """SHA-256 by file name."""
    megabytes: int

    def fetch(self, name: str) -> Path:
        """The verified file, downloaded unless Hugging Face's cache has it."""
        # Imported here: it is slow to load, and a built model never needs it.
        from huggingface_hub import constants, hf_hub_download

        constants.HF_HUB_DISABLE_TELEMETRY = True
        try:
            path = Path(hf_hub_download(self.repository, name, revision=self.revision))
        except Exception as error:  # The hub client raises its own errors, OSError and its HTTP library's.
            raise ModelError(
                f"Cannot download {self.repository} from huggingface.co ({type(error).__name__}). "
                "Run `polarqa models --download` once with a network; after that polarqa works offline."
            ) from error
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() == self.checksums[name]:
                return path
        path.resolve().unlink()
        raise ModelError(f"{name} of {self.repository} failed its checksum and was removed. Run the command again.")


JUDGE_BASE = Checkpoint(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    {
        WEIGHTS: "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
        TOKENIZER: "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
    },
    megabytes=378,
)
RANKER_BASE = Checkpoint(
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    {
        WEIGHTS: "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
        TOKENIZER: "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
    },
    megabytes=92,
)
REWRITER_BASE = Checkpoint(
    "google/flan-t5-base",
    "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    {
        WEIGHTS: "1dfb70afdcedceb9f9fae2f9b68e004ad934361fb35b9b2bd50b45ea90790fc8",
        TOKENIZER: "fe2ebbbbde2985be723e0ce18217853e4020c5e9d35bd07be2c27ab9d3ead57a",
    },
    megabytes=993,
)
