import pytest

from polarqa import QuestionError
from polarqa.judging.questions import check_question


@pytest.mark.parametrize(
    "question",
    [
        "Can I sublet the flat?",
        "works with iphone",
        "waterproof?",
        "pro rata refund",
        "The warranty covers what is in the box",
        "How-to guides are included",
        "Can you tell me whether it floats?",
        "The deposit is refundable.",
        "When I leave, do I get my deposit back?",
        "when you castle does the king move first",
        "Does it say how much the rent is?",
        "WHO guidelines apply here?",
        "Hi, do you know if it floats?",
        "I have a cat. Is that allowed?",
        "compatible with the Pixel 5, which I own",
    ],
)
def test_yes_or_no_questions_pass(question):
    assert check_question(question) is None


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("Who pays for repairs?", "not a yes/no"),
        ("what's the rent", "not a yes/no"),
        ("HOW LONG IS THE TERM", "not a yes/no"),
        ("When does it end?", "not a yes/no"),
        ("In which country was it signed?", "not a yes/no"),
        ("If I leave early, how much do I owe?", "not a yes/no"),
        ("I have a cat. What is the fee?", "not a yes/no"),
        ("Can you tell me where the meter is?", "not a yes/no"),
        ("If I cancel, who pays?", "not a yes/no"),
        ("If I cancel when do I get a refund?", "not a yes/no"),
        ("Can you list the fees?", "not a yes/no"),
        ("Summarise the lease", "not a yes/no"),
        ("Darf ich die Wohnung untervermieten?", "German"),
        ("Можно ли курить?", "only English"),
        (" ? ", "empty"),
        ("is it " + "very " * 500, "1,000 characters"),
    ],
)
def test_other_questions_are_refused_with_the_cause(question, cause):
    with pytest.raises(QuestionError, match=cause):
        check_question(question)
