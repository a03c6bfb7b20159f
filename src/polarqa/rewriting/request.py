"""What there is to rewrite, and its limits."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from polarqa.documents.language import foreign_language
from polarqa.errors import QuestionError, ReplyError
from polarqa.judging.questions import MAX_QUESTION_CHARACTERS

MAX_ANSWER_CHARACTERS = 5000
MAX_CONTEXT_CHARACTERS = 1000
MAX_PHRASE_CHARACTERS = 200
UNNAMED_SUBJECT = "Item"

# Not the "it" of "is it safe to", which stands for nothing.
_POINTING_WORD = re.compile(r"\b(?:it(?! (?:be )?\w+ (?:to|that|if)\b(?<!in to))|this|these|those)\b", re.IGNORECASE)

# The language detector is often wrong about a few words.
_WORDS_TO_TELL_LANGUAGE = 6


@dataclass(frozen=True)
class Request:
    question: str
    answer: str
    context: str = ""
    """What the question is about, such as a product's title."""
    subject: str = ""
    """The name that the statement must use. It replaces the context."""
    include: tuple[str, ...] = ()
    """Phrases that the statement must hold, word for word."""
    is_evidence: bool = False
    """The answer is a document's sentences, not someone's reply."""
    is_unnamed: bool = False
    """The context is a stand-in. With none, the decoder would name "it" after something else in the question."""

    @classmethod
    def of(cls, row: Sequence[str] | Mapping[str, Any]) -> "Request":
        """A checked request, from its fields in order or by name. An optional field may be None or NaN."""
        if not isinstance(row, Mapping):
            if isinstance(row, str) or len(row) not in (2, 3):
                raise TypeError("A row is (question, answer), (question, answer, context), or a mapping.")
            row = dict(zip(("question", "answer", "context"), row, strict=False))
        question, answer, context, subject = (
            _or_empty(row.get(name)) for name in ("question", "answer", "context", "subject")
        )
        include = row.get("include") or ()
        phrases = tuple(include) if isinstance(include, Iterable) and not isinstance(include, str) else (include,)
        if not all(isinstance(phrase, str) for phrase in phrases):
            raise ReplyError("The phrases to include must be text.")
        request = cls(question, answer, context, subject, phrases)
        request.check()
        lacks_name = not (context.strip() or subject.strip()) and UNNAMED_SUBJECT not in f"{question} {answer}"
        return (
            replace(request, context=UNNAMED_SUBJECT, is_unnamed=True)
            if lacks_name and _POINTING_WORD.search(question)
            else request
        )

    def check(self) -> None:
        for name, text, limit in (
            ("question", self.question, MAX_QUESTION_CHARACTERS),
            ("answer", self.answer, MAX_ANSWER_CHARACTERS),
            ("context", self.context, MAX_CONTEXT_CHARACTERS),
            ("subject", self.subject, MAX_PHRASE_CHARACTERS),
            ("text to include", " ".join(self.include), MAX_PHRASE_CHARACTERS),
        ):
            error = QuestionError if name == "question" else ReplyError
            if not isinstance(text, str):
                raise error(f"The {name} must be text, not {type(text).__name__}.")
            if len(text) > limit:
                raise error(f"The {name} is over the limit of {limit:,} characters. Shorten it.")
            if name in ("question", "answer"):
                if not (text.strip() if name == "answer" else any(map(str.isalnum, text))):
                    raise error(f"The {name} is empty.")
                if len(text.split()) >= _WORDS_TO_TELL_LANGUAGE and (language := foreign_language(text)):
                    raise error(f"The {name} is in {language}, and polarqa reads only English.")
        if not all(phrase.strip() for phrase in self.include):
            raise ReplyError("A phrase to include is empty.")


def _or_empty(value: Any) -> Any:
    return "" if value is None or (isinstance(value, float) and math.isnan(value)) else value
