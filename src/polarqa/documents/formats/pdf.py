"""The text of a PDF, and the pages that have none to give."""

import math
import re
import threading
from collections import Counter
from contextlib import closing
from itertools import groupby

import pypdfium2
import pypdfium2.raw as pdfium

from polarqa.documents.formats.markup import Extract, UnreadableError, check_length
from polarqa.documents.formats.pdf_lines import Line, page_lines
from polarqa.documents.formats.pdf_text import write_pages

MAX_PAGES = 10_000

# PDFium is not thread-safe, even across documents. Closing counts too, so nothing is left to the garbage collector.
_PDFIUM = threading.Lock()
_STAMP_CHARACTERS = 200
_OUTLINED_LETTERS = 200
_UNMAPPED = re.compile("[\ue000-\uf8ff\ufffd]")
_PASSWORD_ERRORS = (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
_SCANNED = "has no text to read on {}: only a scan or a picture. Run OCR on it to include that."
_DAMAGED = "is damaged on {}, which could not be read."
_FORM = "has form fields on {}, and what is filled in there was not read. Print it to a new PDF to include that."


def read_pdf(content: bytes) -> Extract:
    with _PDFIUM:
        try:
            with closing(pypdfium2.PdfDocument(content)) as document:
                pages, gaps = _read_pages(document)
        except pypdfium2.PdfiumError as error:
            if error.err_code in _PASSWORD_ERRORS:
                raise UnreadableError("is protected by a password. Save a copy without one.") from error
            raise UnreadableError("is damaged: it cannot be opened as a PDF. Save or download it again.") from error
    if gaps[_SCANNED] and not any(pages):
        raise UnreadableError("has no text, only scanned pages or pictures. Run OCR on it first.")
    if gaps[_DAMAGED] and not any(pages):
        raise UnreadableError("is damaged: none of its pages could be read. Save or download it again.")
    problems = tuple(problem.format(_page_ranges(numbers)) for problem, numbers in gaps.items() if numbers)
    return Extract(write_pages(pages), problems)


def _read_pages(document: pypdfium2.PdfDocument) -> tuple[list[list[Line]], dict[str, list[int]]]:
    if len(document) > MAX_PAGES:
        raise UnreadableError(f"is over the limit of {MAX_PAGES:,} pages. Split it.")
    pages: list[list[Line]] = []
    gaps: dict[str, list[int]] = {_SCANNED: [], _DAMAGED: [], _FORM: []}
    characters = 0
    for index in range(len(document)):
        try:
            with closing(document[index]) as page, closing(_upright_text(page)) as text_page:
                characters += text_page.count_chars()
                check_length(characters)
                lines = page_lines(text_page, index)
                text = "".join(line.text for line in lines)
                if len(_UNMAPPED.findall(text)) > len(text) / 2:  # Its fonts do not say which letters they draw.
                    lines = []
                    gaps[_SCANNED].append(index + 1)
                elif len(text) < _STAMP_CHARACTERS and _is_picture(page, has_text=bool(text)):
                    gaps[_SCANNED].append(index + 1)
                if _has_form_fields(page):
                    gaps[_FORM].append(index + 1)
        except pypdfium2.PdfiumError:
            lines = []
            gaps[_DAMAGED].append(index + 1)
        pages.append(lines)
    return pages, gaps


def _upright_text(page: pypdfium2.PdfPage) -> pypdfium2.PdfTextPage:
    """PDFium jumbles the lines of a page that is shown on its side."""
    text_page, matrix = page.get_textpage(), pdfium.FS_MATRIX()
    count = text_page.count_chars()
    rotations: Counter[int] = Counter()
    for index in range(0, count, count // 20 + 1):
        if not pdfium.FPDFText_IsGenerated(text_page.raw, index):
            pdfium.FPDFText_GetMatrix(text_page.raw, index, matrix)
            rotations[round(math.degrees(math.atan2(matrix.b, matrix.a)) / 90) % 4 * 90] += 1
    if not rotations or (rotation := rotations.most_common(1)[0][0]) == page.get_rotation():
        return text_page
    text_page.close()
    page.set_rotation(rotation)
    return page.get_textpage()


def _is_picture(page: pypdfium2.PdfPage, has_text: bool) -> bool:
    """A scan may carry a stamp or a running header as text, but then its picture fills much of the page."""
    area = paths = 0
    for drawn in page.get_objects(filter=[pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_PATH]):
        if drawn.type == pdfium.FPDF_PAGEOBJ_PATH:
            paths += 1
        else:
            left, bottom, right, top = drawn.get_bounds()
            area += (right - left) * (top - bottom)
    least_area = page.get_width() * page.get_height() / 3 if has_text else 0
    return bool(area > least_area) or paths > _OUTLINED_LETTERS


def _has_form_fields(page: pypdfium2.PdfPage) -> bool:
    for index in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
        annotation = pdfium.FPDFPage_GetAnnot(page.raw, index)
        is_field = pdfium.FPDFAnnot_GetSubtype(annotation) == pdfium.FPDF_ANNOT_WIDGET
        pdfium.FPDFPage_CloseAnnot(annotation)
        if is_field:
            return True
    return False


def _page_ranges(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    ranges = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"pages {ranges}" if numbers[1:] else f"page {ranges}"
