import io
import json
import re
import zipfile
from pathlib import Path

import pytest

from polarqa import Document, DocumentError
from polarqa.documents.files import read_bytes
from polarqa.documents.windows import split_windows

LEASE = Path(__file__).parent / "files" / "lease.docx"
CLAUSES = (
    '<w:abstractNum w:abstractNumId="90"><w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="upperRoman"/>'
    '<w:lvlText w:val="Article %1"/></w:lvl><w:lvl w:ilvl="1"><w:start w:val="1"/><w:pStyle w:val="Clause"/>'
    '<w:isLgl/><w:lvlText w:val="%1.%2"/></w:lvl></w:abstractNum>'
    '<w:num w:numId="90"><w:abstractNumId w:val="90"/></w:num><w:num w:numId="91"><w:abstractNumId w:val="90"/>'
    '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride></w:num>'
)
CLAUSE_STYLE = '<w:style w:styleId="Clause"><w:pPr><w:numPr><w:numId w:val="90"/></w:numPr></w:pPr></w:style>'


@pytest.fixture(scope="module")
def text():
    return Document.read(LEASE).text


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def paragraph(content, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def with_body(body):
    """The lease with another body, for markup that Word writes and LibreOffice does not."""
    file = io.BytesIO()
    with zipfile.ZipFile(LEASE) as lease, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as changed:
        for name in lease.namelist():
            part = re.sub(r"<w:body>.*</w:body>", f"<w:body>{body}</w:body>", lease.read(name).decode(), flags=re.S)
            part = part.replace("</w:numbering>", f"{CLAUSES}</w:numbering>")
            changed.writestr(name, part.replace("</w:styles>", f"{CLAUSE_STYLE}</w:styles>"))
    return read_bytes(file.getvalue(), "changed.docx")


def blocks(body):
    return with_body(body).text.split("\n\n")[:-1]  # The last is the page header.


def test_tracked_changes_read_as_accepted_and_hidden_text_is_left_out(text):
    with zipfile.ZipFile(LEASE) as lease:
        markup = lease.read("word/document.xml").decode()
    assert all(tag in markup for tag in ("<w:ins ", "<w:del ", "<w:vanish"))
    assert "\nThe tenant may not sublet the flat.\n\nGuests may stay overnight.\n" in text


def test_headings_numbers_and_header_rows_reach_the_windows(text):
    found = {
        text[slice(*sentence.span)]: (window.title, sentence.section, [text[slice(*s)] for s in sentence.lead_ins])
        for window in split_windows(text)
        for sentence in window.sentences
    }
    assert found["(b) keep a dog."] == ("Tenancy agreement", "Rules: 4. Use of the flat", ["4.1 The tenant shall not:"])
    assert found["4.2 The tenant may keep a bicycle in the hall."][2] == []
    assert found["| Kitchen | Gas | No |"][1:] == ("Services", ["| Room | Service | Included |"])
    assert found["| Garden | Shared |"][2] == []


def test_a_footnote_follows_its_paragraph(text):
    assert "The deposit is refundable. [1]\n\n[1] Cleaning costs are taken from it first.\n" in text


def test_a_header_is_read_once_and_a_page_number_never(text):
    assert text.endswith("|\n\nHarbour Lettings tenancy terms\n")


def test_a_footnote_does_not_part_a_list_from_its_lead_in():
    item = paragraph(run("smoke."), '<w:pStyle w:val="Clause"/>')
    lead_in = paragraph(run("You must not") + '<w:r><w:footnoteReference w:id="2"/></w:r>' + run(":"))
    assert [block.strip()[:12] for block in blocks(lead_in + item)] == ["You must not", "1.1 smoke.", "[1] Cleaning"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (paragraph(f"<w:moveFrom>{run('not ')}</w:moveFrom>{run('A ')}<w:moveTo>{run('not')}</w:moveTo>"), ["A not"]),
        (paragraph(run("Dogs are "), "<w:rPr><w:del/></w:rPr>") + paragraph(run("welcome.")), ["Dogs are welcome."]),
        (paragraph("<w:r><w:rPr><w:strike/></w:rPr><w:t>No </w:t></w:r>" + run("Pets")), ["Pets"]),
        (paragraph(run("non") + "<w:r><w:noBreakHyphen/></w:r>" + run("smoking")), ["non-smoking"]),
        (paragraph("<w:r><w:instrText>REF a</w:instrText></w:r>" + run("Clause 2")), ["Clause 2"]),
        (f"<w:sdt><w:sdtContent>{paragraph(run('Filled in'))}</w:sdtContent></w:sdt>", ["Filled in"]),
        (paragraph("<w:r><w:checkBox><w:default w:val='0'/></w:checkBox></w:r>" + run(" Pets")), ["☐ Pets"]),
        (
            f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph(run('Gone'))}</w:tc></w:tr>"
            f"<w:tr><w:tc>{paragraph(run('Kept'))}</w:tc></w:tr></w:tbl>",
            ["Kept"],
        ),
        (
            paragraph(
                f"{run('Text')}<w:r><mc:Choice><w:txbxContent>{paragraph(run('Box'))}</w:txbxContent></mc:Choice>"
                f"<mc:Fallback><w:txbxContent>{paragraph(run('Box'))}</w:txbxContent></mc:Fallback></w:r>"
            ),
            ["Text", "Box"],
        ),
    ],
)
def test_markup_reads_as_word_shows_it(body, expected):
    assert blocks(body) == expected


def test_numbering_follows_styles_and_restarts():
    first, restarted = (paragraph(run("Rent"), f'<w:numPr><w:numId w:val="{n}"/></w:numPr>') for n in (90, 91))
    clause = paragraph(run("Pay."), '<w:pStyle w:val="Clause"/>')
    expected = ["- Article I Rent", "  1.1 Pay.", "  1.2 Pay.", "- Article IX Rent", "  9.1 Pay."]
    assert blocks(first + clause + clause + restarted + clause) == expected


def test_an_embedded_document_is_named():
    assert ["embeds another" in problem for problem in with_body("<w:altChunk/>").problems] == [True]


def test_damage_is_named():
    with pytest.raises(DocumentError, match="is damaged"):
        read_bytes(LEASE.read_bytes()[:4000], "lease.docx")
    with pytest.raises(DocumentError, match="is damaged"):
        with_body("<w:p>")


def test_a_zip_bomb_is_refused_before_it_is_unpacked():
    content = bytearray(LEASE.read_bytes())
    directory_entry = content.rindex(b"word/document.xml") - 46
    content[directory_entry + 24 : directory_entry + 28] = (3 * 10**9).to_bytes(4, "little")
    with pytest.raises(DocumentError, match="200 MB when unpacked"):
        read_bytes(bytes(content), "lease.docx")


def test_an_inserted_not_decides_the_answer(command):
    answer = json.loads(command("ask", "May the tenant sublet the flat?", "--json", stdin=LEASE.read_bytes()).out)
    assert (answer["verdict"], answer["evidence"][0]["text"]) == ("no", "The tenant may not sublet the flat.")
