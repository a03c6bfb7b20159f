"""Which format a file is in. Its content counts before its name, since standard input has none."""

import re
from collections.abc import Callable
from pathlib import Path

from polarqa.documents.formats.markup import Extract, UnreadableError

TEXT_SUFFIXES = {".txt", ".text", ".md", ".markdown", ".rst"}
HTML_SUFFIXES = {".html", ".htm", ".xhtml"}
WORD_SUFFIXES = {".docx", ".docm", ".dotx"}
READABLE_SUFFIXES = TEXT_SUFFIXES | HTML_SUFFIXES | WORD_SUFFIXES | {".pdf"}
REFUSALS = {
    suffix: f"is {kind}, which polarqa does not read. Save it as {formats}."
    for suffixes, kind, formats in (
        (".doc .dot", "a Word 97-2003 file", ".docx or PDF"),
        (".rtf", "a Rich Text file", ".docx or PDF"),
        (".odt", "an OpenDocument file", ".docx or PDF"),
        (".pages", "a Pages file", ".docx or PDF"),
        (".xls .xlsx .xlsm .xlsb .ods .numbers", "a spreadsheet", "HTML or PDF"),
        (".ppt .pptx .odp", "a presentation", "PDF"),
        (".epub", "an e-book", "PDF or text"),
        (".mht .mhtml", "a web archive", "HTML or PDF"),
    )
    for suffix in suffixes.split()
}

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_HTML_OPENING = re.compile(
    rb"\W{0,4}?\s*(?:<\?xml[^>]*>\s*|<!--(?:(?!-->).)*-->\s*)*<(?:!doctype\s+html|html|head|body|meta)\b", re.I | re.S
)


def is_html(content: bytes, name: str) -> bool:
    suffix = Path(name).suffix.lower()
    opening = content[:4096].replace(b"\0", b"")  # The zeros of UTF-16.
    return suffix in HTML_SUFFIXES or (suffix not in TEXT_SUFFIXES and bool(_HTML_OPENING.match(opening)))


def binary_reader(content: bytes, name: str) -> Callable[[bytes], Extract] | None:
    """None for text and HTML. Raises `UnreadableError` for a format that is not read."""
    suffix = Path(name).suffix.lower()
    if content.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in content[:1024]):
        from polarqa.documents.formats.pdf import read_pdf

        return read_pdf
    if content.startswith(b"{\\rtf"):
        raise UnreadableError(REFUSALS[".rtf"])
    if content.startswith(_OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in content:
        raise UnreadableError("is protected by a password. Save a copy without one.")
    if suffix in REFUSALS:
        raise UnreadableError(REFUSALS[suffix])
    if content.startswith(_OLD_OFFICE):
        raise UnreadableError("is an Office 97-2003 file, which polarqa does not read. Save it as .docx or PDF.")
    if content.startswith(_ZIP):
        from polarqa.documents.formats.word import read_word

        return read_word
    if content and (suffix == ".pdf" or suffix in WORD_SUFFIXES):
        raise UnreadableError(f"is damaged, or is not really a {suffix} file. Save or download it again.")
    return None
