"""Variations on a pair."""

import re
import string
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from polarqa.rewriting.words import WORD, has_digit, stem
from polarqa.training.rewriter.pairs import Pair, short_name
from polarqa.training.setup import sample

_UNSPELLABLE_LETTERS = ("Ø", "ñ", "å", "½", "í", "ポケモン", "小米", "Ž")
_UNSPELLABLE_MARKS = ("™", "~", "<", "{", "}", "^", "★", "²", "×")


def varied(pair: Pair, lexicon: Sequence[str], random: Random) -> Pair:
    if random.random() < 0.2:
        request = pair.request
        pair = replace(pair, request=replace(request, question=request.question.lower(), answer=request.answer.lower()))
    if not pair.statement:
        return pair
    if random.random() < 0.5:
        pair = _with_other_words(pair, lexicon, random)
    if random.random() < 0.06:
        pair = _with_marked_name(pair, random)
    roll = random.random()
    if roll < 0.08:
        return _with_subject(pair, random)
    if roll < 0.16:
        return _with_phrase(pair, lexicon, random)
    return _without_idle_context(pair) if roll < 0.4 else pair


def _with_other_words(pair: Pair, lexicon: Sequence[str], random: Random) -> Pair:
    """Teaches copying over recall."""
    request = pair.request
    fields = [request.question, request.answer, request.context, pair.statement]
    given = set(WORD.findall(" ".join(fields[:3]).lower()))
    shared = [word for word in dict.fromkeys(WORD.findall(pair.statement)) if stem(word) and word.lower() in given]
    names = [word for word in shared if has_digit(word) or word[0].isupper()]
    for word in dict.fromkeys(
        sample(names, random.randint(1, 5), random) + sample(shared, random.randint(0, 1), random)
    ):
        other = _other_code(word, random) if has_digit(word) else _other_word(word, lexicon, random)
        fields = [_swapped(text, word, other) for text in fields]
    question, answer, context, statement = fields
    request = replace(request, question=question, answer=answer, context=context)
    return replace(pair, request=request, statement=statement)


def _swapped(text: str, word: str, other: str) -> str:
    pattern = rf"(?<![\w'’]){re.escape(word)}(?!\w|[.,]\d)"
    return re.sub(pattern, lambda old: other.lower() if old[0].islower() else other, text, flags=re.IGNORECASE)


def _other_code(code: str, random: Random) -> str:
    letters = string.ascii_uppercase if len(code) > 4 else ""
    return "".join(
        random.choice(string.digits[1:]) if sign.isdigit() else random.choice(letters) if sign in letters else sign
        for sign in code
    )


def _other_word(word: str, lexicon: Sequence[str], random: Random) -> str:
    other, roll = random.choice(lexicon), random.random()
    if word.islower():
        return other.lower()
    if roll < 0.03:
        return random.choice(_UNSPELLABLE_LETTERS)
    if roll < 0.08:
        place = random.randint(1, len(other))
        other = other[:place] + random.choice(_UNSPELLABLE_LETTERS) + other[place:]
    return other[0].upper() + other[1:]


def _with_marks(name: str, random: Random) -> str:
    mark = random.choice(_UNSPELLABLE_MARKS)
    return random.choice([f"{name}{mark}", name.replace(" ", f"{mark} ", 1), name.replace(" ", f" {mark}", 1)])


def _name(pair: Pair) -> str:
    name = short_name(pair.request.context, pair.statement)
    return name if " " in name and name[0].isupper() else ""


def _with_marked_name(pair: Pair, random: Random) -> Pair:
    """A symbol that T5 cannot spell, in the name."""
    name = _name(pair)
    start = " ".join(name.split()[:2])
    if not name or start not in pair.request.context:
        return pair
    marked = _with_marks(start, random)
    request = replace(pair.request, context=pair.request.context.replace(start, marked))
    return replace(pair, request=request, statement=pair.statement.replace(start, marked))


def _with_subject(pair: Pair, random: Random) -> Pair:
    if not (name := _name(pair)):
        return pair
    shorter = " ".join(name.split()[random.randrange(len(name.split())) :])
    subject = random.choice([name, shorter, shorter.lower()])
    return replace(
        pair, request=replace(pair.request, subject=subject), statement=pair.statement.replace(name, subject)
    )


def _with_phrase(pair: Pair, lexicon: Sequence[str], random: Random) -> Pair:
    """A phrase of the statement as a demand. Half get a word that nothing but the demand supplies."""
    words = pair.statement.split()[1:]
    start = random.randrange(len(words))
    phrase = " ".join(words[start : start + random.randint(1, 4)]).rstrip(".,")
    if not (content := [word for word in phrase.split() if word.isalpha() and stem(word)]) or ". " in phrase:
        return pair
    demand = phrase.replace(random.choice(content), random.choice(lexicon).lower()) if random.random() < 0.5 else phrase
    return replace(
        pair, request=replace(pair.request, include=(demand,)), statement=pair.statement.replace(phrase, demand, 1)
    )


def _without_idle_context(pair: Pair) -> Pair:
    def stems(text: str) -> set[str | None]:
        return set(map(stem, WORD.findall(text)))

    request = pair.request
    is_used = stems(pair.statement) & (stems(request.context) - stems(f"{request.question} {request.answer}"))
    return pair if is_used else replace(pair, request=replace(request, context=""))
