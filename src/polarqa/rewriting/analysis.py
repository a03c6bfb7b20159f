"""What one pass of the encoder says about a source."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polarqa.judging.judge import Floats, sigmoid
from polarqa.rewriting.parsing import Integers, Phrase, best_tree, token_spans, word_spans
from polarqa.rewriting.source import Source
from polarqa.runtime.engine import Arrays, Engine


@dataclass(frozen=True)
class Analysis:
    source: Source
    states: Floats
    """[tokens, width], for the decoder."""
    polarity: Floats
    category: Floats
    """Logits, in the order of `polarqa.labels`."""
    kept: Floats
    """For each word, the probability that the statement should hold it."""
    trees: list[Phrase]


def analyse(encoder: Engine, source: Source) -> Analysis:
    outputs: Arrays = encoder.infer({"tokens": source.tokens[None], "spans": sentence_spans(source)})
    kept = sigmoid(outputs["kept"][0, source.first_tokens])
    trees = parse(outputs["phrases"], source.sentences)
    return Analysis(source, outputs["states"][0], outputs["polarity"][0], outputs["category"][0], kept, trees)


def sentence_spans(source: Source) -> Integers:
    places = (slice(sentence.start, sentence.stop) for sentence in source.sentences)
    return np.concatenate([token_spans(source.first_tokens[words], source.last_tokens[words]) for words in places])


def parse(logits: Floats, sentences: Sequence[range]) -> list[Phrase]:
    """`logits` are those of each sentence's spans in turn."""
    ends = np.cumsum([len(word_spans(len(sentence))[0]) for sentence in sentences])
    return list(map(best_tree, np.split(logits, ends[:-1]), sentences))
