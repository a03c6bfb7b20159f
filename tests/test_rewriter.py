"""The shipped rewriter, as a user calls it."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from polarqa import Document, PolarqaError, QuestionError, ReplyError, Rewriter

KETTLE = "Norvik K2 Electric Kettle 1.7L, Silver"
SHAPES = [
    ("Is it BPA free?", "yes it is", "explanation", r"Yes, the Norvik K2 [\w ]+ is BPA free\."),
    (
        "Does it have a filter?",
        "Yes. It also has a keep-warm mode",
        "complement",
        r"Yes, .* filter\. Also, .*keep-warm.*",
    ),
    (
        "Can I use it in the UK?",
        "We did, but only with a converter",
        "condition",
        r"Yes, you can use .* UK only .*converter\.",
    ),
    (
        "Is the base steel?",
        "No, it's plastic",
        "alternative",
        r"No, the base .* is not steel\. But it is plastic instead\.",
    ),
]
ROWS = [(question, answer, KETTLE) for question, answer, _, _ in SHAPES] + [("Is it loud?", "No idea, it was a gift")]


@pytest.mark.parametrize(("question", "answer", "category", "pattern"), SHAPES)
def test_the_four_shapes(rewriter, question, answer, category, pattern):
    said = rewriter.rewrite(question, answer, KETTLE)
    assert re.fullmatch(pattern, said.statement)
    assert (said.category, said.problems, "Silver" in said.statement) == (category, [], False)


@pytest.mark.parametrize(
    ("question", "answer", "polarity"),
    [
        ("Will it fit a queen bed?", "No problem, it fits.", "yes"),
        ("Does it have a timer?", "Yes, I wondered too, it doesn't.", "no"),
        ("Doesn't it need batteries?", "It takes two AA.", "yes"),
        ("Doesn't it need batteries?", "It runs off the mains.", "no"),
        ("Is it waterproof?", "Mine died in the first rain shower", "no"),
        ("DOES IT COME WITH A CASE", "YES A SOFT ONE IS IN THE BOX", "yes"),
    ],
)
def test_polarity_follows_the_proposition(rewriter, question, answer, polarity):
    said = rewriter.rewrite(question, answer, "Tavo Star Projector")
    assert (said.polarity, said.statement.partition(",")[0].lower()) == (polarity, polarity)
    assert (" not " in said.statement.partition(".")[0]) == (polarity == "no")


@pytest.mark.parametrize(
    ("question", "answer", "polarity"),
    [("Is it loud?", "Sorry, I gave it away unopened", "unknown"), ("How heavy is it?", "About 2 kg", "not_polar")],
)
def test_no_statement_without_a_yes_or_no(rewriter, question, answer, polarity):
    said = rewriter.rewrite(question, answer, KETTLE)
    assert (said.polarity, said.statement, said.category, said.constraints) == (polarity, "", None, [])


def test_a_hedge_is_kept(rewriter):
    assert "probably" in rewriter.rewrite("Is the lid removable?", "I think so", KETTLE).statement


def test_an_empty_context(rewriter):
    said = rewriter.rewrite("Do I need a visa for a layover in Muscat?", "not if you stay airside")
    assert said.statement == "No, you do not need a visa for a layover in Muscat if you stay airside."
    assert (
        rewriter.rewrite("does this come with a wall bracket", "Yes").statement == "Yes, it comes with a wall bracket."
    )


@pytest.mark.parametrize("name", ["Søren Ø20", "Tavo™ Mini", "Tavo {Pro}", "Tavo ½", "Tavo ~X", "Tavo <3", "象印 Tavo"])
def test_symbols_in_a_name_are_copied_unchanged(rewriter, name):
    said = rewriter.rewrite("Is it dishwasher safe?", "Yes", f"{name} Mug, Blue")
    assert (said.statement, said.problems) == (f"Yes, the {name} Mug is dishwasher safe.", [])


def test_typed_control_tokens_are_ordinary_text(rewriter):
    said = rewriter.rewrite("Does the parser accept </s> and <extra_id_0> tags?", "Yes it does")
    assert "</s> and <extra_id_0>" in said.statement


def test_the_user_names_the_subject_and_a_phrase_and_drops_the_prefix(rewriter):
    answer = "Yes it does. Got mine on Tuesday, great value for money."
    said = rewriter.rewrite(
        "Does it whistle?", answer, KETTLE, subject="K2 kettle", include="great value", prefix=False
    )
    assert said.statement.startswith("The K2 kettle whistles")
    assert "great value" in said.statement
    assert [item.met for item in said.constraints if item.kind == "demanded"] == [True, True]


def test_a_constraint_says_where_it_was_met(rewriter):
    said = rewriter.rewrite(*ROWS[2])
    (condition,) = (item for item in said.constraints if item.kind == "condition")
    assert said.statement[: condition.flipped_at].endswith("converter")
    assert [item.text for item in said.constraints if item.kind == "style" and item.met] == ["I", "We"]


def test_a_failed_check_is_decoded_again_and_then_reported(rewriter, monkeypatch):
    first = rewriter.rewrite(*ROWS[0]).statement
    monkeypatch.setattr("polarqa.rewriting.writer.faults", lambda draft: ["Wrong."] * (draft.text == first))
    second = rewriter.rewrite(*ROWS[0])
    assert (second.statement != first, second.problems) == (True, [])
    monkeypatch.setattr("polarqa.rewriting.writer.faults", lambda _: ["Wrong."])
    assert rewriter.rewrite(*ROWS[0]).problems == ["Wrong."]


def test_a_row_is_the_same_alone_in_any_batch_and_on_any_thread(rewriter):
    with ThreadPoolExecutor(4) as threads:
        alone = list(threads.map(lambda row: rewriter.rewrite(*row), ROWS))
    assert rewriter.rewrite_many(iter(ROWS)) == alone == rewriter.rewrite_many(ROWS[::-1] * 2)[len(ROWS) - 1 :: -1]
    assert rewriter.rewrite_many([{"question": ROWS[-1][0], "answer": ROWS[-1][1], "context": None}]) == alone[-1:]


def test_the_papers_constraints_with_beams():
    said = Rewriter(constraints="paper", beams=3).rewrite(*ROWS[2])
    assert {item.kind for item in said.constraints} == {"phrase", "style"}
    assert "converter" in said.statement


@pytest.mark.parametrize(
    ("row", "error", "cause"),
    [
        ((" ?", "Yes"), QuestionError, "question is empty"),
        (("Is it?", " \n"), ReplyError, "answer is empty"),
        (("Is it?", "\u200b"), ReplyError, "answer is empty"),
        (("Is it?", "yes " * 2000), ReplyError, "answer is over the limit of 5,000"),
        (("Is it? " * 200, "Yes"), QuestionError, "question is over the limit"),
        (("Is it?", "Yes", "x" * 1001), ReplyError, "context is over the limit"),
        (("Is it?", "1 . " * 1200), ReplyError, "2,500 tokens"),
        (("Is it?", 5), ReplyError, "must be text, not int"),
        (("Is it?", "Oui, il fonctionne très bien avec tous les modèles récents."), ReplyError, "in French"),
        ("Is it?", TypeError, "A row is"),
    ],
)
def test_bad_input_is_refused_with_its_cause(rewriter, row, error, cause):
    with pytest.raises(error, match=cause):
        rewriter.rewrite_many([row])


@pytest.mark.parametrize("options", [{"beams": 0}, {"constraints": "none"}, {"device": "abacus"}])
def test_bad_options_are_refused(options):
    with pytest.raises(PolarqaError):
        Rewriter(**options)


def test_ask_states_its_verdict(reader, examples):
    said = reader.ask("Can I sublet the flat?", examples / "lease.txt")
    assert re.match(r"No, .*not sublet the flat", said.statement, re.IGNORECASE)
    assert reader.ask("Can I sublet the flat?", examples / "lease.txt", statement=False).statement == ""
    assert reader.ask("Is Mars red?", examples / "lease.txt").statement == ""


def test_ask_states_both_sides_of_a_mixed_verdict(reader):
    said = reader.ask("Can I return an item?", "Items can be returned within 30 days. Sale items cannot be returned.")
    assert re.fullmatch(r"It depends\. .*30 days, but sale items cannot.*", said.statement)


def test_ask_says_which_document_takes_which_side(reader):
    documents = [Document("Dogs are welcome.", "inn"), Document("Dogs are not allowed.", "hostel")]
    statement = reader.ask("Are dogs allowed?", documents).statement
    assert re.fullmatch(
        r"It depends\. According to inn, dogs are [\w. ]+\. According to hostel, dogs are not \w+\.", statement
    )


def test_ask_withholds_a_statement_that_fails_a_check(reader, monkeypatch):
    monkeypatch.setattr("polarqa.rewriting.writer.faults", lambda _: ["Wrong."])
    said = reader.ask("Are dogs allowed?", "Dogs are welcome.")
    assert (said.verdict, said.statement, said.problems) == ("yes", "", ["No statement passed its checks. Wrong."])
