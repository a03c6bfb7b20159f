"""What the judge reads, built the same way for training and for answering."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from polarqa.documents.document import whole_characters
from polarqa.documents.lines import LINE_BORDERS
from polarqa.documents.windows import Window

_START, _SEPARATOR = 1, 2
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_NEGATIVE_OPENING = re.compile(
    r"^(is|are|was|were|do|does|did|has|have|had|ca|could|wo|would|should)n['’]?t"
    r"(?= (?:i|we|you|it|he|she|they|there|the|this|that|these|those|my|our|your|a|an)\b)",
    re.IGNORECASE,
)
_IRREGULAR_STEMS = {"ca": "can", "wo": "will"}
_PLAIN_MARKS = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "\u00ad": "", "\u200b": "", "\ufeff": ""})


@dataclass(frozen=True)
class Passage:
    question: str
    heading: str
    sentences: Sequence[str]


@dataclass(frozen=True)
class EncodedPassage:
    tokens: list[int]
    sentences: list[range]
    """Each sentence's place in `tokens`."""

    def pooling(self) -> NDArray[np.float32]:
        """[sentences, tokens]: the weights that average each sentence's tokens."""
        weights = np.zeros((len(self.sentences), len(self.tokens)), np.float32)
        for row, sentence in enumerate(self.sentences):
            weights[row, sentence.start : sentence.stop] = 1 / max(len(sentence), 1)
        return weights


def window_passage(question: str, window: Window, text: str) -> Passage:
    return Passage(question, window.heading, [sentence.spelt_out(text) for sentence in window.sentences])


def reply_passage(question: str, reply: str, context: str = "") -> Passage:
    """Someone's reply to a question, in the form that the judge's polarity head was trained on."""
    return Passage(question, f"Reply {' '.join(context.split()[:12])}", [reply])


def normalise(text: str) -> str:
    """One spelling for texts that differ in spacing, quote style, Unicode form or shouting."""
    text = LINE_BORDERS.sub(" ", _COLOUR_CODE.sub("", whole_characters(text)))
    text = " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS).split())
    is_shouted = len(text) > 20 and 2 * sum(map(str.isupper, text)) > len(text)
    return text.capitalize() if is_shouted else text


def normalise_question(question: str) -> str:
    """Letter case and the question mark must not change an answer, nor must "Doesn't it" for "Does it"."""
    return positive_question(normalise(question).lower().rstrip("?.! ") + "?")


def positive_question(question: str) -> str:
    return _NEGATIVE_OPENING.sub(lambda match: _IRREGULAR_STEMS.get(match[1].lower(), match[1]), question.lstrip())


def encode(tokenizer: Tokenizer, passage: Passage) -> EncodedPassage:
    """The text first and the question second, as premise and hypothesis were for the base model."""
    tokens = [_START]
    if heading := normalise(passage.heading):
        tokens += tokenizer.encode(f"{heading} |").ids
    sentences = []
    for sentence in passage.sentences:
        start = len(tokens)
        tokens += tokenizer.encode(normalise(sentence)).ids
        sentences.append(range(start, len(tokens)))
    tokens += [_SEPARATOR, *tokenizer.encode(normalise_question(passage.question)).ids, _SEPARATOR]
    return EncodedPassage(tokens, sentences)
