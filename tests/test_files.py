import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from polarqa import Document, DocumentError
from polarqa.documents.files import MAX_FILE_BYTES, MAX_TEXT_BYTES, collect, list_files, read_bytes

FILES = Path(__file__).parent / "files"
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
    for name in ("b.MD", "a.txt", "LICENSE", "Apache-2.0", "inner/c.txt", ".git/config", "scan.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Dogs are welcome.")
    (tmp_path / "blank.txt").touch()
    collection = collect([tmp_path, tmp_path / "a.txt"])
    names = [Path(document.name).name for document in collection.documents]
    assert names == ["Apache-2.0", "LICENSE", "a.txt", "b.MD", "c.txt"]
    assert ["scan.png" in collection.problems[0], "blank.txt is empty" in collection.problems[1]] == [True, True]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "is empty"),
        ("a.txt", b" \n--\n", "is empty"),
        ("a.pdf", b"%PDF-1.7", "is damaged"),
        ("a.txt", b"%PDF-1.7\n1 0 obj", "is damaged"),
        ("a.pdf", b"<html>Not found</html>", "not really a .pdf file"),
        ("a.pdf", b"", "is empty"),
        ("a.docx", b"PK\x03\x04", "is damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "protected by a password"),
        ("a.xlsx", b"PK\x03\x04", "a spreadsheet.*Save it as HTML or PDF"),
        ("a.html", b"<script>render()</script>", "is empty"),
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


@pytest.mark.parametrize("name", ["terms.pdf", "lease.docx", "terms.html"])
def test_a_format_is_recognised_without_its_name(name):
    piped = read_bytes((FILES / name).read_bytes(), "standard input")
    assert piped.text == Document.read(str(FILES / name)).text
    assert "The tenant shall not:" in piped.text


def test_markdown_that_opens_with_a_tag_stays_as_it_is():
    assert read_bytes(b"<html> opens a page.", "notes.md").text == "<html> opens a page."


@pytest.mark.parametrize("name", ["lease.doc", "lease.rtf", "lease.odt"])
@pytest.mark.parametrize("is_named", [True, False])
def test_other_formats_say_what_to_save_them_as(name, is_named):
    with pytest.raises(DocumentError, match=r"Save it as \.docx or PDF"):
        read_bytes((FILES / name).read_bytes(), name if is_named else "standard input")


@pytest.fixture
def mixed_folder(tmp_path):
    for name in ("lease.doc", "lease.docx", "locked.pdf", "partly-scanned.pdf", "terms.html"):
        shutil.copy(FILES / name, tmp_path)
    (tmp_path / "~$lease.docx").write_bytes(bytes(162))
    return tmp_path


def test_one_unreadable_file_does_not_stop_a_folder(mixed_folder):
    collection = collect(mixed_folder)
    assert [Path(each.name).name for each in collection.documents] == ["lease.docx", "partly-scanned.pdf", "terms.html"]
    causes = ["lease.doc is a Word 97-2003", "locked.pdf is protected", "partly-scanned.pdf has no text to read on"]
    assert all(cause in problem for cause, problem in zip(causes, collection.problems, strict=True))


def test_files_are_listed_once_without_being_read(mixed_folder, monkeypatch):
    monkeypatch.setattr("polarqa.documents.files.read_bytes", lambda _, name: pytest.fail(f"{name} was read"))
    listing = list_files([mixed_folder, str(mixed_folder / "terms.html")])
    assert [path.name for path in listing.paths] == ["lease.docx", "locked.pdf", "partly-scanned.pdf", "terms.html"]
    assert ["lease.doc is" in problem for problem in listing.problems] == [True]


@pytest.mark.parametrize(("name", "limit"), [("a.pdf", MAX_FILE_BYTES), ("a.html", MAX_TEXT_BYTES)])
def test_a_file_past_the_limit_is_refused(tmp_path, name, limit):
    with (tmp_path / name).open("wb") as file:
        file.truncate(limit + 1)
    with pytest.raises(DocumentError, match=f"limit of {limit // 10**6} MB"):
        Document.read(tmp_path / name)


def test_reading_text_imports_no_library_for_other_formats():
    script = (
        "import sys, polarqa; polarqa.Document.read(sys.argv[1]); print({'pypdfium2', 'selectolax'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", script, __file__], text=True).strip() == "set()"
