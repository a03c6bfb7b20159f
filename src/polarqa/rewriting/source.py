"""A request as the network reads it, word by word and token by token. Training builds it the same way."""

import re
from functools import cached_property
from itertools import pairwise

import numpy as np

from polarqa.errors import ReplyError
from polarqa.judging.inputs import positive_question
from polarqa.rewriting.parsing import Integers
from polarqa.rewriting.request import Request
from polarqa.rewriting.vocabulary import END, StandIns, Vocabulary
from polarqa.rewriting.words import WORD, Mention, ends_sentence, mentions

MAX_SOURCE_TOKENS = 2500

_MAX_SENTENCE_WORDS = 50
_SHOUTED_WORD = re.compile(r"\b[A-Z]+\b")


class Source:
    """Places are counted in words, through all the fields."""

    def __init__(self, request: Request, vocabulary: Vocabulary) -> None:
        self.request, self.stand_ins = request, StandIns(vocabulary)
        self.text = ""
        self._spans: list[tuple[int, int]] = []
        self.question = self._add("question", positive_question(_calmed(request.question)))
        self.answer = self._add("evidence" if request.is_evidence else "answer", _calmed(request.answer))
        if not self.answer:
            raise ReplyError("The answer is empty.")
        self.context = self._add("context", request.subject or request.context)
        self.phrases = [self._add("include", phrase) for phrase in request.include]
        self.words = [self.text[start:end] for start, end in self._spans]
        encoding = vocabulary.tokenizer.encode(self.text)
        self.tokens = np.array([*encoding.ids, END])
        if len(self.tokens) > MAX_SOURCE_TOKENS:
            raise ReplyError(f"The question and answer are over the limit of {MAX_SOURCE_TOKENS:,} tokens.")
        self._token_starts, self._token_ends = np.array(encoding.offsets).T
        self.first_tokens, self.last_tokens = self.tokens_of(self._spans)

    def tokens_of(self, spans: list[tuple[int, int]]) -> tuple[Integers, Integers]:
        """The first and the last token of each span of `text`."""
        starts, ends = np.array([start for start, _ in spans], int), np.array([end for _, end in spans], int)
        return np.searchsorted(self._token_ends, starts, "right"), np.searchsorted(self._token_starts, ends) - 1

    def masked_text(self, words: range) -> str:
        return self.text[self._spans[words[0]][0] : self._spans[words[-1]][1]] if words else ""

    def quote(self, words: range) -> str:
        return self.stand_ins.restored(self.masked_text(words))

    def mentions_in(self, words: range) -> list[Mention]:
        return [mention for mention in self.mentions if mention.place in words]

    @cached_property
    def mentions(self) -> list[Mention]:
        fields = (self.question, self.answer, self.context, *self.phrases)
        return [found for field in fields for found in mentions(self.words[field.start : field.stop], field.start)]

    @cached_property
    def sentences(self) -> list[range]:
        """Of the question and the answer. Replies are too careless with capitals for a finer rule than a full stop."""
        cuts = [0]
        for place in range(1, self.answer.stop):
            if (
                place == self.answer.start
                or ends_sentence(self.words[place - 1])
                or place - cuts[-1] == _MAX_SENTENCE_WORDS
            ):
                cuts.append(place)
        return [range(start, end) for start, end in pairwise([*cuts, self.answer.stop])]

    def _add(self, label: str, text: str) -> range:
        first = len(self._spans)
        if masked := self.stand_ins.masked(text):
            self.text += f"{' ' if self.text else ''}{label}: "
            self._spans += [
                (len(self.text) + word.start(), len(self.text) + word.end()) for word in WORD.finditer(masked)
            ]
            self.text += masked
        return range(first, len(self._spans))


def _calmed(text: str) -> str:
    """Shouted text in lower case, but for its codes."""
    is_shouted = sum(map(str.isupper, text)) > max(3 * sum(map(str.islower, text)), 12)
    return _SHOUTED_WORD.sub(lambda word: word[0].lower(), text) if is_shouted else text
