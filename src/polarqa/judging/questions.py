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
_POLAR_OPENING = re.compile(rf"{_AUXILIARY}|(?:tell me|check|confirm) (?:if|whether)\b")
_OPEN_OPENING = re.compile(
    r"(?:(?:in|on|at|to|by|for|from|with|under|until|since|after|during|of|up to) )?"
    r"(?:(?:what|who|how)s?\b|(?:whom|whose|which|why)\b"
    # "When I leave, can I keep it" opens with a clause, not with a question word.
    rf"|(?:when|where)(?:'?s\b| (?:exactly |else )?(?:{_AUXILIARY}|to\b)|$))"
    r"|(?:explain|describe|summari[sz]e|tell me|(?:list|name) (?:the|all|every|a))\b"
)
_OPEN_WITHIN = re.compile(
    r"\b(?:what\b(?! (?:i|we|you|they|he|she|it|the)\b)|how (?:many|much|long)\b)"
    rf"|\bhow(?: \w+)? {_AUXILIARY} (?:i|we|you|it|this|they)\b|\b(?:whom?|where|when|why)$"
    r"|^(?:in|on|at|for|during|after|before|besides|under|according to|prior to) [^,]+, (?:who|which)\b"
)
_POLITE_REQUEST = re.compile(
    r"^(?:(?:can|could|would|will) (?:you|someone|anyone) (?:please )?(?:tell me|say|explain)"
    r"|(?:do|does) (?:you|anyone|anybody) know|i (?:want|need|would like) to know|i wonder),? "
)
_POLAR_AFTER_COMMA = re.compile(rf", {_AUXILIARY} (?:i|we|you|it|he|she|they|there|the|that|this|my)\b")


def check_question(question: str) -> None:
    """Raises `QuestionError` unless it can take yes or no. Fragments and plain claims can."""
    if len(question) > MAX_QUESTION_CHARACTERS:
        raise QuestionError(f"The question is over the limit of {MAX_QUESTION_CHARACTERS:,} characters. Shorten it.")
    if not any(map(str.isalnum, question)):
        raise QuestionError("The question is empty.")
    sentences = _sentences(question)
    if any(_POLAR_OPENING.match(sentence) or _POLAR_AFTER_COMMA.search(sentence) for sentence in sentences):
        return
    if any(map(_is_open, sentences)):
        raise QuestionError('This is not a yes/no question. Ask one like "Is the deposit refundable?"')
    is_long_enough_to_tell = len(question.split()) > 2 or not question.isascii()
    if is_long_enough_to_tell and (language := foreign_language(question)):
        raise QuestionError(f"The question is in {language}, and polarqa reads only English.")


def _sentences(question: str) -> list[str]:
    """In lower case, less greetings and polite openings."""
    text = re.sub(r"\bWHO\b(?= [a-z])", "W.H.O", normalise(question)).lower()
    return [_POLITE_REQUEST.sub("", _GREETING.sub("", part)) for part in re.split(r"[?!]|\. ", text)]


def _is_open(sentence: str) -> bool:
    first, *later = (_GREETING.sub("", clause).strip() for clause in re.split(r"[,:;]", sentence))
    # After a comma, "which" and "who" mostly start a relative clause.
    clauses = [first, *(clause for clause in later if not clause.startswith(("which", "who")))]
    return any(_OPEN_OPENING.match(clause) for clause in clauses) or bool(_OPEN_WITHIN.search(sentence))
