"""The shipped model, for real."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from polarqa import Document, DocumentError, QuestionError
from polarqa.judging.inputs import reply_passage
from polarqa.judging.judge import Judge
from polarqa.labels import POLARITIES, VERDICTS
from polarqa.runtime.model import Model

LEASE_QUESTIONS = [
    ("Can I sublet the flat?", "no", "must not\nsublet"),
    ("is water included in the rent", "yes", "includes water"),
    ("Does the rent cover electricity?", "no", "electricity"),
    ("Can I change the locks?", "no", "change the locks"),
    ("Is smoking forbidden?", "yes", "smoke anywhere"),
    ("Does the landlord have to fix the boiler?", "yes", "the boiler"),
    ("Does the flat have a parking space?", "unknown", None),
    ("Is the garden south-facing?", "unknown", None),
]


@pytest.mark.parametrize(("question", "verdict", "quoted"), LEASE_QUESTIONS)
def test_the_example_lease(reader, examples, question, verdict, quoted):
    answer = reader.ask(question, examples / "lease.txt")
    assert answer.verdict == verdict
    assert list(answer.probabilities) == list(VERDICTS)
    assert sum(answer.probabilities.values()) == pytest.approx(1, abs=1e-3)
    assert answer.confidence == answer.probabilities[verdict] == max(answer.probabilities.values())
    if quoted is None:
        assert answer.evidence == []
    else:
        assert (answer.evidence[0].stance, quoted in answer.evidence[0].text) == (verdict, True)


def test_a_list_item_comes_with_its_lead_in(reader, examples):
    assert reader.ask("Can I change the locks?", examples / "lease.txt").evidence[0].lead_in == "The Tenant shall not:"


def test_a_sentence_and_its_negation_get_opposite_answers(reader):
    answers = reader.ask_many([("works with iphone", f"It does {word}work with iPhones.") for word in ("", "not ")])
    assert [answer.verdict for answer in answers] == ["yes", "no"]


def test_weak_evidence_has_a_reason(reader):
    text = "The Treaty of Orlen ended the war between the two duchies. It was signed in 1763."
    best = reader.ask("Was the Treaty of Orlen signed in 1763?", text).evidence[0]
    assert (best.text, best.strength, best.reason) == ("It was signed in 1763.", "weak", "missing_coref")


@pytest.mark.parametrize("pages", [0, 20])
def test_an_exception_makes_it_mixed_however_far_away(reader, filler, pages):
    rule, exception = "Items can be returned for a refund within 30 days.", "Clearance items cannot be returned."
    answer = reader.ask("Can I return an item?", f"{rule}\n\n{filler(pages)}\n\n{exception}")
    assert answer.verdict == "mixed"
    assert {(span.stance, span.text) for span in answer.evidence} >= {("yes", rule), ("no", exception)}


def test_the_last_sentence_of_300_pages_is_found_once(reader, filler):
    text = f"{filler(150)}\f{filler(150)} Drones may not be flown over the estate."
    answer = reader.ask("Can I fly a drone there?", text)
    assert answer.verdict == "no"
    assert [(span.end, span.page) for span in answer.evidence] == [(len(text), 2)]


def test_offsets_count_code_points_and_pick_the_right_occurrence(reader):
    text = "😀 café 中文 \ud83d\n\n# Tents\n\nIt is waterproof.\n\n# The Alpine jacket\n\nIt is waterproof."
    best = reader.ask("Is the Alpine jacket waterproof?", text).evidence[0]
    assert text[best.start : best.end] == best.text == "It is waterproof."
    assert best.end == len(text)


def test_documents_that_disagree(reader, examples):
    answer = reader.ask("Can I return sale items?", examples / "policies")
    assert answer.verdict == "mixed"
    assert [said.verdict for said in answer.documents] == ["unknown", "yes", "no"]
    assert {span.stance for span in answer.evidence} == {"yes", "no"}


def test_an_unreadable_document_among_others_is_reported(reader):
    answer = reader.ask("Are dogs allowed?", ["Dogs are welcome.", ""])
    assert (answer.verdict, answer.problems) == ("yes", ["text 2 is empty: it has no words to read."])


def test_thorough_reads_every_window_and_reports_progress(reader, filler):
    amounts = []
    answer = reader.ask(
        "Is it free?", f"{filler(2)}\n\n# Fees\n\nEntry is free.", thorough=True, progress=amounts.append
    )
    assert answer.verdict == "yes"
    assert amounts == pytest.approx([16 / 23, 7 / 23])


def test_results_are_the_same_alone_in_a_batch_in_any_order_and_on_threads(reader, examples):
    lease, questions = examples / "lease.txt", [question for question, _, _ in LEASE_QUESTIONS]
    alone = [reader.ask(question, lease) for question in questions]
    assert reader.ask_many(questions[::-1], lease) == alone[::-1]
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(lambda question: reader.ask(question, lease), questions)) == alone


def test_case_spacing_and_the_question_mark_change_nothing(reader):
    plain = reader.ask("Are dogs allowed?", "Dogs aren't allowed in the rooms.")
    typed = reader.ask("  ARE DOGS  ALLOWED", "Dogs aren’t\u00a0allowed  in the rooms.")
    assert typed.probabilities == plain.probabilities


def test_the_title_names_the_subject(reader):
    question, text = "Is the Alpine jacket waterproof?", "It is fully waterproof."
    titled = [reader.ask(question, Document(text, title=title)) for title in ("Alpine jacket", "Bedside lamp")]
    assert titled[0].probabilities["yes"] > titled[1].probabilities["yes"]


def test_a_sentence_of_2000_words_is_read_to_its_end(reader):
    text = "we sell " + ", ".join(f"part number {number}" for number in range(660)) + ", but we do not sell bicycles"
    answer = reader.ask("Do you sell bicycles?", text)
    assert (answer.verdict, answer.evidence[0].end) == ("no", len(text))


def test_ask_many_checks_all_input(reader):
    assert reader.ask_many([]) == []
    with pytest.raises(QuestionError):
        reader.ask_many(["Is it red?", "Why?"], "It is red.")
    with pytest.raises(DocumentError):
        reader.ask_many([("Is it red?", "")])
    with pytest.raises(TypeError):
        reader.ask_many(["Is it red?"])


def test_reply_polarity_follows_the_proposition():
    replies = [
        ("Will it fit a 15 inch laptop?", "No problem, it fits.", "yes"),
        ("Does it come with a charger?", "Yes, I wondered too, it doesn't.", "no"),
        ("Doesn't it need batteries?", "It takes two AA batteries.", "yes"),
        ("Is it dishwasher safe?", "Sorry, I have no idea, it was a gift.", "unknown"),
    ]
    judgements = Judge(Model.find("default")).judge([reply_passage(question, reply) for question, reply, _ in replies])
    assert [POLARITIES[judgement.polarity.argmax()] for judgement in judgements] == [row[2] for row in replies]
