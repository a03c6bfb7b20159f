"""T5's vocabulary: text to tokens and back with no character lost, and a vector for each word."""

import re
import unicodedata
import zlib
from functools import lru_cache
from itertools import takewhile
from operator import eq

import numpy as np
from tokenizers import Tokenizer

from polarqa.documents.document import whole_characters
from polarqa.errors import ReplyError
from polarqa.rewriting.words import has_digit
from polarqa.runtime.tokenizer import PLACEHOLDERS
from polarqa.runtime.weights import Weight

START, END = 0, 1

_CONTROL_TOKENS = 3
_SPACE = "▁"
_PLACEHOLDER = re.compile(f"[{PLACEHOLDERS}]")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\ufeff]")


class Vocabulary:
    def __init__(self, tokenizer: Tokenizer, token_vectors: Weight) -> None:
        self.tokenizer, self._token_vectors = tokenizer, token_vectors
        pieces = tokenizer.get_vocab()
        self.spellings = [""] * len(token_vectors)
        for piece, token in pieces.items():
            self.spellings[token] = piece.replace(_SPACE, " ") if token >= _CONTROL_TOKENS else ""
        known = {piece for piece in pieces if len(piece) == 1} - {_SPACE, *PLACEHOLDERS}
        self.unspellable = re.compile(f"[^ {re.escape(''.join(sorted(known)))}]+")
        self.vector = lru_cache(maxsize=5000)(self._vector)

    def tokens(self, text: str) -> list[int]:
        tokens: list[int] = self.tokenizer.encode(text).ids
        return tokens

    def _vector(self, stem: str) -> Weight:
        """Of unit length. A number or a code is like nothing but itself."""
        if has_digit(stem):
            vector = np.random.default_rng(zlib.crc32(stem.encode())).standard_normal(self._token_vectors.shape[1])
        else:
            tokens = self.tokens(stem)
            vector = np.array([len(self.spellings[token].strip()) for token in tokens]) @ self._token_vectors[tokens]
        return np.asarray(vector / max(float(np.linalg.norm(vector)), 1e-9), np.float32)


def with_likeliest_placeholders(written: str, given: str) -> str:
    """The decoder copies a placeholder well, but often takes one for another. Its neighbours show which it means."""
    options = list(_PLACEHOLDER.finditer(given))

    def likeliest(own: re.Match[str]) -> str:
        def likeness(option: re.Match[str]) -> tuple[int, bool]:
            before = _agreeing(written[: own.start()][::-1], given[: option.start()][::-1])
            return before + _agreeing(written[own.end() :], given[option.end() :]), option[0] == own[0]

        return max(options, key=likeness, default=own)[0]

    return _PLACEHOLDER.sub(likeliest, written)


def _agreeing(one: str, other: str) -> int:
    """How many characters the two start with in common."""
    return sum(takewhile(bool, map(eq, one.lower(), other.lower())))


class StandIns:
    """Gives each run of characters that T5 cannot spell a placeholder, which it has learnt to copy."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._unspellable = vocabulary.unspellable
        self._placeholders: dict[str, str] = {}

    def __len__(self) -> int:
        return len(self._placeholders)

    def masked(self, text: str) -> str:
        spaced = " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", whole_characters(text))).split())
        return self._unspellable.sub(lambda run: self._placeholder(run[0]), spaced)

    def restored(self, text: str) -> str:
        originals: dict[int, str | None] = dict.fromkeys(map(ord, PLACEHOLDERS))
        return text.translate(originals | {ord(placeholder): run for run, placeholder in self._placeholders.items()})

    def _placeholder(self, run: str) -> str:
        if run not in self._placeholders:
            if len(self) == len(PLACEHOLDERS):
                raise ReplyError(f"The text is over the limit of {len(self)} different symbols and foreign words.")
            self._placeholders[run] = PLACEHOLDERS[len(self)]
        return self._placeholders[run]
