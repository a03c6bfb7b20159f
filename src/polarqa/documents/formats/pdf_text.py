"""A PDF's paragraphs and rows as text, with a form feed after each page."""

import re
from collections import Counter, deque
from itertools import groupby

from polarqa.documents.blocks import MAX_HEADING_CHARACTERS
from polarqa.documents.formats import markup
from polarqa.documents.formats.pdf_layout import Paragraph, Row, split_rows
from polarqa.documents.formats.pdf_lines import Line
from polarqa.documents.formats.pdf_margins import split_margins
from polarqa.documents.lines import MARKER, last_mark

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_HYPHENATED_PREFIXES = {"non", "self"}
_INDENT_POINTS = 14


def write_pages(pages: list[list[Line]]) -> str:
    sizes: Counter[float] = Counter()
    for lines in pages:
        for line in lines:
            sizes[line.size] += len(line.text)
    if not sizes:
        return ""
    body_size = sizes.most_common(1)[0][0]
    split = list(split_margins(pages, body_size))
    body = [line for lines, _ in split for line in lines]
    asides = deque(paragraph for _, lines in split for row in split_rows(lines) for paragraph in row)
    writer = _Writer(body, body_size)
    for is_table, rows in groupby(split_rows(body), lambda row: len(row) > 1):
        for block in [list(rows)] if is_table else ([row] for row in rows):
            # A page's asides go before the block that runs over its end.
            while asides and asides[0][0].page < block[-1][-1][-1].page:
                writer.add_aside(asides.popleft())
            if is_table:
                writer.add_table(block)
            else:
                writer.add_paragraph(block[0][0])
    for aside in asides:
        writer.add_aside(aside)
    return writer.finish(len(pages))


class _Writer:
    def __init__(self, body: list[Line], body_size: float) -> None:
        self._pieces: list[str] = []
        self._page = 0
        self._heading_sizes = sorted({round(line.size) for line in body if line.size > 1.12 * body_size}, reverse=True)
        self._list_left: float | None = None
        self._words: set[str] = set()
        is_broken = False
        for line in body:  # The halves of a broken word are no evidence that they are words.
            words = _WORD.findall(line.text.lower())
            self._words.update(words[is_broken : len(words) - line.text.endswith("-")])
            is_broken = line.text.endswith("-")

    def add_paragraph(self, lines: Paragraph) -> None:
        first = lines[0]
        opening, text = self._turn_to(first.page), self._unwrap(lines)
        if level := self._heading_level(lines, text):
            text, self._list_left = markup.heading(text, level), None
        elif MARKER.match(text):
            is_nested = self._list_left is not None and 0 <= first.left - self._list_left < 10 * _INDENT_POINTS
            self._list_left = self._list_left if is_nested and self._list_left is not None else first.left
            text = markup.indented(text, round((first.left - self._list_left) / _INDENT_POINTS))
        else:
            self._list_left = None
        self._pieces += [opening, text, "\n\n"]

    def add_aside(self, lines: Paragraph) -> None:
        self._pieces += [self._turn_to(lines[0].page), markup.indented(self._unwrap(lines), 2), "\n\n"]

    def add_table(self, rows: list[Row]) -> None:
        columns = max(rows, key=len)
        is_marked = all(cell[0].is_bold for cell in rows[0])
        has_header = markup.has_header(len(columns), is_marked)
        for row in rows:
            # A form feed ends a line as well, and a blank line would part the rows from their header.
            turn = self._turn_to(row[0][0].page)
            if row is not rows[0]:
                turn = (turn or "\n") if has_header else f"\n\n{turn}"
            cells = [""] * len(columns)
            for place, cell in enumerate(row):
                column = place if len(row) == len(columns) else _column_of(cell, columns)
                cells[column] = f"{cells[column]} {self._unwrap(cell)}".strip()
            self._pieces += [turn, markup.row(cells)]
        self._pieces.append("\n\n")

    def finish(self, page_count: int) -> str:
        return "".join(self._pieces) + self._turn_to(page_count)

    def _turn_to(self, page: int) -> str:
        turns, self._page = page - self._page, max(page, self._page)
        return "\f" * turns

    def _heading_level(self, lines: Paragraph, text: str) -> int:
        is_sentence = last_mark(text) in ".;:," and len(text.split()) > 3
        if len(text) > MAX_HEADING_CHARACTERS or is_sentence or "\f" in text:
            return 0
        if (size := round(lines[0].size)) in self._heading_sizes:
            return min(self._heading_sizes.index(size) + 1, 5)
        return 6 if all(line.is_bold for line in lines) else 0

    def _unwrap(self, lines: Paragraph) -> str:
        words = lines[0].text.split()
        for line in lines[1:]:
            following = line.text.split()
            if words[-1].endswith("-") and words[-1][-2:-1].isalnum():
                words[-1] = self._rejoin(words[-1], following.pop(0))
            if following:
                following[0] = self._turn_to(line.page) + following[0]
            words += following
        return " ".join(words)

    def _rejoin(self, start: str, end: str) -> str:
        """The document's own spelling elsewhere tells "re-fundable" from "third-party"."""
        head, tail = _WORD.findall(start[-60:].lower()), _WORD.match(end.lower())
        if not head or not tail or not start[-2].isalpha():
            return start + end
        before, after = head[-1], tail.group()
        if before + after in self._words:
            return start[:-1] + end
        if after in ("and", "or"):  # "short- and long-term"
            return f"{start} {end}"
        is_compound = (
            f"{before}-{after}" in self._words
            or before in _HYPHENATED_PREFIXES
            or (end[0].isupper() and not start.isupper())
            or (min(len(before), len(after)) > 3 and {before, after} <= self._words)
        )
        return start + end if is_compound else start[:-1] + end


def _column_of(cell: Paragraph, columns: Row) -> int:
    """An empty cell leaves no trace in a PDF, so the others are placed by what they stand under."""
    overlaps = [min(cell[0].right, column[0].right) - max(cell[0].left, column[0].left) for column in columns]
    return overlaps.index(max(overlaps))
