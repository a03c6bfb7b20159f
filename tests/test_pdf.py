import cProfile
import io
import pstats
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pypdfium2
import pytest

from polarqa import Document, DocumentError
from polarqa.documents.files import read_bytes
from polarqa.documents.formats.pdf import MAX_PAGES
from polarqa.documents.formats.pdf_lines import Line
from polarqa.documents.formats.pdf_text import write_pages
from polarqa.documents.windows import split_windows

FILES = Path(__file__).parent / "files"
TERMS = FILES / "terms.pdf"


@pytest.fixture(scope="module")
def text():
    return Document.read(TERMS).text


def sentence_with(text, words):
    """The sentence, its section and its lead-ins."""
    sentences = (sentence for window in split_windows(text) for sentence in window.sentences)
    found = next(sentence for sentence in sentences if words in text[slice(*sentence.span)])
    return text[slice(*found.span)], found.section, [text[slice(*span)] for span in found.lead_ins]


def saved(pdf):
    file = io.BytesIO()
    pdf.save(file)
    pdf.close()
    return file.getvalue()


def page(number, *texts, top=700, leading=12):
    return [Line(text, number, 50, 400, top - leading * place, 10, False) for place, text in enumerate(texts)]


def test_ligatures_become_letters_and_a_footnote_mark_stays_out_of_a_number(text):
    assert "The office will confirm the first fixed fee of £50^1 in an official letter." in text
    assert "1 The fee is waived for students." in text.split("\f")[0]


def test_words_broken_at_line_ends_are_whole(text):
    with pypdfium2.PdfDocument(TERMS) as pdf:
        drawn = pdf[0].get_textpage().get_text_bounded()
    assert "re\x02fundable" in drawn
    assert "no part is refundable before" in text


@pytest.mark.parametrize(
    ("start", "end", "elsewhere", "expected"),
    [
        ("termi-", "nation", "Yes.", "termination"),
        ("non-", "refundable", "Yes.", "non-refundable"),
        ("sub-", "let", "You may sub-let.", "sub-let"),
        ("third-", "party", "The third is a party.", "third-party"),
        ("land-", "lord", "The landlord is lord of the land.", "landlord"),
        ("30-", "day", "Yes.", "30-day"),
        ("short-", "and long-term", "Yes.", "short- and long-term"),
    ],
)
def test_a_hyphen_that_belongs_to_the_word_stays(start, end, elsewhere, expected):
    assert f"about {expected} terms" in write_pages([page(0, f"It is about {start}", f"{end} terms.", elsewhere)])


def test_a_running_header_is_read_once_and_page_numbers_never(text):
    assert (text.count("Harbour Lettings tenancy terms"), text.count("Page "), text.count("\f")) == (1, 0, 3)


def test_lines_that_differ_in_a_figure_are_not_taken_for_a_running_header():
    fees = [5, 5, 6, 6, 20]
    text = write_pages(
        [page(number, f"Monthly fee £{fee}", "Thank you.", leading=40) for number, fee in enumerate(fees)]
    )
    assert all(f"Monthly fee £{fee}" in text for fee in fees)


def test_a_body_line_that_recurs_by_chance_stays():
    endings = ["Not allowed.", "Not allowed.", "Allowed.", "Ask first.", "By day only."]
    pages = [page(number, f"Rule {'ABCDE'[number]}", ending, leading=40) for number, ending in enumerate(endings)]
    assert write_pages(pages).count("Not allowed.") == 2


def test_a_sentence_across_a_page_break_is_whole(text):
    sentence, _, _ = sentence_with(text, "The tenant must not make")
    assert "\f" in sentence
    assert sentence.replace("\f", "").endswith(
        "without first asking Harbour Lettings for its consent in writing, which it may refuse for any reason at all "
        "and without giving notice."
    )


def test_a_sentence_runs_over_a_page_break_before_a_capital():
    text = write_pages([page(0, "No dog may be kept unless Harbour"), page(1, "Lettings agrees.")])
    assert sentence_with(text, "No dog")[0] == "No dog may be kept unless Harbour \fLettings agrees."


def test_two_columns_are_read_one_after_the_other(text):
    sentence, section, _ = sentence_with(text, "The shed")
    assert (sentence, section) == (
        "The shed belongs to the landlord, who keeps the mower and the ladders there, and the tenant may borrow either "
        "of them by asking at least one full day ahead of the time when they are needed for work in the garden or on "
        "the outside of the building.",
        "Garden",
    )


def test_list_items_and_rows_keep_what_they_hang_on(text):
    assert sentence_with(text, "keep a dog")[::2] == ("(b) keep a dog.", ["4.1 The tenant shall not:"])
    assert sentence_with(text, "Gas") == ("| Gas |  | Not connected |", "Services", ["| Service | Included | Notes |"])
    assert "| Water | Yes | Metered, and read twice in each year by the agent |" in text


def test_a_page_on_its_side_reads_the_same(text):
    pdf = pypdfium2.PdfDocument(TERMS)
    for sheet in pdf:
        sheet.set_rotation(90)
    assert read_bytes(saved(pdf), "turned.pdf").text == text


def test_scanned_pages_are_named_and_blank_ones_are_not():
    document = Document.read(FILES / "partly-scanned.pdf")
    assert ["partly-scanned.pdf has no text to read on pages 2-3:" in each for each in document.problems] == [True]
    assert document.text.split("\f")[4].strip() == "Cats must stay indoors."


def test_form_fields_are_named():
    assert ["form fields on page 1" in problem for problem in Document.read(FILES / "form.pdf").problems] == [True]


@pytest.mark.parametrize(("name", "cause"), [("scanned.pdf", "only scanned pages.*OCR"), ("locked.pdf", "password")])
def test_an_unreadable_pdf_names_the_cause(name, cause):
    with pytest.raises(DocumentError, match=cause):
        Document.read(FILES / name)


def test_a_download_that_was_cut_off_is_damaged():
    with pytest.raises(DocumentError, match="is damaged"):
        read_bytes(TERMS.read_bytes()[:9000], "terms.pdf")


def test_too_many_pages_are_refused():
    pdf = pypdfium2.PdfDocument.new()
    for _ in range(MAX_PAGES + 1):
        pdf.new_page(100, 100).close()
    with pytest.raises(DocumentError, match="10,000 pages"):
        read_bytes(saved(pdf), "long.pdf")


def test_work_grows_in_step_with_the_pages():
    def calls(copies):
        pdf = pypdfium2.PdfDocument.new()
        with pypdfium2.PdfDocument(TERMS) as terms:
            pdf.import_pages(terms, [0, 1, 2] * copies)
        profile = cProfile.Profile()
        profile.runcall(read_bytes, saved(pdf), "long.pdf")
        return pstats.Stats(profile).total_calls

    assert calls(20) < 4.2 * calls(5)


def test_many_threads_read_at_once(text):
    with ThreadPoolExecutor(8) as threads:
        assert {document.text for document in threads.map(Document.read, [TERMS] * 24)} == {text}


def test_evidence_has_its_page_and_offsets(reader, text):
    evidence = reader.ask("Are barbecues allowed on the paved area?", TERMS).evidence[0]
    assert (evidence.page, text[evidence.start : evidence.end]) == (2, evidence.text)
    assert evidence.text.startswith("Barbecues are allowed")
