"""Files, and folders of them, as documents."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import filterfalse
from pathlib import Path

from bs4.dammit import UnicodeDammit

from polarqa.documents.document import MAX_DOCUMENT_CHARACTERS, UNNAMED, Document
from polarqa.documents.formats.detect import READABLE_SUFFIXES, REFUSALS, binary_reader, is_html
from polarqa.documents.formats.markup import Extract, UnreadableError
from polarqa.errors import DocumentError

Source = str | os.PathLike[str] | Document
Sources = Source | Iterable[Source]

MAX_FILE_BYTES = 500_000_000
MAX_TEXT_BYTES = 2 * MAX_DOCUMENT_CHARACTERS
"""Of text and HTML. PDF and Word files are larger for their pictures."""

PAGE_SUFFIXES = (".html", ".htm")

_HIDDEN_PREFIXES = (".", "~$")  # Word keeps "~$lease.docx" beside a file that it has open.


@dataclass
class Listing:
    """The files to read, and one line on each thing that was left out."""

    paths: list[Path] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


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
            listing = list_files([source])
            found += listing.paths
            collection.problems += listing.problems
        else:
            raise TypeError(f"A document is a str, a Path or a Document, not {type(source).__name__}.")
    for item in dict.fromkeys(found):
        try:
            document = read_file(item) if isinstance(item, Path) else item
            document.check()
            collection.documents.append(document)
            collection.problems += document.problems
        except DocumentError as error:
            collection.problems.append(str(error))
    if not collection.documents:
        first, *others = collection.problems or ["No documents were given."]
        raise DocumentError(f"{first} Nothing else could be read either." if others else first)
    return collection


def list_files(paths: Iterable[str | os.PathLike[str]]) -> Listing:
    """The files that `collect` would read, without reading any. Raises `DocumentError` for a missing path."""
    listing = Listing()
    for path in map(Path, paths):
        if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a name that is too long.
            raise DocumentError(f"There is no file or folder named {path}.")
        listing.paths += filterfalse(is_own_page, _folder_files(path, listing.problems)) if path.is_dir() else [path]
    return Listing(list(dict.fromkeys(listing.paths)), list(dict.fromkeys(listing.problems)))


def read_file(path: Path) -> Document:
    try:
        _check_size(path.stat().st_size, MAX_FILE_BYTES, str(path))
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)  # A pipe has no size to check beforehand.
    except OSError as error:
        raise DocumentError(f"Cannot read {path}: {error.strerror}.") from error
    return read_bytes(content, str(path))


def read_bytes(content: bytes, name: str) -> Document:
    _check_size(len(content), MAX_FILE_BYTES, name)
    try:
        text, problems = _extract(content, name)
    except UnreadableError as error:
        raise DocumentError(f"{name} {error}") from error
    return Document(text, name, problems=tuple(f"{name} {problem}" for problem in problems))


def decode(content: bytes, name: str, declared: str | None = None) -> str:
    """Line ends become "\\n", as in Python's text files, so offsets are the same however a file was saved."""
    text = UnicodeDammit(content, user_encodings=[*filter(None, [declared]), "utf-8", "windows-1252"]).unicode_markup
    if text is None or "\0" in text:
        raise DocumentError(f"{name} is not text in UTF-8, Windows-1252, or UTF-16 with a byte order mark.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _extract(content: bytes, name: str) -> Extract:
    if read := binary_reader(content, name):
        return read(content)
    _check_size(len(content), MAX_TEXT_BYTES, name)
    if not is_html(content, name):
        return Extract(decode(content, name))
    from polarqa.documents.formats.html import declared_encoding, read_html

    return read_html(decode(content, name, declared_encoding(content)))


def _check_size(size: int, limit: int, name: str) -> None:
    if size > limit:
        raise DocumentError(f"{name} is over the limit of {limit // 10**6} MB. Split it.")


def _folder_files(folder: Path, problems: list[str]) -> list[Path]:
    readable: list[Path] = []
    others: list[Path] = []
    refusals: list[str] = []
    for file in _walk(folder, problems):
        suffix = file.suffix.lower()
        if suffix in REFUSALS:
            refusals.append(f"{file} {REFUSALS[suffix]}")
        else:
            # "LICENSE" and "Apache-2.0" have no real suffix.
            is_readable = suffix in READABLE_SUFFIXES or not suffix[1:2].isalpha()
            (readable if is_readable and file.is_file() else others).append(file)
    problems += refusals
    if others:
        names = ", ".join(file.name for file in others[:3]) + (f" and {len(others) - 3} more" if others[3:] else "")
        problems.append(
            f"In {folder}, only text, Markdown, PDF, Word and HTML files are read, which leaves out {names}."
        )
    elif not readable and not refusals:
        problems.append(f"The folder {folder} has no files.")
    return readable


def _walk(folder: Path, problems: list[str]) -> Iterator[Path]:
    def report(error: OSError) -> None:
        problems.append(f"Cannot read {error.filename}: {error.strerror}.")

    for parent, folders, names in os.walk(folder, onerror=report):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith(_HIDDEN_PREFIXES))


def is_own_page(path: Path) -> bool:
    """A page of polarqa's results, which a later run may replace and must not take for a document."""
    if path.suffix.lower() not in PAGE_SUFFIXES:
        return False
    with suppress(OSError), path.open("rb") as file:
        return b'<meta name="generator" content="polarqa">' in file.read(400)
    return False
