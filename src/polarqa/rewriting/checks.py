"""Checks a drafted statement against its input. Each yields a line on every fault that it finds."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from itertools import groupby, pairwise

from polarqa.judging.judge import softmax
from polarqa.labels import CATEGORIES, OPENINGS, Side
from polarqa.rewriting.analysis import Analysis
from polarqa.rewriting.constraints import CONDITION, REQUIREMENT, Constraint
from polarqa.rewriting.source import Source
from polarqa.rewriting.words import (
    FIRST_PERSON,
    WORD,
    Mention,
    ends_sentence,
    has_digit,
    is_negator,
    mentions,
    plain,
    stem,
)

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_ATOM = re.compile(r"[^\W_]+")
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
# Words that turn a question into a statement, or a hedge into plain English, and claim nothing of their own.
_GLUE = frozenset(
    map(
        stem,
        """probably likely apparently seem appear speaker seller user customer reviewer person people think say said
        according recommend recommended suggest use used using work need needed require get come take go goes make
        made got give put run include want like able available possible certain depend depending longer
        through after before over up out both other all more well long""".split(),  # noqa: SIM905
    )
)
_LIGHT_VERBS = {"come", "work", "support", "compatible", "fit", "use", "include"}
_GUESS = re.compile(
    r"(?!(?:yes|no)\b)(?:\S+ ){0,4}?"
    r"(i (?:think|believe|guess|suppose|assume)|as far as i know|probably|maybe|perhaps)\b",
    re.IGNORECASE,
)
_HEDGE = re.compile(r"\b(?:probabl|likel|should|may|might|could|would|seem|appear|perhaps|think|believ|possibl)", re.I)
_SURE_OF_CONDITION = 0.8
_SURE_OF_NUMBER = 0.85


@dataclass(frozen=True)
class Draft:
    analysis: Analysis
    side: Side
    text: str
    """With placeholders, as the decoder wrote it."""
    is_finished: bool
    required: list[Constraint]

    @property
    def source(self) -> Source:
        return self.analysis.source

    @cached_property
    def body(self) -> str:
        return self.text.removeprefix(OPENINGS[self.side]).lstrip(". ")

    @cached_property
    def words(self) -> list[str]:
        return WORD.findall(self.body)

    @cached_property
    def mentions(self) -> list[Mention]:
        return mentions(self.words)

    def holds(self, constraint: Constraint) -> float:
        """The share of the constraint's content words that it has, in any form."""
        written = [mention.stem for mention in self.mentions]
        wanted = self.source.mentions_in(constraint.words)
        return sum(_is_form_of(mention.stem, written) for mention in wanted) / max(len(wanted), 1)


def faults(draft: Draft) -> list[str]:
    checks = (_form, _numbers, _lost, _hedged, _invented, _first_person, _reversed, _repeated, _circular)
    return [draft.source.stand_ins.restored(fault) for check in checks for fault in dict.fromkeys(check(draft))]


def plainly_takes_its_side(draft: Draft) -> bool:
    """The main clause is negated just if it says no, and the question holds no negation to muddy that."""
    source, words = draft.source, draft.words
    if draft.side == "mixed":
        return True
    if any(mention.is_negated for mention in source.mentions_in(source.question)):
        return False
    main = next(
        (place for place, word in enumerate(words) if ends_sentence(word) or plain(word) in ("if", "but", "unless")),
        None,
    )
    return sum(is_negator(words, place) for place in range(len(words[:main]))) == (draft.side == "no")


def _form(draft: Draft) -> Iterator[str]:
    if not draft.is_finished:
        yield "The statement breaks off."
    elif len(draft.words) < 3 or draft.body.endswith("?"):
        yield "The statement is not a declarative sentence."
    elif draft.side == "mixed" and not re.search(r"\b(?:but|while|whereas|otherwise)\b", draft.body, re.I):
        yield "The statement gives only one side."


def _numbers(draft: Draft) -> Iterator[str]:
    given = draft.source.text
    numbers = {part for number in _NUMBER.findall(given) for part in (number, *re.split(r",(?!\d{3}\b)", number))}
    atoms = _ATOM.findall(given.lower())
    codes = {*atoms, *map("".join, pairwise(atoms)), *(re.sub(r"^[a-z]{4,}|[a-z]{4,}$", "", atom) for atom in atoms)}
    for word in draft.words:
        if word.lower() in _NUMBER_WORDS[2:]:
            is_given = word.lower() in atoms or str(_NUMBER_WORDS.index(word.lower())) in numbers
        else:
            parts = (atom for atom in _ATOM.findall(word.lower()) if has_digit(atom) and not atom.isdigit())
            is_given = set(_NUMBER.findall(word)) <= numbers and all(atom in codes for atom in parts)
        if not is_given:
            yield f'The statement has a number or code that the input lacks: "{word}".'


def _lost(draft: Draft) -> Iterator[str]:
    source, kept = draft.source, draft.analysis.kept
    is_conditional = bool(CONDITION.search(draft.body) or REQUIREMENT.search(draft.body) or " only " in draft.body)
    conditions = [item for item in draft.required if item.kind == "condition"]
    asked_about = [place for place in source.question if kept[place] > _SURE_OF_NUMBER]
    for item in draft.required:
        text = source.masked_text(item.words)
        if item.kind == "demanded" and text.casefold() not in draft.text.casefold():
            yield f'The statement lacks "{text}", which was asked for.'
        elif item.kind == "condition" and (draft.holds(item) < 0.5 or not (is_conditional or draft.side == "mixed")):
            yield f'The statement loses a condition: "{text}".'
        elif item.kind == "number" and item.words.start in asked_about and not draft.holds(item):
            yield f'The statement leaves out "{text}" from the question.'
    is_expected = softmax(draft.analysis.category)[CATEGORIES.index("condition")] > _SURE_OF_CONDITION
    if is_expected and not (conditions or is_conditional or source.request.is_evidence):
        yield "The answer sets a condition, which the statement loses."


