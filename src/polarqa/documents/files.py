"""Text and Markdown files, and folders of them, as documents."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from bs4.dammit import UnicodeDammit

from polarqa.documents.document import MAX_DOCUMENT_CHARACTERS, UNNAMED, Document
from polarqa.errors import DocumentError

Source = str | os.PathLike[str] | Document
Sources = Source | Iterable[Source]

MAX_FILE_BYTES = 2 * MAX_DOCUMENT_CHARACTERS

_TEXT_SUFFIXES = {".txt", ".text", ".md", ".markdown", ".rst"}
_OTHER_FORMATS = {".pdf", ".doc", ".docx", ".odt", ".rtf", ".htm", ".html", ".epub", ".xls", ".xlsx", ".ppt", ".pptx"}


@dataclass
class Collection:
    """The documents that can be read, and one line on each thing that was left out."""

    documents: list[Document] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def collect(sources: Sources | Collection) -> Collection:
    """A `str` is text and a path is a file or folder. Raises `DocumentError` for a missing path, or nothing to read."""
    if isinstance(sources, Collection):
        return sources
    listed = [sources] if isinstance(sources, str | bytes | os.PathLike | Document) else list(sources)
    collection = Collection()
    found: list[Document | Path] = []
    for number, source in enumerate(listed, 1):
        if isinstance(source, str | Document):
            given = Document(source) if isinstance(source, str) else source
            needs_number = given.name == UNNAMED and len(listed) > 1
            found.append(replace(given, name=f"{UNNAMED} {number}") if needs_number else given)
        elif isinstance(source, os.PathLike):
            found += _files(Path(source), collection.problems)
        else:
            raise TypeError(f"A document is a str, a Path or a Document, not {type(source).__name__}.")
    for item in dict.fromkeys(found):
        try:
            document = read_file(item) if isinstance(item, Path) else item
            document.check()
            collection.documents.append(document)
        except DocumentError as error:
            collection.problems.append(str(error))
    if not collection.documents:
        first, *others = collection.problems or ["No documents were given."]
        raise DocumentError(f"{first} Nothing else could be read either." if others else first)
    return collection


def read_file(path: Path) -> Document:
    try:
        with path.open("rb") as file:
            return read_bytes(file.read(MAX_FILE_BYTES + 1), str(path))
    except OSError as error:
        raise DocumentError(f"Cannot read {path}: {error.strerror}.") from error


def read_bytes(content: bytes, name: str) -> Document:
    if len(content) > MAX_FILE_BYTES:
        raise DocumentError(f"{name} is over the limit of {MAX_FILE_BYTES // 10**6} MB. Split it.")
    # PDF and RTF files can be valid text, but not text that anyone reads.
    if Path(name).suffix.lower() in _OTHER_FORMATS or content.startswith((b"%PDF-", b"{\\rtf")):
        raise DocumentError(f"{name} is not plain text or Markdown. Save it as one of those.")
    return Document(decode(content, name), name)


def decode(content: bytes, name: str) -> str:
    """Line ends become "\\n", as in Python's text files, so offsets are the same however a file was saved."""
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\0" in text:
        raise DocumentError(f"{name} is not text in UTF-8, Windows-1252, or UTF-16 with a byte order mark.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _files(path: Path, problems: list[str]) -> list[Path]:
    if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a name that is too long.
        raise DocumentError(f"There is no file or folder named {path}.")
    if not path.is_dir():
        return [path]
    texts: list[Path] = []
    others: list[Path] = []
    for file in _walk(path, problems):
        # "LICENSE" and "Apache-2.0" have no real suffix.
        is_text = file.suffix.lower() in _TEXT_SUFFIXES or not file.suffix[1:2].isalpha()
        (texts if is_text and file.is_file() else others).append(file)
    if others:
        names = ", ".join(file.name for file in others[:3]) + (f" and {len(others) - 3} more" if others[3:] else "")
        problems.append(f"In {path}, only text and Markdown files are read, which leaves out {names}.")
    elif not texts:
        problems.append(f"The folder {path} has no files.")
    return texts


def _walk(folder: Path, problems: list[str]) -> Iterator[Path]:
    def report(error: OSError) -> None:
        problems.append(f"Cannot read {error.filename}: {error.strerror}.")

    for parent, folders, names in os.walk(folder, onerror=report):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))
