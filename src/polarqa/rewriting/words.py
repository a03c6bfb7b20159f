"""Words as the treebanks cut them, and what each one adds to a sentence: content, a negation, a person."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from polarqa.runtime.tokenizer import PLACEHOLDERS

_LETTER = rf"[\w{PLACEHOLDERS[0]}-{PLACEHOLDERS[-1]}]"
WORD = re.compile(
    rf"{_LETTER}{{1,8}}?(?=n['’]t\b)|n['’]t\b|(?<=\w)['’](?:s|re|ve|ll|d|m)\b"
    rf"|{_LETTER}+(?:(?:[-/]|(?<=\d)[.,:](?=\d)){_LETTER}+)*|[.!?]+|\S",
    re.IGNORECASE,
)
_HAS_LETTER = re.compile(_LETTER)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FIRST_PERSON = _words("i me my mine myself we us our ours ourselves im ive")
SECOND_PERSON = _words("you your yours yourself yourselves")
PRONOUNS = (
    FIRST_PERSON
    | SECOND_PERSON
    | _words("u it its itself he him his she her hers they them their theirs themselves this that these those there")
)
NEGATORS = _words(
    "not n't no never cannot none nothing nowhere neither nor without dont doesnt didnt isnt arent wasnt cant wont"
    " wouldnt couldnt shouldnt hasnt havent"
)
_CLAUSE_OPENERS = _words(
    "but if unless because so when although though however except while since until once whereas provided which"
    " otherwise whether"
)
_FUNCTION_WORDS = (
    PRONOUNS
    | NEGATORS
    | _CLAUSE_OPENERS
    | _words(
        "a an the is are was were be been being am 's 're 've 'll 'd 'm do does did has have had having can ca could"
        " will wo would shall should may might must of to in on at by for with from as into about and or also instead"
        " yes yep yeah yup nope just only very really too any some such than then what who where how one ones"
    )
)
_SUBJECTS = _words("it they you i we")
_PAUSES = _words(", ; : ( ) - – —")
_SAYS_NO_BEFORE = PRONOUNS | _words("the a an not sorry just only unfortunately thats theyre")


class Mention(NamedTuple):
    """A content word."""

    stem: str
    is_negated: bool
    """A negation stands before it in its clause."""
    place: int
    clause: int


def plain(word: str) -> str:
    """Lower case, but for "US", which is no pronoun."""
    return word if word == "US" else word.lower().replace("’", "'")


def has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))


def ends_sentence(word: str) -> bool:
    return word[0] in ".!?"


@lru_cache(maxsize=20_000)
def stem(word: str) -> str | None:
    """None for punctuation and function words. Only a plural or verbal "s" is cut: vectors relate the other forms."""
    word = plain(word)
    if word in _FUNCTION_WORDS or not _HAS_LETTER.search(word):
        return None
    if has_digit(word) or len(word) < 4:
        return word.lower()
    return re.sub(r"ies$", "y", word) if word.endswith("ies") else re.sub(r"(?<=[sxh])es$|(?<![su])s$", "", word)


def is_negator(words: Sequence[str], place: int) -> bool:
    """The "no" of "no it is plastic" negates nothing after it, nor does "not only"."""
    word, following = plain(words[place]), plain(words[place + 1]) if place + 1 < len(words) else ""
    return word in NEGATORS and not (word == "no" and following in _SAYS_NO_BEFORE) and following != "only"


def opens_clause(words: Sequence[str], place: int) -> bool:
    word = plain(words[place])
    if word in ("and", "as"):
        return place + 1 < len(words) and plain(words[place + 1]) in (*PRONOUNS, "long", "is", "has", "can", "will")
    if word in _SUBJECTS and place and plain(words[place - 1]) in ("not", "n't"):  # "no it's not it is plastic"
        return True
    return word in _CLAUSE_OPENERS or word in _PAUSES or ends_sentence(word)


def mentions(words: Sequence[str], offset: int = 0) -> list[Mention]:
    found, is_negated, clause = [], False, 0
    for place, word in enumerate(words):
        if opens_clause(words, place):
            is_negated, clause = False, clause + 1
        elif content := stem(word):
            found.append(Mention(content, is_negated, offset + place, clause))
        elif is_negator(words, place):
            is_negated = not is_negated or plain(word) in ("nor", "without")
    return found
