import pytest
from hypothesis import given
from hypothesis import strategies as st

from polarqa.documents.sentences import MAX_SENTENCE_CHARACTERS
from polarqa.documents.windows import split_windows

PIECES = [
    *'aB1 .?!:;,"()#|-*\n\f\t😀é中',
    "\n\n",
    "\r\n",
    "The tenant",
    "shall not",
    "(a) ",
    "2. ",
    "Sec. 4.2",
    "\ud83d",
]


def sentences(text):
    spans = sorted({sentence.span for window in split_windows(text) for sentence in window.sentences})
    return [" ".join(text[start:end].split()) for start, end in spans]


def window_with(text, words):
    return next(window for window in split_windows(text) if words in window.texts(text)[-1])


@given(st.lists(st.sampled_from(PIECES), max_size=80).map("".join) | st.text())
def test_every_letter_and_digit_is_in_exactly_one_sentence(text):
    spans = sorted({sentence.span for window in split_windows(text) for sentence in window.sentences})
    covered = [place for start, end in spans for place in range(start, end)]
    assert len(covered) == len(set(covered))
    assert {place for place, character in enumerate(text) if character.isalnum()} <= set(covered)
    assert all(text[start:end] == text[start:end].strip() != "" for start, end in spans)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See Sec. 4.2 for fees. It is short.", ["See Sec. 4.2 for fees.", "It is short."]),
        ("It was signed. [3] [4] [5] Then it lapsed.", ["It was signed. [3] [4] [5]", "Then it lapsed."]),
        (
            "The tenant must not sublet the flat or any part of\nit to anyone. Guests may stay.",
            ["The tenant must not sublet the flat or any part of it to anyone.", "Guests may stay."],
        ),
        ("The tenant of the flat shall not\n\n\fsublet it.", ["The tenant of the flat shall not sublet it."]),
        (
            "Built in the '90s. No pets. The tenants' cars fit.",
            ["Built in the '90s.", "No pets.", "The tenants' cars fit."],
        ),
        (
            "> The tenant must not sublet the flat to\n> anyone.\n> No pets.",
            ["The tenant must not sublet the flat to > anyone.", "No pets."],
        ),
        (
            "THE SOFTWARE COMES AS IT IS AND WE DO NOT\nGIVE A WARRANTY.",
            ["THE SOFTWARE COMES AS IT IS AND WE DO NOT GIVE A WARRANTY."],
        ),
        ("Weight: 3 kg\nColour: black", ["Weight: 3 kg", "Colour: black"]),
        ("Steps: 1. Open the lid. 2. Pour it in.", ["Steps:", "1. Open the lid.", "2. Pour it in."]),
        (
            'A 15" screen is fitted. It is matte. So is the 13" one.',
            ['A 15" screen is fitted.', "It is matte.", 'So is the 13" one.'],
        ),
        ("Fees . . . . . . . . 4\nTerm . . . . . . . . 9", ["Fees . . . . . . . . 4", "Term . . . . . . . . 9"]),
        (
            "   (a) You must give every other recipient of the Program or\n"
            "       Adapted Work a copy of this Licence; and",
            ["(a) You must give every other recipient of the Program or Adapted Work a copy of this Licence; and"],
        ),
    ],
)
def test_sentences(text, expected):
    assert sentences(text) == expected


@pytest.mark.parametrize("text", ["word " * 2000, "x" * 25000, "a, " * 3000])
def test_an_endless_sentence_is_cut_and_nothing_is_lost(text):
    pieces = sentences(text)
    assert max(map(len, pieces)) <= MAX_SENTENCE_CHARACTERS
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")


def test_sentences_are_whole_throughout_one_endless_paragraph():
    expected = [f"Rule é{number} applies to Mr. Li (the tenant)." for number in range(1000)]
    assert sentences(" ".join(expected)) == expected


def test_a_late_list_item_keeps_its_lead_in():
    items = "".join(f"({letter}) {'store fuel or other goods in the hall, ' * 8}or worse;\n\n" for letter in "abcdefg")
    text = f"The tenant shall not:\n\n{items}(h) {'keep bees, ' * 30}or hens."
    assert window_with(text, "hens").texts(text)[0] == "The tenant shall not:"


def test_a_late_table_row_keeps_its_header():
    text = "| Plan | Support |\n|---|---|\n" + "".join(f"| Plan number {number} | Yes |\n" for number in range(200))
    assert window_with(text, "number 199").texts(text)[0] == "| Plan | Support |"


@pytest.mark.parametrize("opening", ["## 2. Pets\n\n", "2. Pets\n\n", "2. Pets. "])
def test_a_window_knows_its_title_and_section(opening, filler):
    text = f"# House rules\n\nRead these.\n\n{opening}{filler(1)}\n\nThey must be on a lead."
    assert window_with(text, "on a lead").heading == "House rules: 2. Pets"


def test_text_added_elsewhere_leaves_a_window_as_it_is(filler):
    passage = "The pool opens at six and closes at ten. " * 7 + "Children swim free."
    text = f"{filler(1)}\n\n{passage}\n\n{filler(1)}"
    assert window_with(text, "Children").texts(text) == split_windows(passage)[0].texts(passage)
