"""The text that a web page shows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bs4.dammit import EncodingDetector
from selectolax.lexbor import LexborHTMLParser, LexborNode

from polarqa.documents.formats import markup
from polarqa.documents.formats.html_visibility import remove_hidden

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_LISTS = {"ul", "ol", "menu"}
_BLOCKS = {*_HEADINGS, *_LISTS, "p", "div", "li", "dl", "dt", "dd", "pre", "blockquote", "address", "hr", "center"}
_BLOCKS |= {"article", "section", "aside", "header", "footer", "main", "nav", "details", "summary", "figure"}
_BLOCKS |= {"figcaption", "form", "fieldset", "legend", "option", "table", "caption", "tr", "td", "th"}
_MAX_CELL_CHARACTERS = 2000
_MISLEADING_LABEL = re.compile(r"iso.?8859.1|latin.?1|(?:us-)?ascii|(?:windows-|cp)1252|utf.?(?:16|32).*")
_INTEGER = re.compile(r"\s*(-?\d{1,9})")


def declared_encoding(content: bytes) -> str | None:
    """None for the labels that `decode` does better without: browsers take Latin-1 to mean Windows-1252."""
    label = EncodingDetector.find_declared_encoding(content, is_html=True)
    return None if label is None or _MISLEADING_LABEL.fullmatch(label) else label


def read_html(source: str) -> markup.Extract:
    page = LexborHTMLParser(source)
    remove_hidden(page)
    return markup.Extract(markup.joined(_Writer().blocks(page.body)) if page.body else "")


@dataclass
class _List:
    style: str | None
    number: int
    step: int


class _Writer:
    def __init__(self) -> None:
        self._blocks: list[str] = []
        self._pieces: list[str] = []
        self._lists: list[_List] = []
        self._label: str | None = None
        self._heading_level = 0
        self._is_preformatted = False

    def blocks(self, root: LexborNode) -> list[str]:
        # A stack, since unclosed tags nest deeper than Python can recurse.
        pending: list[LexborNode | str] = [root]
        while pending:
            node = pending.pop()
            if isinstance(node, str):
                self._close(node)
            elif node.is_text_node:
                text = node.text_content or ""
                self._pieces.append(text if self._is_preformatted else text.replace("\n", " "))
            elif node.is_element_node and self._open(node):
                pending += [node.tag or "", *reversed(list(node.iter(include_text=True)))]
        self._end_block()
        return self._blocks

    def _open(self, node: LexborNode) -> bool:
        """Whether its children are still to be read."""
        tag = node.tag or ""
        if tag in _BLOCKS:
            self._end_block()
        if tag == "table" and (rows := _data_rows(node)):
            self._blocks += [_flat(child) for child in node.iter() if child.tag == "caption"]
            is_header_marked = all(cell.tag == "th" or cell.css_first("b, strong") for cell in rows[0] if _flat(cell))
            self._blocks.append(markup.table(list(_grid(rows)), is_header_marked))
            return False
        if tag in _LISTS:
            self._lists.append(_list(node))
        elif tag == "li":
            self._label = self._next_label(node)
        elif tag in _HEADINGS:
            self._heading_level = _HEADINGS[tag]
        self._is_preformatted |= tag == "pre"
        self._pieces.append(_stand_in(node))
        return True

    def _close(self, tag: str) -> None:
        if tag in _BLOCKS:
            self._end_block()
        if tag in _LISTS:
            self._lists.pop()
        elif tag == "li":
            self._label = None
        elif tag in _HEADINGS:
            self._heading_level = 0
        self._is_preformatted &= tag != "pre"

    def _next_label(self, node: LexborNode) -> str:
        if not self._lists or (current := self._lists[-1]).style is None:
            return "-"
        number = _integer(node, "value", current.number)
        current.number = number + current.step
        return f"{markup.numeral(number, current.style)}."

    def _end_block(self) -> None:
        raw, self._pieces = "".join(self._pieces), []
        if not (text := markup.one_line(raw)):
            return
        if self._heading_level:
            block = markup.heading(text, self._heading_level)
        elif self._label:
            block = markup.item(self._label, text, max(len(self._lists) - 1, 0))
        elif self._is_preformatted:
            block = raw.strip("\n").replace("\f", "\n")
        else:
            lines = raw.strip().split("\n")
            block = "\n".join(markup.indented(markup.one_line(line), len(self._lists)) for line in lines)
        self._blocks.append(block)
        self._label = None


def _list(node: LexborNode) -> _List:
    if node.tag != "ol":
        return _List(None, 1, 1)
    is_reversed = "reversed" in node.attributes
    first = sum(child.tag == "li" for child in node.iter()) if is_reversed else 1
    return _List(node.attributes.get("type") or "1", _integer(node, "start", first), -1 if is_reversed else 1)


def _integer(node: LexborNode, attribute: str, default: int) -> int:
    match = _INTEGER.match(node.attributes.get(attribute) or "")
    return int(match.group(1)) if match else default


def _stand_in(node: LexborNode) -> str:
    """For what shows without being text."""
    if node.tag == "input" and node.attributes.get("type") in ("checkbox", "radio"):
        return " ☒ " if "checked" in node.attributes else " ☐ "
    if node.tag == "sup" and node.text().isdigit():
        return "^"  # Or "£50" with the footnote mark 1 would read "£501".
    return "\n" if node.tag == "br" else ""


def _flat(cell: LexborNode) -> str:
    """A tick in a table is often a picture, so a cell with no text gives its picture's description."""
    text = markup.one_line(" ".join(_Writer().blocks(cell)))
    picture = None if text else cell.css_first("img[alt]")
    return markup.one_line(picture.attributes["alt"] or "") if picture else text


def _data_rows(table: LexborNode) -> list[list[LexborNode]]:
    """Empty for a table that only lays out the page."""
    if table.attributes.get("role") == "presentation" or table.css_first("td table, th table, td h1, td h2, td h3"):
        return []
    rows = [cells for row in table.css("tr") if (cells := [cell for cell in row.iter() if cell.tag in ("td", "th")])]
    holds_prose = any(len(cell.text(strip=True)) > _MAX_CELL_CHARACTERS for cells in rows for cell in cells)
    return [] if holds_prose or all(len(cells) < 2 for cells in rows) else rows


def _grid(rows: list[list[LexborNode]]) -> Iterator[list[str]]:
    """A merged cell is repeated in each place that it covers, so that every row can be read alone."""
    from_above: dict[int, tuple[str, int]] = {}
    for cells in rows:
        placed, column = dict(from_above), 0
        for cell in cells:
            content = _flat(cell), _integer(cell, "rowspan", 1)
            for _ in range(max(1, min(_integer(cell, "colspan", 1), markup.MAX_COLUMNS - column))):
                while column in placed:
                    column += 1
                placed[column] = content
        yield [placed.get(column, ("", 1))[0] for column in range(max(placed) + 1)]
        from_above = {
            column: (text, span - 1)
            for column, (text, span) in placed.items()
            if span > 1 and column < markup.MAX_COLUMNS
        }
