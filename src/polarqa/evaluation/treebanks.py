"""Bracketed constituency trees, as running text with labelled spans."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from polarqa.rewriting.parsing import Integers
from polarqa.rewriting.source import Source

_PIECE = re.compile(r"\(([^\s()]+) ([^\s()]+)\)|\(([^\s()]*)|\)")
_SPELLINGS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}", "``": '"', "''": '"'}
_NO_SPACE_BEFORE = re.compile(r"[.,;:!?%)\]]+|n['’]t|['’](?:s|re|ve|ll|d|m)?", re.IGNORECASE)
_NO_SPACE_AFTER = ("(", "[", "$")
_PUNCTUATION_TAGS = (",", ":", ".", "``", "''")
# Roots, CRAFT's wrappers, and the inner structure of noun phrases, which the Penn Treebank leaves flat.
_NOT_PHRASES = ("", "ROOT", "TOP", "CAPTION", "HEADING", "TITLE", "CIT", "NML", "NX")


class Bracket(NamedTuple):
    label: str
    start: int
    end: int


@dataclass(frozen=True)
class Tree:
    words: list[str]
    is_punctuation: list[bool]
    brackets: list[Bracket]
    """Inner ones first."""

    @cached_property
    def text_and_spans(self) -> tuple[str, list[tuple[int, int]]]:
        text, spans = "", []
        for word in self.words:
            if text and not (_NO_SPACE_BEFORE.fullmatch(word) or text.endswith(_NO_SPACE_AFTER)):
                text += " "
            spans.append((len(text), len(text) + len(word)))
            text += word
        return text, spans


def read_tree(bracketed: str) -> Tree:
    """Empty elements and function tags go, and a hyphenated compound is one word."""
    leaves: list[tuple[str, str]] = []
    opened, brackets = [], []
    for piece in _PIECE.finditer(bracketed):
        tag, word, label = piece.groups()
        if label is not None:
            opened.append((re.split("[-=]", label)[0], len(leaves)))
        elif tag is None:
            label, start = opened.pop()
            if label not in _NOT_PHRASES and start < len(leaves):
                brackets.append(Bracket(label, start, len(leaves)))
        elif tag != "-NONE-":
            leaves.append((tag, _SPELLINGS.get(word, word)))
    return _with_compounds_joined(leaves, brackets)


def word_tokens(source: Source, tree: Tree, text: str) -> tuple[Integers, Integers] | None:
    """The first and last token of each word of the tree, whose `text` the source holds. None if it was altered."""
    masked, (whole, spans) = source.stand_ins.masked(text), tree.text_and_spans
    if (start := source.text.lower().rfind(masked.lower())) < 0 or len(masked) != len(whole):
        return None
    return source.tokens_of([(start + first, start + last) for first, last in spans])


def _with_compounds_joined(leaves: list[tuple[str, str]], brackets: list[Bracket]) -> Tree:
    words: list[str] = []
    is_punctuation, places = [], {}
    for place, (tag, word) in enumerate(leaves):
        if place and "HYPH" in (tag, leaves[place - 1][0]):
            words[-1] += word
        else:
            places[place] = len(words)
            words.append(word)
            is_punctuation.append(tag in _PUNCTUATION_TAGS)
    places[len(leaves)] = len(words)
    whole = [
        Bracket(label, places[start], places[end]) for label, start, end in brackets if {start, end} <= places.keys()
    ]
    is_compound = [after - before > 1 for before, after in zip(places, list(places)[1:], strict=False)]
    kept = [
        item for item in whole if not (item.label == "ADJP" and item.end - item.start == 1 and is_compound[item.start])
    ]
    return Tree(words, is_punctuation, kept)