def _hedged(draft: Draft) -> Iterator[str]:
    """An answer that opens with a guess, and not with a plain yes or no."""
    source = draft.source
    opening = source.masked_text(next(words for words in source.sentences if words.start in source.answer))
    if not source.request.is_evidence and (guess := _GUESS.match(opening)) and not _HEDGE.search(draft.body):
        yield f'The statement is surer than the answer, which says "{guess[1]}".'


def _invented(draft: Draft) -> Iterator[str]:
    given = [mention.stem for mention in draft.source.mentions]
    for mention in draft.mentions:
        is_checked_elsewhere = has_digit(mention.stem) or mention.stem in _NUMBER_WORDS
        if not (mention.stem in _GLUE or is_checked_elsewhere or _is_form_of(mention.stem, given)):
            yield f'The statement has a word that the input lacks: "{draft.words[mention.place]}".'


def _is_form_of(word: str, others: list[str]) -> bool:
    """The same word, another inflection or spelling of it, or a part of a compound."""
    if word in others:
        return True
    joined = "".join(_ATOM.findall("".join(others)))
    if (len(word) > 2 or has_digit(word)) and "".join(_ATOM.findall(word)) in joined:
        return True
    if has_digit(word):
        return False
    is_inflected = any(len(other) > 2 and word.startswith(other[: max(len(other) - 2, 3)]) for other in others)
    return is_inflected or bool(get_close_matches(word, others, 1, 0.74))


def _first_person(draft: Draft) -> Iterator[str]:
    """A name such as "My Little Pony" is not one, nor are "Type I" and "a coal mine"."""
    source, words = draft.source, ["", *draft.words, ""]
    names = f"{source.masked_text(source.context)} ".lower()
    for before, word, after in zip(words, words[1:], words[2:], strict=False):
        if plain(word) not in FIRST_PERSON:
            continue
        pairs = (f"{before} {word} ".lower(), f"{word} {after} ".lower())
        is_name = word[0].isupper() and any(pair in names for pair in pairs)
        is_numeral = word == "I" and before.istitle() and stem(before)
        is_noun = word == "mine" and source.request.is_evidence and (stem(before) or before in ("a", "the"))
        if not (is_name or is_numeral or is_noun):
            yield f'The statement speaks in the first person: "{word}".'


def _reversed(draft: Draft) -> Iterator[str]:
    """Words that the statement takes from the answer alone must keep their sign."""
    source = draft.source
    signs: dict[tuple[str, str], set[bool]] = {}
    for first, second in _neighbours(source.mentions_in(source.answer)):
        signs.setdefault((first.stem, second.stem), set()).add(second.is_negated)
    asked = {mention.stem for mention in source.mentions if mention.place not in source.answer}
    first_stop = next((place for place, word in enumerate(draft.words) if ends_sentence(word)), len(draft.words))
    for first, second in _neighbours(draft.mentions):
        is_own = (
            first.stem not in asked and second.stem not in asked and (first.place > first_stop or draft.side == "mixed")
        )
        if is_own and signs.get((first.stem, second.stem)) == {not second.is_negated}:
            phrase = " ".join(draft.words[first.place : second.place + 1])
            yield f'The statement reverses what the input says of "{phrase}".'
            return


def _neighbours(found: list[Mention]) -> Iterator[tuple[Mention, Mention]]:
    return (pair for pair in pairwise(found) if pair[0].clause == pair[1].clause)


def _repeated(draft: Draft) -> Iterator[str]:
    """A later clause that adds no word to the first, and has the other sign, takes it back."""
    clauses = [list(clause) for _, clause in groupby(draft.mentions, lambda mention: mention.clause)]
    for later in clauses[1:] if draft.side != "mixed" else ():
        first, stems = clauses[0], {mention.stem for mention in later}
        adds_nothing = first[-1].stem in stems and stems - _LIGHT_VERBS <= {mention.stem for mention in first}
        if adds_nothing and later[-1].is_negated != first[-1].is_negated:
            yield "The statement contradicts itself."
    stems_in_turn = [mention.stem for mention in draft.mentions]
    runs = list(zip(stems_in_turn, stems_in_turn[1:], stems_in_turn[2:], stems_in_turn[3:], strict=False))
    stutters = (f"{one} {two}" for one, two in pairwise(draft.words) if one == two and stem(one))
    if len(set(runs)) < len(runs) - 1 or any(stutter.lower() not in draft.source.text.lower() for stutter in stutters):
        yield "The statement repeats itself."


def _circular(draft: Draft) -> Iterator[str]:
    """As in "the lid fits the lid": a word more often in the first clause than the input gives cause for."""
    source = draft.source
    asked = Counter(mention.stem for mention in source.mentions if mention.place not in source.answer)
    answered = Counter(mention.stem for mention in source.mentions_in(source.answer))
    first = Counter(mention.stem for mention in draft.mentions if mention.clause == draft.mentions[0].clause)
    if any(count > max(asked[word], answered[word], 1) for word, count in first.items()):
        yield "The statement repeats itself."
