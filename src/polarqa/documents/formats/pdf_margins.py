"""Running headers, footers and footnotes, which would otherwise cut into a sentence that crosses a page break."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from polarqa.documents.formats.markup import PAGE_NUMBER
from polarqa.documents.formats.pdf_lines import Line

_MAX_MARGIN_LINES = 6
_MIN_RUNNING_LINES = 4
_MARGIN_GAP_EMS = 1.7
_NEARBY_PAGES = (-2, -1, 1, 2)  # Left and right pages may have different headers.
_NUMBER = re.compile(r"\d{1,6}")
_NOTE_MARK = re.compile(r"\d{1,3}(?![\d.)])|[*†‡]")
_UNSPACED_MARK = re.compile(r"^\d{1,3}(?=[A-Z][a-z ])")


def split_margins(pages: list[list[Line]], body_size: float) -> Iterator[tuple[list[Line], list[Line]]]:
    """Each page's body, and its asides: footnotes, and each running line the first time that it appears."""
    edges = [[*_edge(lines, from_top=True), *_edge(lines, from_top=False)] for lines in pages]
    repeated = [_repeated(edges, number, body_size) for number in range(len(pages))]
    # A body line may recur by chance, but seldom, and most lines at its height are different ones.
    at_height = Counter(round(line.baseline) for lines in pages for line in lines)
    repeated_at_height = Counter(round(line.baseline) for lines in repeated for line in lines)
    least = min(_MIN_RUNNING_LINES, len(pages) / 2)
    margins = {height for height, count in repeated_at_height.items() if count >= max(least, at_height[height] / 2)}
    seen: set[str] = set()
    for lines, edge, wordings in zip(pages, edges, repeated, strict=True):
        running = {line: wording for line, wording in wordings.items() if round(line.baseline) in margins}
        page_numbers = set(filter(_is_page_number, edge))
        body = [line for line in lines if line not in running and line not in page_numbers]
        notes = _footnotes(body, body_size)
        asides = [line for line in running if running[line] not in seen and not PAGE_NUMBER.fullmatch(line.text)]
        seen.update(running.values())
        yield body[: len(body) - len(notes)], notes + asides


def _repeated(edges: list[list[Line]], number: int, body_size: float) -> dict[Line, str]:
    """The page's outer lines that a page nearby has too, each with its wording less any page number."""
    nearby = [line for step in _NEARBY_PAGES if 0 <= number + step < len(edges) for line in edges[number + step]]
    return {
        line: line.text if any(other.text == line.text for other in nearby) else _NUMBER.sub("", line.text)
        for line in edges[number]
        if line.size < 1.15 * body_size and any(_repeats(line, other) for other in nearby)
    }


def _edge(lines: list[Line], from_top: bool) -> list[Line]:
    """The few outermost lines, where a gap sets them apart from the rest."""
    inwards = sorted(lines, key=lambda line: line.baseline, reverse=from_top)[: _MAX_MARGIN_LINES + 1]
    for count, (line, inner) in enumerate(pairwise(inwards), 1):
        if abs(line.baseline - inner.baseline) > _MARGIN_GAP_EMS * line.size:
            return inwards[:count]
    return []


def _is_page_number(line: Line) -> bool:
    """A bare number has to be the page's own, or it could be a table's last value."""
    if not PAGE_NUMBER.fullmatch(line.text):
        return False
    return line.text.lower().startswith("page") or line.text.strip("-– ") == str(line.page + 1)


def _repeats(line: Line, other: Line) -> bool:
    """The same words in the same place. A number may differ only by counting the pages."""
    if abs(line.baseline - other.baseline) > 2 or _NUMBER.sub("0", line.text) != _NUMBER.sub("0", other.text):
        return False
    numbers = zip(_NUMBER.findall(line.text), _NUMBER.findall(other.text), strict=True)
    steps = {int(own) - int(others) for own, others in numbers} - {0}
    could_count_pages = not line.text.endswith(".") and not line.is_bold
    return not steps or (could_count_pages and steps == {line.page - other.page})


def _footnotes(body: list[Line], body_size: float) -> list[Line]:
    start = len(body)
    while start and body[start - 1].size < 0.92 * body_size:
        start -= 1
    if not (0 < start < len(body) and _NOTE_MARK.match(body[start].text)):
        return []
    return [line._replace(text=_UNSPACED_MARK.sub(r"\g<0> ", line.text)) for line in body[start:]]
