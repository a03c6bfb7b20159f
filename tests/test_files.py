from pathlib import Path

import pytest

from polarqa import Document, DocumentError
from polarqa.documents.files import collect, read_bytes

TEXT = "The café’s deposit is £50.\nIt is “refundable”.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    path = tmp_path / "terms.txt"
    path.write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert collect(path).documents == [Document(TEXT, str(path))]


@pytest.mark.parametrize("text", ["£5 fee, £6 fee, £7 fee.", "Size 5½ × 3 ™ Ø", "It stores 3 kW⋅h."])
def test_valid_utf8_is_never_taken_for_another_encoding(text):
    assert read_bytes(text.encode(), "short.txt").text == text


def test_a_string_is_text_even_when_it_names_a_file():
    assert collect(__file__).documents[0].text == __file__


def test_unnamed_documents_are_numbered():
    documents = collect(["One.", Document("Two."), Document("Three.", name="third")]).documents
    assert [document.name for document in documents] == ["text 1", "text 2", "third"]


def test_a_folder_yields_its_texts_and_names_what_it_left_out(tmp_path):
    for name in ("b.MD", "a.txt", "LICENSE", "Apache-2.0", "inner/c.txt", ".git/config", "scan.pdf"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Dogs are welcome.")
    (tmp_path / "blank.txt").touch()
    collection = collect([tmp_path, tmp_path / "a.txt"])
    names = [Path(document.name).name for document in collection.documents]
    assert names == ["Apache-2.0", "LICENSE", "a.txt", "b.MD", "c.txt"]
    assert ["scan.pdf" in collection.problems[0], "blank.txt is empty" in collection.problems[1]] == [True, True]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "is empty"),
        ("a.txt", b" \n--\n", "is empty"),
        ("a.pdf", b"%PDF-1.7", "not plain text or Markdown"),
        ("a.txt", b"%PDF-1.7\n1 0 obj", "not plain text or Markdown"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01" + bytes(range(256)), "is not text"),
        ("a.txt", b"Der Mieter darf die Wohnung nicht untervermieten.", "is in German"),
        ("a.txt", "租户不得将房屋转租给他人。".encode(), "is in Chinese"),
    ],
)
def test_an_unreadable_file_names_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(DocumentError, match=cause):
        collect(tmp_path / name)


def test_nothing_to_read(tmp_path):
    for sources, cause in (([], "No documents"), (tmp_path, "has no files"), (["Fine.", tmp_path / "x"], "no file")):
        with pytest.raises(DocumentError, match=cause):
            collect(sources)


def test_a_document_past_the_limit_is_refused():
    with pytest.raises(DocumentError, match="20,000,000 characters"):
        collect("a" * 20_000_001)


@pytest.mark.parametrize(
    "text",
    [
        "Weight: 3 kg\nColour: noir",
        "USB-C, 65 W",
        "租户不得将房屋转租给他人。" * 9 + " Pets are not allowed in the flat.",
    ],
)
def test_terse_or_partly_english_text_is_read(text):
    assert collect(text).problems == []
