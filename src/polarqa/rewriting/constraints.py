"""The phrases that a statement should mention, taken from the parses of the question and the answer."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from polarqa.judging.judge import Floats
from polarqa.labels import ConstraintKind
from polarqa.rewriting.parsing import Phrase
from polarqa.rewriting.source import Source
from polarqa.rewriting.words import PRONOUNS, ends_sentence, has_digit, is_negator, opens_clause, plain, stem

CONDITION = re.compile(
    r"\b(?:if|unless|when(?:ever)?|(?:as|so) long as|provid(?:ed|ing)|once|depend\w*|except|until|assuming|subject to"
    r"|only (?:with|in|on|for|after|through|by|at|from))\b",
    re.IGNORECASE,
)
REQUIREMENT = re.compile(r"\b(?:needs?|must|requires?|ha(?:ve|s) to|make sure)\b", re.IGNORECASE)
_CLAUSES = ("S", "SQ", "SINV", "SBAR", "SBARQ", "FRAG")
_NOUN_PHRASE_HOLDERS = ("VP", "PP", "ADVP", "ADJP")
_WORTH_KEEPING = {"condition": 0.4, "subject": 0.6}
_USUALLY_WORTH_KEEPING = 0.55


@dataclass(frozen=True)
class Constraint:
    kind: ConstraintKind
    words: range
    is_negated: bool | None = None
    """Whether a mention must stand under a negation. None where either will do."""


@dataclass(frozen=True)
class Parsed:
    """What constraints are drawn from."""

    source: Source
    trees: list[Phrase]
    kept: Floats
    """For each word, the probability that the statement should hold it."""
    is_denial: bool

    def phrases(self, field: range | None = None) -> Iterator[tuple[Phrase, tuple[Phrase, ...]]]:
        trees = (tree for tree in self.trees if field is None or tree.words.start in field)
        return (pair for tree in trees for pair in tree.walk())

    def constraint(self, kind: ConstraintKind, words: range, is_predicate: bool = False) -> Constraint:
        """An answer's phrase must keep its sign. A question's predicate takes the sign of the verdict."""
        inside = self.source.mentions_in(words)
        if not inside or kind == "number":
            return Constraint(kind, words)
        if words.start in self.source.answer:
            return Constraint(kind, words, inside[-1].is_negated)
        is_plain = is_predicate and inside[0].clause == inside[-1].clause and not inside[-1].is_negated
        return Constraint(kind, words, self.is_denial if is_plain else None)


def algorithm_1(parsed: Parsed) -> list[Constraint]:
    """As in Mo et al.: each noun phrase but pronouns gives its parent, or itself where the parent is one too."""
    found = []
    for phrase, ancestors in parsed.phrases():
        is_pronoun = len(phrase.words) == 1 and plain(parsed.source.words[phrase.words.start]) in PRONOUNS
        if phrase.label != "NP" or is_pronoun:
            continue
        if (parent := ancestors[0]).label in _NOUN_PHRASE_HOLDERS:
            found.append(parsed.constraint("phrase", parent.words, _is_main_predicate(parent, ancestors[1:])))
        elif parent.label == "NP":
            found.append(parsed.constraint("phrase", phrase.words))
    return _distinct(found)


def candidates(parsed: Parsed) -> list[Constraint]:
    """Algorithm 1's phrases, and what it misses: whole clauses, negations, numbers and the subject's name."""
    source = parsed.source
    numbers = (place for place in range(source.answer.stop) if has_digit(source.words[place]))
    found = [
        *(parsed.constraint("condition", words) for words in _conditions(parsed)),
        *_clauses(parsed),
        *(parsed.constraint("number", range(place, place + 1)) for place in numbers),
        *algorithm_1(parsed),
        *_subject(parsed),
    ]
    return [constraint for constraint in _distinct(found) if source.mentions_in(constraint.words)]


def clauses_worth_keeping(parsed: Parsed) -> list[Constraint]:
    """Greetings and anecdotes parse as well as facts do, so the tagger picks among the candidates."""

    def is_worth_keeping(constraint: Constraint) -> bool:
        places = [mention.place for mention in parsed.source.mentions_in(constraint.words)]
        return bool(parsed.kept[places].mean() > _WORTH_KEEPING.get(constraint.kind, _USUALLY_WORTH_KEEPING))

    return list(filter(is_worth_keeping, candidates(parsed)))


def demanded(source: Source) -> list[Constraint]:
    """What the user asked for by name."""
    fields = [source.context] if source.request.subject else []
    return [Constraint("demanded", words) for words in fields + source.phrases if words]


def _is_main_predicate(phrase: Phrase, ancestors: Iterable[Phrase]) -> bool:
    return phrase.label in ("VP", "ADJP") and not any(other.label in ("SBAR", "NP") for other in ancestors)


def _conditions(parsed: Parsed) -> Iterator[range]:
    """From each word that opens a condition to the end of its phrase, or of its clause where the parse has none."""
    source = parsed.source
    for tree in (tree for tree in parsed.trees if tree.words.start in source.answer):
        for start in tree.words:
            ahead = " ".join(source.words[start : min(start + 3, tree.words.stop)])
            is_required = REQUIREMENT.match(ahead) and not parsed.is_denial and not is_negator(source.words, start - 1)
            if not (CONDITION.match(ahead) or is_required):
                continue
            opened = (phrase.words for phrase, _ in tree.walk() if phrase.label in ("SBAR", "PP", "VP"))
            ends = [words.stop for words in opened if words.start in (start, start + 1) and len(words) > 1]
            breaks = (place for place in tree.words if place > start + 2 and opens_clause(source.words, place))
            yield _trimmed(source, range(start, ends[0] if ends else next(breaks, tree.words.stop)))


def _clauses(parsed: Parsed) -> Iterator[Constraint]:
    """The answer cut wherever a finite clause starts or ends. After a no, what is affirmed is the alternative."""
    source = parsed.source
    cuts = {place for place in source.answer if plain(source.words[place]) in ("but", "however", ";")}
    for phrase, ancestors in parsed.phrases(source.answer):
        if not ancestors or phrase.label == "SBAR" or (phrase.label in _CLAUSES and ancestors[0].label in ("S", "")):
            cuts.update((phrase.words.start, phrase.words.stop))
    for start, stop in zip(sorted(cuts), sorted(cuts)[1:], strict=False):
        words = _trimmed(source, range(start, stop))
        negators = [place for place in words if is_negator(source.words, place)]
        if negators and any(mention.is_negated for mention in source.mentions_in(words)):
            yield parsed.constraint("negation", words)
        else:
            yield parsed.constraint("alternative" if parsed.is_denial else "clause", words)


def _subject(parsed: Parsed) -> Iterator[Constraint]:
    """The runs of the context's words that the tagger would keep."""
    source = parsed.source
    if source.request.subject:
        return
    is_named = [
        stem(source.words[place]) and parsed.kept[place] > _WORTH_KEEPING["subject"] for place in source.context
    ]
    for is_name, run in groupby(zip(is_named, source.context, strict=True), key=lambda pair: bool(pair[0])):
        if is_name:
            places = [place for _, place in run]
            yield Constraint("subject", range(places[0], places[-1] + 1))


def _trimmed(source: Source, words: range) -> range:
    """Less the punctuation, conjunctions and bare yes or no at its edges."""

    def is_filler(place: int) -> bool:
        word = plain(source.words[place])
        is_bare_no = word == "no" and (
            not is_negator(source.words, place) or source.words[place + 1 : place + 2] == [","]
        )
        return word in (",", ";", "-", "and", "but", "so", "yes", "nope") or ends_sentence(word) or is_bare_no

    while words and is_filler(words[0]):
        words = words[1:]
    while words and is_filler(words[-1]):
        words = words[:-1]
    return words


def _distinct(constraints: list[Constraint]) -> list[Constraint]:
    """The first for each span, in the order of the text."""
    by_span = {constraint.words: constraint for constraint in reversed(constraints)}
    return sorted(by_span.values(), key=lambda constraint: (constraint.words.start, -constraint.words.stop))
