import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polarqa.rewriting.constraints import Constraint, Parsed, demanded
from polarqa.rewriting.flags import MentionFlags, Thresholds
from polarqa.rewriting.request import Request
from polarqa.rewriting.source import Source
from polarqa.rewriting.vocabulary import StandIns

THRESHOLDS = Thresholds(0.65, 0.02)


@pytest.fixture
def course(vocabulary):
    """The flags' states along a statement, where the constraint is the whole answer."""

    def follow(answer, statement, thresholds=THRESHOLDS):
        source = Source(Request("So?", answer), vocabulary)
        constraint = Parsed(source, [], np.ones(len(source.words)), False).constraint("clause", source.answer)
        return list(MentionFlags(source, [constraint], vocabulary, thresholds).follow(vocabulary.tokens(statement)))

    return follow


@pytest.mark.parametrize(
    ("answer", "statement", "is_met"),
    [
        ("has full touchscreen function", "The laptop comes with full touchscreen.", True),
        ("the handles stay cool", "Its handle stays cold.", True),
        ("the handle stays cool", "The kettle boils quickly.", False),
        ("it fits the rack", "The pan does not fit the rack.", False),
        ("it fits the rack", "No, it is large, but it fits the rack.", True),
        ("it doesn't fit the rack", "The pan fits the rack.", False),
        ("doesnt fit the rack", "The pan cannot fit the rack.", True),
        ("no it is solid oak", "It is solid oak.", True),
        ("holds 17 litres of cold water", "It holds 18 litres of cold water.", False),
    ],
)
def test_a_flag_flips_on_a_paraphrase_but_never_on_a_negation_or_another_number(course, answer, statement, is_met):
    assert (course(answer, statement)[-1].met_at[0] is not None) == is_met


@pytest.mark.parametrize("thresholds", [Thresholds(1.01, 0), Thresholds(0.65, 0.9)])
def test_both_thresholds_must_be_passed(course, thresholds):
    assert course("the handle stays cool", "Its handle stays cool.", thresholds)[-1].met_at == (None,)


def test_only_the_constraints_tokens_go_from_1_to_2_and_stay_there(course, vocabulary):
    steps = course("solid oak", "The desk is solid oak and heavy.")
    assert [step.flags[step.flags > 0].tolist() for step in steps] == [[1, 1]] * 5 + [[2, 2]] * 4


def test_a_style_flag_goes_from_2_to_1_on_the_second_person(vocabulary):
    source = Source(Request("Shipping to the US?", "We do"), vocabulary)
    steps = MentionFlags(source, [], vocabulary, THRESHOLDS).follow(vocabulary.tokens("Then you can"))
    assert [step.flags[step.flags > 0].tolist() for step in steps][-3:] == [[2], [1], [1]]


def test_a_demanded_phrase_is_met_only_word_for_word(vocabulary):
    source = Source(Request("Is it?", "Yes", include=("two spare keys",)), vocabulary)
    flags = MentionFlags(source, demanded(source), vocabulary, THRESHOLDS)
    ends = [list(flags.follow(vocabulary.tokens(text)))[-1] for text in ("two keys spare", "With two spare keys.")]
    assert [end.met_at[0] is not None for end in ends] == [False, True]


def test_nested_constraints_show_the_narrowest(vocabulary):
    source = Source(Request("So?", "red and blue"), vocabulary)
    constraints = [Constraint("phrase", source.answer[:1]), Constraint("clause", source.answer)]
    flags = MentionFlags(source, constraints, vocabulary, THRESHOLDS).flags([3, None], False)
    assert flags[flags > 0].tolist() == [2, 1, 1]


@given(st.lists(st.text(st.sampled_from("aZ9.<>/{}~½™Øポ😀▁\ue000_"), min_size=1, max_size=8), min_size=1, max_size=6))
def test_any_text_survives_tokens_unchanged(vocabulary, words):
    text, stand_ins = " ".join([*words, "</s>", "<extra_id_0>"]), StandIns(vocabulary)
    spelt = "".join(vocabulary.spellings[token] for token in vocabulary.tokens(stand_ins.masked(text)))
    assert stand_ins.restored(spelt).strip() == text
