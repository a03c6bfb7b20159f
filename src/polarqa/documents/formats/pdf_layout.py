"""A PDF's lines as paragraphs and table rows, told by where they stand."""

from itertools import pairwise
from statistics import median

from polarqa.documents.formats.pdf_lines import Line
from polarqa.documents.lines import MARKER, last_mark

Paragraph = list[Line]
Row = list[Paragraph]
"""Paragraphs side by side. Ordinary text is a row of one."""

_NEIGHBOURS = 4
_MIN_WRAPPED_CHARACTERS = 25
_MAX_CELL_LINES = 12


def split_rows(lines: list[Line]) -> list[Row]:
    spacing = _line_spacing(lines)
    rows: list[Row] = []
    for place, line in enumerate(lines):
        if not rows:
            rows.append([[line]])
        elif _is_next_cell(rows[-1][-1], line):
            rows[-1].append([line])
        elif _continues(rows[-1], line, lines[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS], spacing):
            rows[-1][-1].append(line)
        else:
            rows.append([[line]])
    return rows


def _line_spacing(lines: list[Line]) -> float:
    """In ems, from lines that plainly carry on a sentence."""
    drops = [
        (line.baseline - following.baseline) / line.size
        for line, following in pairwise(lines)
        if following.text[0].islower() and not MARKER.match(following.text)
    ]
    return median([drop for drop in drops if 0.8 < drop < 3] or [1.2])


def _is_next_cell(cell: Paragraph, line: Line) -> bool:
    if line.page != cell[0].page or line.page != cell[-1].page or len(cell) > _MAX_CELL_LINES:
        return False
    is_level = cell[-1].baseline - 1.5 * line.size < line.baseline < cell[0].baseline + 1.5 * line.size
    is_next_column = len(cell) > 2 and line.text[0].islower() and len(line.text) >= _MIN_WRAPPED_CHARACTERS
    return is_level and not is_next_column and line.left > max(each.right for each in cell)


def _continues(row: Row, following: Line, neighbours: list[Line], spacing: float) -> bool:
    line = row[-1][-1]
    drop = (line.baseline - following.baseline) / line.size
    is_new_column = following.page != line.page or drop < 0
    is_unfinished = last_mark(line.text) not in ".!?:;"
    if abs(following.size - line.size) > 0.12 * line.size or following.page > line.page + 1:
        return False
    if len(row) > 1:
        return not is_new_column and drop < 1.2 * spacing and following.left > row[-2][0].right
    if (is_new_column and not is_unfinished) or (not is_new_column and drop > 1.2 * spacing):
        return False
    is_full = _is_full(line, following, neighbours)
    if MARKER.match(following.text):
        # "... as set out in clause / 4.2 below" wraps before a number; it starts no item.
        return is_full and line.text.lower().endswith(("clause", "section", "paragraph", "article", "version"))
    if is_unfinished and following.text[0].islower():
        return True
    return is_full and line.is_bold == following.is_bold


def _is_full(line: Line, following: Line, neighbours: list[Line]) -> bool:
    """Whether the next word would not have fitted on the line."""
    column = [other for other in neighbours if other.left < line.right and other.right > line.left]
    edge = max((other.right for other in column), default=line.right)
    word_width = (following.right - following.left) * (len(following.text.split()[0]) + 1) / len(following.text)
    return len(line.text) >= _MIN_WRAPPED_CHARACTERS and line.right + word_width + line.size > edge
