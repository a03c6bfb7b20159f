"""Parsing and both extractors, on trees given by hand."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polarqa.evaluation.treebanks import read_tree
from polarqa.labels import PHRASE_LABELS
from polarqa.rewriting.constraints import Parsed, algorithm_1, candidates, clauses_worth_keeping
from polarqa.rewriting.parsing import best_tree, word_spans
from polarqa.rewriting.request import Request
from polarqa.rewriting.source import Source
from polarqa.training.rewriter.examples import span_labels

QUESTION = "(SQ (V Does) (NP (P it)) (VP (V fit) (NP (D the) (N X200))) (. ?))"
CONDITION = "(S (NP (P It)) (VP (V works) (SBAR (I if) (S (NP (P you)) (VP (V trim) (NP (P it)))))) (. .))"
DENIAL = (
    "(S (S (NP (P It)) (VP (V does) (R not) (VP (V fit)))) (, ,) (C but)"
    " (S (NP (NP (D the) (N lid)) (PP (I of) (NP (N model) (N B)))) (VP (V does))) (. .))"
)


@pytest.fixture
def parsed(vocabulary):
    def parse(answer, is_denial=False, context="", unwanted=()):
        trees = [read_tree(QUESTION), read_tree(answer)]
        source = Source(Request(*(tree.text_and_spans[0] for tree in trees), context), vocabulary)
        logits = (np.eye(len(PHRASE_LABELS))[span_labels(tree)] for tree in trees)
        kept = np.array([word not in unwanted for word in source.words], float)
        return Parsed(source, list(map(best_tree, logits, source.sentences)), kept, is_denial)

    return parse


def shown(extract, parsed):
    return {parsed.source.quote(item.words): (item.kind, item.is_negated) for item in extract(parsed)}


def test_algorithm_1_takes_parents_and_nested_noun_phrases_but_no_pronouns(parsed):
    assert list(shown(algorithm_1, parsed(DENIAL))) == ["fit the X200", "the lid", "of model B"]
    assert list(shown(algorithm_1, parsed(CONDITION))) == ["fit the X200"]


def test_the_default_catches_a_condition_built_on_pronouns(parsed):
    assert shown(candidates, parsed(CONDITION))["if you trim it"] == ("condition", False)


def test_the_default_catches_negations_alternatives_numbers_and_the_name(parsed):
    found = shown(clauses_worth_keeping, parsed(DENIAL, True, "Tavo Pan Lid, Red", unwanted=["Red"]))
    assert found["It does not fit"] == ("negation", True)
    assert found["the lid of model B does"] == ("alternative", False)
    assert found["fit the X200"] == ("phrase", True)
    assert (found["X200"], found["Tavo Pan Lid"]) == (("number", None), ("subject", None))
    assert "Red" not in found


def test_the_tagger_drops_what_is_not_worth_keeping(parsed):
    assert "if you trim it" not in shown(clauses_worth_keeping, parsed(CONDITION, unwanted=["trim"]))


@given(st.integers(1, 4), st.integers(0, 10**6))
def test_the_tree_is_the_best_set_of_spans_that_do_not_cross(count, seed):
    spans = list(zip(*word_spans(count), strict=True))
    logits = np.full((len(spans), len(PHRASE_LABELS)), -9.0)
    logits[:, 0], logits[:, 1] = 0, np.random.default_rng(seed).normal(size=len(spans))
    gains = dict(zip(spans, logits[:, 1], strict=True))
    sets = (chosen for size in range(len(spans) + 1) for chosen in combinations(spans, size))
    nested = (chosen for chosen in sets if not any(a < c <= b < d for (a, b), (c, d) in combinations(chosen, 2)))
    found = [
        (phrase.words[0], phrase.words[-1]) for phrase, _ in best_tree(logits, range(count)).walk() if phrase.label
    ]
    assert sum(map(gains.get, found)) == pytest.approx(max(sum(map(gains.get, chosen)) for chosen in nested))


def test_a_treebank_tree_loses_traces_and_tags_and_joins_compounds():
    tree = read_tree("( (S (NP-SBJ (-NONE- *)) (VP (VB Use) (NP (ADJP (JJ low) (HYPH -) (NN fat)) (NN milk))) (. .)) )")
    assert tree.text_and_spans[0] == "Use low-fat milk."
    assert tree.brackets == [("NP", 1, 3), ("VP", 0, 3), ("S", 0, 4)]
