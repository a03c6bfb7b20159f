"""A document, and the checks that it can be read."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from polarqa.documents.language import foreign_language
from polarqa.errors import DocumentError

MAX_DOCUMENT_CHARACTERS = 20_000_000
UNNAMED = "text"

_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Document:
    text: str
    name: str = UNNAMED
    """What results call it. It never affects an answer."""
    title: str = ""
    """What it is about. The reader sees this with every passage."""
    problems: tuple[str, ...] = ()
    """What its file holds that is missing from `text`, such as scanned pages. Answers repeat these."""

    @staticmethod
    def read(path: str | os.PathLike[str]) -> "Document":
        """A text, Markdown, PDF, Word or HTML file, with the text that evidence offsets refer to."""
        from polarqa.documents.files import read_file  # That module imports this one.

        return read_file(Path(path))

    def check(self) -> None:
        """Raises `DocumentError` where no question could be answered from it."""
        if len(self.text) > MAX_DOCUMENT_CHARACTERS:
            raise DocumentError(f"{self.name} is over the limit of {MAX_DOCUMENT_CHARACTERS:,} characters. Split it.")
        if not _LETTER_OR_DIGIT.search(self.text):
            raise DocumentError(f"{self.name} is empty: it has no words to read.")
        if language := foreign_language(self.text):
            raise DocumentError(f"{self.name} is in {language}, and polarqa reads only English.")


def whole_characters(text: str) -> str:
    """With U+FFFD for each half of an emoji that was cut in two, which native libraries refuse. Offsets hold."""
    return _HALF_CHARACTER.sub("\ufffd", text)
