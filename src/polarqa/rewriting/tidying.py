"""What is mended in the decoder's text before it is checked."""

import re

from polarqa.rewriting.request import UNNAMED_SUBJECT
from polarqa.rewriting.source import Source
from polarqa.rewriting.vocabulary import with_likeliest_placeholders
from polarqa.rewriting.words import WORD, mentions

_MAX_SENTENCES = 3
_SENTENCE_START = re.compile(r"(?<=[.!])(?<!depends\.) (?=(?:But|Also|It|They|There|The|You)\b)")
_BEFORE_NOUN = re.compile(rf"\b{UNNAMED_SUBJECT} ([A-Z][a-z]+)")
_POINTED_AT = re.compile(r"\b(?:this|these|those) (?!is\b|will\b|can\b|has\b)(\w+)", re.IGNORECASE)
_ALONE = re.compile(rf"\b(?:([Tt])he )?{UNNAMED_SUBJECT}\b(['’]s)?")


def tidied(text: str, source: Source) -> str:
    return _without_idle_sentences(in_users_words(text, source))


def in_users_words(text: str, source: Source) -> str:
    text = with_likeliest_placeholders(text.strip(), source.text)
    if not source.request.is_unnamed:
        return text
    text = _BEFORE_NOUN.sub(lambda match: match[1].lower(), text)
    for noun in _POINTED_AT.findall(source.masked_text(source.question)):  # "this filter" is "the filter".
        text = re.sub(rf"(?<=he ){UNNAMED_SUBJECT} (?={noun}\b)", "", text)
    return _ALONE.sub(lambda match: ("It" if match[1] == "T" else "it") + ("s" if match[2] else ""), text)


def _without_idle_sentences(text: str) -> str:
    """A fourth sentence is mostly an anecdote, and a last one with no new word only says the first again."""
    sentences = _SENTENCE_START.split(text)[:_MAX_SENTENCES]
    said = [{(found.stem, found.is_negated) for found in mentions(WORD.findall(sentence))} for sentence in sentences]
    while len(sentences) > 1 and said[-1] and said[-1] <= set().union(*said[:-1]):
        del sentences[-1], said[-1]
    return " ".join(sentences)
