"""Each check, on statements written by hand against a real analysis."""

import pytest

from polarqa.rewriting.checks import Draft, faults
from polarqa.rewriting.request import Request
from polarqa.rewriting.tidying import tidied

KETTLE = Request(
    "Will it work on 240V?",
    "Yes, if you add a converter. The lid does not lock. I got 2 for my office.",
    "Norvik K20X Electric Kettle, My Home range",
)
SOUND = "Yes, the Norvik K20X Electric Kettle will work on 240V if you add a converter."


@pytest.fixture
def draft(rewriter):
    def make(text, request=KETTLE, is_finished=True):
        writer, side = rewriter.writer, text.partition(",")[0].lower()
        (analysis,) = writer.analyse([writer.source(request)])
        return Draft(analysis, side, text, is_finished, writer.task(analysis, side, "clauses").required)

    return make


@pytest.mark.parametrize(
    "text",
    [
        SOUND,
        f"{SOUND} But the lid does not lock.",
        "Yes, the Norvik My Home Kettle probably works on 240V when a converter is added.",
    ],
)
def test_a_true_statement_passes(draft, text):
    assert faults(draft(text)) == []


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (SOUND.replace("240V", "220V"), 'number or code that the input lacks: "220V"'),
        (SOUND.replace("K20X", "K20Z"), 'number or code that the input lacks: "K20Z"'),
        (SOUND.replace("a converter", "three converters"), 'number or code that the input lacks: "three"'),
        (SOUND.replace(" on 240V", ""), 'leaves out "240V"'),
        (SOUND.replace(" if you add a converter", ""), 'loses a condition: "if you add a converter"'),
        (SOUND.replace(" if you add a converter", ". You add a converter"), "loses a condition"),
        (f"{SOUND} It is waterproof.", 'word that the input lacks: "waterproof"'),
        (SOUND.replace("you add", "I add"), 'first person: "I"'),
        (f"{SOUND} Also, the lid locks.", 'reverses what the input says of "lid locks"'),
        (f"{SOUND} But it will not work on 240V.", "contradicts itself"),
        (f"{SOUND} {SOUND[5:]}", "repeats itself"),
        (SOUND.replace("on 240V", "on 240V with the Norvik"), "repeats itself"),
    ],
)
def test_each_fault_is_named(draft, text, fault):
    assert fault in " ".join(faults(draft(text)))


def test_a_guess_must_stay_a_guess(draft):
    guessed = Request("Is the lid red?", "I think so")
    assert "surer than the answer" in faults(draft("Yes, the lid is red.", guessed))[0]
    assert faults(draft("Yes, the lid is probably red.", guessed)) == []


def test_a_last_sentence_that_adds_nothing_is_cut(draft):
    assert tidied(f"{SOUND} It will work on 240V.", draft(SOUND).source) == SOUND
    assert tidied(f"{SOUND} It will not work on 240V.", draft(SOUND).source) != SOUND


def test_a_statement_that_breaks_off(draft):
    assert faults(draft(SOUND, is_finished=False)) == ["The statement breaks off."]


@pytest.mark.parametrize(
    ("question", "text", "agrees"),
    [
        ("Is it loud?", "No, it is not loud.", True),
        ("Is it loud?", "No, it is quiet.", True),
        ("Is it loud?", "No, it is loud.", False),
        ("Is it loud?", "Yes, it is not loud.", False),
        ("Does it work without wifi?", "Yes, it works without wifi.", True),
        ("Does it work without wifi?", "No, it works without wifi.", False),
    ],
)
def test_the_whole_sentence_must_take_the_side_that_it_opens_with(rewriter, draft, question, text, agrees):
    assert (rewriter.writer.side_faults(draft(text, Request(question, "See above"))) == []) == agrees
