"""Which questions can take yes or no."""

import re

from polarqa.documents.language import foreign_language
from polarqa.errors import QuestionError
from polarqa.judging.inputs import normalise

MAX_QUESTION_CHARACTERS = 1000

_AUXILIARY = (
    r"(?:(?:is|are|was|were|do|does|did|has|have|had|could|would|should|must|might)(?:n'?t)?"
    r"|am|can|can'?t|cannot|will|won'?t|shall|may)\b"
)
_GREETING = re.compile(r"^(?:\W|(?:hi|hello|hey|so|and|but|ok|okay|also|please|exactly|about|roughly|question)\b)+")
_POLITE_REQUEST = re.compile(
    r"^(?:(?:can|could|would|will) (?:you|someone|anyone) (?:please )?(?:tell me|say)"
    r"|(?:do|does) (?:you|anyone|anybody) know|i (?:want|need|would like) to know|i wonder),? "
)
_TASK = re.compile(
    r"(?:(?:can|could) you (?:please )?)?(?:explain|describe|summari[sz]e|give me|tell me (?:the|about|wh\w+|how)"
    r"|(?:list|name) (?:the|all|every))\b(?<!whether)"
)
_POLAR_OPENING = re.compile(rf"{_AUXILIARY}|(?:tell me|check|confirm) (?:(?:if|whether|that)\b|{_AUXILIARY})")
_POLAR_AFTER_COMMA = re.compile(rf", {_AUXILIARY} (?:i|we|you|it|he|she|they|there|the|that|this|my)\b")
_OPEN_OPENING = re.compile(
    r"(?:(?:in|into|on|at|to|by|for|from|with|under|until|since|after|during|of|up to) )?"
    r"(?:(?:what|who|how)s?\b(?!-)|(?:whom|whose|which|why)\b"
    # "When I leave, can I keep it" opens with a clause, not with a question word.
    rf"|(?:when|where)(?:'?s\b| (?:exactly |else )?(?:{_AUXILIARY}|to\b)|$))"
)
_OPEN_WITHIN = re.compile(
    rf"\b(?:what|how|when|where|why)(?: \w+){{0,2}}(?<! i)(?<! it) {_AUXILIARY} (?:i|we|you|it|this|they)\b"
    r"|\b(?:what|whom?|where|when|why|how (?:many|much|long))$"
    r"|^(?:if|when|once|unless|in|on|at|for|during|after|before|under|according to) [^,]+, (?:who|which)\b"
)
# The language detector is often wrong about a few words without accents, such as "pro rata refund".
_WORDS_TO_TELL_LANGUAGE = 5


def check_question(question: str) -> None:
    """Raises `QuestionError` unless it can take yes or no. Fragments and plain claims can."""
    if len(question) > MAX_QUESTION_CHARACTERS:
        raise QuestionError(f"The question is over the limit of {MAX_QUESTION_CHARACTERS:,} characters. Shorten it.")
    if not any(map(str.isalnum, question)):
        raise QuestionError("The question is empty.")
    is_polar = opens_as_polar(question)
    if not is_polar and any(map(_is_open, _sentences(question))):
        raise QuestionError('This is not a yes/no question. Ask one like "Is the deposit refundable?"')
    can_tell = len(question.split()) >= _WORDS_TO_TELL_LANGUAGE or not question.isascii()
    if can_tell and not is_polar and (language := foreign_language(question)):
        raise QuestionError(f"The question is in {language}, and polarqa reads only English.")


def opens_as_polar(question: str) -> bool:
    return any(map(_is_polar, _sentences(question)))


def _sentences(question: str) -> list[str]:
    """In lower case, less greetings, with polite openings made plain."""
    text = re.sub(r"\bWHO\b(?= [a-z])", "W.H.O", normalise(question)).lower()
    sentences = (_GREETING.sub("", part).strip() for part in re.split(r"[?!]|\. ", text))
    return [_POLITE_REQUEST.sub("tell me ", sentence) for sentence in sentences]


def _is_polar(sentence: str) -> bool:
    return bool(_POLAR_OPENING.match(sentence) or _POLAR_AFTER_COMMA.search(sentence)) and not _TASK.match(sentence)


def _is_open(sentence: str) -> bool:
    first, *later = (_GREETING.sub("", clause).strip() for clause in re.split(r"[,:;]", sentence))
    # After a comma, "which" and "who" mostly start a relative clause.
    clauses = [first, *(clause for clause in later if not clause.startswith(("which", "who")))]
    return any(map(_OPEN_OPENING.match, clauses)) or bool(_TASK.match(sentence) or _OPEN_WITHIN.search(sentence))
