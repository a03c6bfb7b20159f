"""The judge: one passage in; a verdict, and the part that each sentence plays, out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from polarqa.errors import DocumentError
from polarqa.judging.inputs import Passage, encode
from polarqa.runtime.engine import Arrays
from polarqa.runtime.loading import load
from polarqa.runtime.model import Model

MAX_PASSAGE_TOKENS = 3000

Floats = NDArray[np.floating]


@dataclass(frozen=True)
class Judgement:
    """Logits, in the order of `polarqa.labels`, for a passage of S sentences."""

    verdict: Floats  # [4]
    polarity: Floats  # [4], for replies
    category: Floats  # [4], for replies
    stance: Floats  # [S, 2]: whether the sentence is evidence for yes, and for no
    rank: Floats  # [S]: which sentence a reader should see first
    strength: Floats  # [S, 7]: strong, then each reason for being weak


def softmax(logits: Floats) -> Floats:
    shifted = np.exp(logits.astype(np.float64) - logits.max())
    return np.asarray(shifted / shifted.sum())


def sigmoid(logits: Floats) -> Floats:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


class Judge:
    def __init__(self, model: Model, device: str = "cpu", network: str = "judge") -> None:
        """The rewriter's "classifier" is a judge too."""
        loaded = load(model, network, device)
        self._tokenizer, self._engine = loaded.tokenizer, loaded.engines[network]
        self.streams = self._engine.streams

    def judge(self, passages: Sequence[Passage]) -> list[Judgement]:
        return [Judgement(**outputs) for outputs in self._engine.run(map(self._inputs, passages))]

    def _inputs(self, passage: Passage) -> Arrays:
        encoded = encode(self._tokenizer, passage)
        if len(encoded.tokens) > MAX_PASSAGE_TOKENS:
            start = " ".join(passage.sentences[0][:30].split())
            raise DocumentError(
                f'The passage that starts "{start}" is over the limit of {MAX_PASSAGE_TOKENS:,} tokens.'
            )
        return {"tokens": np.array(encoded.tokens), "pooling": encoded.pooling()}
