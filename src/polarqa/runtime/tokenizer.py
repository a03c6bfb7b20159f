"""Tokenizers that read `[SEP]` and its kind, typed by a user, as ordinary text."""

import json
from pathlib import Path

from tokenizers import Tokenizer

PLACEHOLDERS = "".join(chr(0xE000 + number) for number in range(100))
"""Private-use characters that spell T5's sentinel tokens. They stand in for what its vocabulary lacks."""


def plain_text_tokenizer(tokenizer_file: Path) -> Tokenizer:
    """The checkpoint's tokenizer with no way to produce a control token, and no padding or truncation.

    Callers add the control tokens by id and never reconfigure it, which makes it safe to share between threads.
    """
    spec = json.loads(tokenizer_file.read_text(encoding="utf-8"))
    controls = {token["content"] for token in spec["added_tokens"]}
    spec.update(added_tokens=[], post_processor=None, padding=None, truncation=None)
    if spec["model"]["type"] == "Unigram":
        # Unigram also matches them as vocabulary pieces. No piece can match across a space.
        renamed = {piece: f"{piece} " for piece in controls}
        renamed |= {f"<extra_id_{number}>": placeholder for number, placeholder in enumerate(PLACEHOLDERS)}
        spec["model"]["vocab"] = [[renamed.get(piece, piece), score] for piece, score in spec["model"]["vocab"]]
    return Tokenizer.from_str(json.dumps(spec))
