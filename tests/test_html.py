from pathlib import Path

import pytest

from polarqa import Document
from polarqa.documents.files import read_bytes
from polarqa.documents.windows import split_windows


def read(source, encoding="utf-8"):
    return read_bytes(source.encode(encoding), "page.html").text.strip()


def test_a_saved_page_keeps_its_headings_lists_and_tables():
    text = Document.read(Path(__file__).parent / "files" / "terms.html").text
    found = {
        text[slice(*sentence.span)]: (sentence.section, [text[slice(*span)] for span in sentence.lead_ins])
        for window in split_windows(text)
        for sentence in window.sentences
    }
    assert found["b. keep a dog."] == ("Rules: 4. Use of the flat", ["1. The tenant shall not:"])
    assert found["| Gas |  | Not connected |"] == ("Services", ["| Service | Included | Notes |"])


@pytest.mark.parametrize(
    "unseen",
    [
        "<script>let a = '<p>not</p>'</script>",
        "<style>p { color: red }</style>",
        "<!-- not -->",
        "<template>not</template>",
        "<del>not</del>",
        "<span hidden>not <b hidden>ever</b></span>",
        "<span style='color: red; DISPLAY : none'>not</span>",
        "<style>/* old */ .a, .old { display: none }</style><span class='x old'>not</span>",
    ],
)
def test_what_a_page_does_not_show_is_left_out(unseen):
    assert read(f"<title>Shop</title><p>Dogs are {unseen} welcome.") == "Dogs are welcome."


@pytest.mark.parametrize(
    "source",
    [
        "<style>@media print { .a { display: none } }</style><p class=a>Yes.",
        "<style>.a { display: none } .a.open { display: block }</style><p class=a>Yes.",
        "<button aria-controls=answer></button><p id=answer hidden>Yes.",
        "<details><p>Yes.</details>",
        "<body style='display: none'><p>Yes.",
    ],
)
def test_what_a_click_or_another_screen_shows_is_read(source):
    assert read(source) == "Yes."


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("iso-8859-15", "iso-8859-15", "It costs €5."),
        ("ISO-8859-1", "cp1252", "It’s “free”."),
        ("shift_jis", "shift_jis", "Made in 東京."),
        ("utf-16", "utf-16", "It costs £5."),
        ("utf-16", "utf-8", "It costs £5."),
        ("windows-1252", "utf-8-sig", "It costs £5."),
        ("no-such-thing", "utf-8", "It costs £5."),
    ],
)
def test_the_declared_encoding_is_used(label, encoding, text):
    assert read(f'<meta charset="{label}"><p>{text}', encoding) == text


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<p>Non<b>-</b>smo&shy;king\n&amp;&nbsp;quiet<p>Next<br>line", "Non-smoking & quiet\n\nNext\nline"),
        ("<ol type=i start=4><li>Four<li value=9><p>Nine<ul><li>Inner</ul></ol>", "iv. Four\n\nix. Nine\n\n  - Inner"),
        ("<ol reversed><li>Two<li>One</ol>", "2. Two\n\n1. One"),
        ("<p>£50<sup>1</sup> on the 1<sup>st</sup>", "£50^1 on the 1st"),
        ("<table><tr><th>Plan<th>Calls<tr><td>Basic<td><img alt=No></table>", "| Plan | Calls |\n| Basic | No |"),
        ("<table><tr><th>Pets<td>No<tr><th>Parking<td>Yes</table>", "| Pets | No |\n\n| Parking | Yes |"),
        (
            "<table><tr><td rowspan=2>A<td colspan=2>B<tr><td>C<td>D</table>",
            "| A | B | B |\n| A | C | D |",
        ),
        ("<table><tr><td>Menu<td><h1>Terms</h1><p>Text.</table>", "Menu\n\n# Terms\n\nText."),
        ("<font>" * 3000 + "Deep.", "Deep."),
    ],
    ids=lambda value: value[:30],
)
def test_structure(source, expected):
    assert read(source) == expected
