"""The lines of a PDF page, with where they stand. PDFium gives only characters, in the order they were drawn."""

import ctypes
import math
import re
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from polarqa.documents.formats.markup import one_line
from polarqa.documents.lines import MARKER

# PDFium puts U+0002 for a hyphen at the end of a line, and no line break after it.
_WORD = re.compile(r"[^\s\x02]+\x02?")
_BULLET = re.compile("[\ue000-\uf8ff➢►]")  # Symbol fonts keep their bullets in the private use area.
_BOLD_FONT = re.compile(rb"bold|black|heavy|CMBX|-Medi$", re.IGNORECASE)
_BARE_CLAUSE_NUMBER = re.compile(r"\d{1,3} [A-Z]")
_CELL_GAP_EMS = 1.0
_MAX_JUSTIFIED_EMS = 3.0


class Line(NamedTuple):
    """A line, or the part of it within one table cell. Lengths are in points, along and across the text."""

    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool


def page_lines(text_page: pypdfium2.PdfTextPage, page: int) -> list[Line]:
    # One character for each index, which the calls that return a whole text do not promise.
    codes = (pdfium.FPDFText_GetUnicode(text_page.raw, index) for index in range(text_page.count_chars()))
    characters = "".join(chr(code) if 0 < code <= 0x10FFFF else "\ufffd" for code in codes)
    lines: list[list[Line]] = []
    for match in _WORD.finditer(characters):
        word = _word(text_page, match, page)
        if lines and _is_beside(lines[-1][-1], word):
            lines[-1].append(word)
        else:
            lines.append([word])
    return [line for words in lines for line in map(_joined, _cells(words)) if line.text]


def _word(text_page: pypdfium2.PdfTextPage, match: re.Match[str], page: int) -> Line:
    first, last = match.start(), match.end() - 1
    matrix, x, y, font = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double(), ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetMatrix(text_page.raw, first, matrix)
    pdfium.FPDFText_GetCharOrigin(text_page.raw, first, x, y)
    pdfium.FPDFText_GetFontInfo(text_page.raw, first, font, len(font), None)
    font_size = pdfium.FPDFText_GetFontSize(text_page.raw, first)
    size = max(abs(font_size) * math.hypot(matrix.c, matrix.d), 1)
    # Measuring along the text makes a page that is turned on its side like any other.
    angle = math.atan2(matrix.b, matrix.a)
    cos, sin = math.cos(angle), math.sin(angle)
    left, bottom, right, top = text_page.get_charbox(last, loose=True)
    end = max(left * cos, right * cos) + max(bottom * sin, top * sin)
    text = match.group().replace("\x02", "-")
    if _BULLET.fullmatch(text):
        text = "•"
    elif last > first and text[-1].isdigit():
        text = _with_raised_mark(text_page, match, font_size)
    start, baseline = x.value * cos + y.value * sin, y.value * cos - x.value * sin
    return Line(text, page, start, end, baseline, size, bool(_BOLD_FONT.search(font.value)))


def _with_raised_mark(text_page: pypdfium2.PdfTextPage, match: re.Match[str], font_size: float) -> str:
    """Or "£50" with the footnote mark 1 would read "£501"."""
    text = match.group()
    for place in range(max(len(text) - 3, 1), len(text)):
        if (
            text[place:].isdigit()
            and pdfium.FPDFText_GetFontSize(text_page.raw, match.start() + place) < 0.8 * font_size
        ):
            return f"{text[:place]}^{text[place:]}"
    return text


def _is_beside(word: Line, following: Line) -> bool:
    return abs(following.baseline - word.baseline) < 0.6 * max(word.size, following.size) and following.left > word.left


def _cells(words: list[Line]) -> list[list[Line]]:
    gaps = [following.left - word.right for word, following in pairwise(words)]
    wide = [end for end, gap in enumerate(gaps, 1) if gap > _CELL_GAP_EMS * words[end].size]
    is_marker = MARKER.fullmatch(words[0].text) or _BARE_CLAUSE_NUMBER.match(" ".join(word.text for word in words[:2]))
    spaces = gaps[1:] if is_marker else gaps
    is_justified = len(spaces) > 1 and max(spaces) < min(1.05 * min(spaces), _MAX_JUSTIFIED_EMS * words[0].size)
    if is_justified or (is_marker and wide == [1]):
        wide = []
    return [words[start:end] for start, end in pairwise([0, *wide, len(words)])]


def _joined(words: list[Line]) -> Line:
    text = " ".join(word.text for word in words).replace("\u00ad ", "")
    text = re.sub("\u00ad$", "-", text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    longest = max(words, key=lambda word: len(word.text))
    size, is_bold = round(median(word.size for word in words), 1), all(word.is_bold for word in words)
    return Line(one_line(text), longest.page, words[0].left, words[-1].right, longest.baseline, size, is_bold)
