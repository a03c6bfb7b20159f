"""Pairs and treebank sentences as arrays. A label that is None adds nothing to the loss."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from random import Random

import numpy as np

from polarqa.evaluation.treebanks import Tree, word_tokens
from polarqa.judging.judge import Floats
from polarqa.labels import CATEGORIES, OPENINGS, PHRASE_LABELS, POLARITIES
from polarqa.rewriting.analysis import sentence_spans
from polarqa.rewriting.parsing import Integers, token_spans, word_spans
from polarqa.rewriting.request import Request
from polarqa.rewriting.source import Source
from polarqa.rewriting.vocabulary import END, Vocabulary
from polarqa.rewriting.words import WORD, stem
from polarqa.training.rewriter.pairs import Pair, short_name

UNLABELLED = -100


@dataclass(frozen=True)
class Target:
    """A reference statement. Its flags wait for the parse, which the same pass of the encoder gives."""

    source: Source
    vocabulary: Vocabulary
    tokens: list[int]
    kept: Floats
    """For each of the source's words, 1 if the statement holds it."""
    is_denial: bool

    @property
    def kept_tokens(self) -> Floats:
        """For the first token of each content word."""
        labels, places = (
            np.full(len(self.source.tokens), UNLABELLED, np.float32),
            [found.place for found in self.source.mentions],
        )
        labels[self.source.first_tokens[places]] = self.kept[places]
        return labels


@dataclass(frozen=True)
class Example:
    tokens: Integers
    spans: Integers = field(default_factory=lambda: np.zeros((0, 2), int))
    phrases: Integers | None = None
    """Each span's place in `PHRASE_LABELS`, for a treebank's sentences."""
    polarity: int | None = None
    category: int | None = None
    target: Target | None = None

    @property
    def size(self) -> int:
        return len(self.tokens) + (len(self.target.tokens) // 2 if self.target else 0)


def kept_words(source: Source, statement: str) -> Floats:
    """1 for each of the source's content words that the statement holds. Of the context, only the name counts."""
    written = set(map(stem, WORD.findall(statement))) - {None}
    kept = np.array([stem(word) in written for word in source.words], np.float32)
    kept[source.context], previous = 0, -1
    for word in WORD.findall(short_name(source.masked_text(source.context), statement).lower()):
        places = [place for place in source.context if source.words[place].lower() == word]
        if places and stem(word):
            previous = next((place for place in places if place > previous), places[0])
            kept[previous] = 1
    return kept


def pair_example(pair: Pair, vocabulary: Vocabulary) -> Example:
    source = Source(pair.request, vocabulary)
    example = Example(
        source.tokens,
        polarity=None if pair.polarity is None else POLARITIES.index(pair.polarity),
        category=None if pair.category is None else CATEGORIES.index(pair.category),
    )
    if not (statement := source.stand_ins.masked(pair.statement)):
        return example
    tokens, is_denial = [*vocabulary.tokens(statement), END], statement.startswith(OPENINGS["no"])
    target = Target(source, vocabulary, tokens, kept_words(source, statement), is_denial)
    return replace(example, spans=sentence_spans(source), target=target)


def trees_example(trees: list[Tree], context: str, vocabulary: Vocabulary, random: Random) -> Example:
    """The first tree stands as the question and the rest as the answer, typed as carelessly as those are."""
    texts = [tree.text_and_spans[0] for tree in trees]
    if random.random() < 0.3:
        texts = [text.lower() for text in texts]
    source = Source(Request(texts[0], " ".join(texts[1:]), context), vocabulary)
    spans, labels = [], []
    for tree, text in zip(trees, texts, strict=True):
        if (words := word_tokens(source, tree, text)) is not None:
            spans.append(token_spans(*words))
            labels.append(span_labels(tree))
    return (
        Example(source.tokens, spans=np.concatenate(spans), phrases=np.concatenate(labels))
        if spans
        else Example(source.tokens)
    )


def span_labels(tree: Tree) -> Integers:
    chains = defaultdict(list)
    for label, start, end in reversed(tree.brackets):
        chains[start, end - 1].append(label)
    labels = np.zeros((len(tree.words),) * 2, np.int16)
    for span, chain in chains.items():
        known = (label for label in ("+".join(chain), chain[-1], "") if label in PHRASE_LABELS)
        labels[span] = PHRASE_LABELS.index(next(known))
    return labels[word_spans(len(tree.words))]
