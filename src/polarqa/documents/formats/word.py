"""The text of a Word file, as it reads with its tracked changes accepted.

The markup is read here because the libraries change what a contract says: python-docx loses inserted text, and
docx2python keeps moved text in both places and turns clause "4.2" into "2)".
"""

import zipfile
import zlib
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from polarqa.documents.blocks import MAX_HEADING_CHARACTERS
from polarqa.documents.formats import markup
from polarqa.documents.formats.word_package import Package, is_on, value
from polarqa.documents.formats.word_styles import Styles

# A "Fallback" repeats a text box for older programs.
_NOT_READ = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt"}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_WINGDINGS = {"FC": "✓", "FB": "✗", "FE": "☑", "FD": "☒", "A8": "☐", "6F": "☐"}
_DAMAGE = (zipfile.BadZipFile, zlib.error, ParseError, EOFError, LookupError, ValueError, RuntimeError, OSError)


def read_word(content: bytes) -> markup.Extract:
    try:
        package = Package(content)
        writer = _Writer(package)
        body = list(writer.blocks(package.document))
        margins = [
            line for kind in ("header", "footer") for part in package.parts(kind) for line in writer.blocks(part)
        ]
    except _DAMAGE as error:
        raise markup.UnreadableError("is damaged: it cannot be opened as a Word file. Save it again.") from error
    text = markup.joined([*body, *dict.fromkeys(line for line in margins if not markup.PAGE_NUMBER.fullmatch(line))])
    if not text.strip() and package.document.find(".//drawing") is not None:
        raise markup.UnreadableError("has only pictures, and no text. If it is a scan, run OCR on it first.")
    if package.document.find(".//altChunk") is not None:
        return markup.Extract(text, ("embeds another document, which was not read. Save it again in Word.",))
    return markup.Extract(text)


class _Writer:
    def __init__(self, package: Package) -> None:
        self._styles = Styles(package)
        self._notes = {
            (f"{kind}Reference", note.get("id")): note
            for kind in ("footnote", "endnote")
            for part in package.parts(f"{kind}s")
            for note in part
        }
        self._note_count = 0
        self._asides: list[str] = []

    def blocks(self, container: Element) -> Iterator[str]:
        """Notes and text boxes follow their paragraph, or the list that it leads into."""
        waiting: list[str] = []
        for block, is_item in self._contents(container):
            if not is_item:
                yield from waiting
                waiting = []
            yield block
            waiting += self._asides
            self._asides = []
        yield from waiting + self._asides
        self._asides = []

    def _contents(self, container: Element) -> Iterator[tuple[str, bool]]:
        carried = ""
        for element in _nearest(container, "p", "tbl"):
            if element.tag == "tbl":
                yield from ((block, False) for block in (markup.one_line(carried), *self._table(element)) if block)
                carried = ""
                continue
            carried += "".join(self._pieces(element))
            # Deleting the mark at a paragraph's end joins it to the next.
            if element.find("pPr/rPr/del") is None and element.find("pPr/rPr/moveFrom") is None:
                yield from self._paragraph(element, markup.one_line(carried))
                carried = ""
        if carried.strip():
            yield markup.one_line(carried), False

    def _paragraph(self, paragraph: Element, text: str) -> Iterator[tuple[str, bool]]:
        label, depth = self._styles.next_label(paragraph) or ("", 0)
        if not text:
            return
        level = self._styles.heading_level(paragraph)
        # Contracts give whole clauses a heading style, for the sake of its numbering.
        is_clause = len(text) > MAX_HEADING_CHARACTERS or (len(text.split()) > 3 and text.endswith((".", ";", ":")))
        if level and not is_clause:
            yield markup.heading(f"{label} {text}".lstrip(), level), False
        else:
            yield markup.item(label, text, depth) if label else text, bool(label)

    def _pieces(self, element: Element) -> Iterator[str]:
        for child in element:
            if child.tag in _NOT_READ or (child.tag == "r" and _is_struck_or_hidden(child)):
                continue
            if child.tag == "t":
                text = child.text or ""
                yield f"^{text}" if text.isdigit() and value(element, "rPr/vertAlign") == "superscript" else text
            elif child.tag in _CHARACTERS:
                yield _CHARACTERS[child.tag]
            elif child.tag == "sym" and child.get("font") == "Wingdings":
                yield _WINGDINGS.get(child.get("char", "")[-2:].upper(), " ")
            elif child.tag == "checkBox":
                yield "☒" if is_on(child, "default" if child.find("checked") is None else "checked") else "☐"
            elif child.tag == "txbxContent":
                self._asides.append(self._flat(child))
            elif (note := self._notes.pop((child.tag, child.get("id")), None)) is not None:
                self._note_count += 1
                mark = f"[{self._note_count}]"
                self._asides.append(f"{mark} {self._flat(note)}")
                yield f" {mark}"
            else:
                yield from self._pieces(child)

    def _flat(self, container: Element) -> str:
        return markup.one_line(" ".join(block.lstrip("#") for block, _ in self._contents(container)))

    def _table(self, table: Element) -> Iterator[str]:
        rows = [row for row in _nearest(table, "tr") if row.find("trPr/del") is None]
        cells = [[cell for cell in _nearest(row, "tc") if cell.find("tcPr/cellDel") is None] for row in rows]
        if all(len(row) < 2 for row in cells):  # A box around ordinary text.
            yield from (block for row in cells for cell in row for block, _ in self._contents(cell))
            return
        grid: list[list[str]] = []
        for row, row_cells in zip(rows, cells, strict=True):
            above = grid[-1] if grid else []
            texts = [""] * min(int(value(row, "trPr/gridBefore") or 0), markup.MAX_COLUMNS)
            for cell in row_cells:
                is_merged_up = value(cell, "tcPr/vMerge") in ("true", "continue") and len(texts) < len(above)
                text = above[len(texts)] if is_merged_up else self._flat(cell)
                texts += [text] * min(int(value(cell, "tcPr/gridSpan") or 1), markup.MAX_COLUMNS)
            grid.append(texts)
        is_bold = all(is_on(run, "rPr/b") for run in rows[0].iter("r") if run.find("t") is not None)
        yield markup.table(grid, is_bold or is_on(rows[0], "trPr/tblHeader"))


def _nearest(container: Element, *tags: str) -> Iterator[Element]:
    """Looks through wrappers, such as content controls."""
    for child in container:
        if child.tag in tags:
            yield child
        elif child.tag not in _NOT_READ:
            yield from _nearest(child, *tags)


def _is_struck_or_hidden(run: Element) -> bool:
    return any(is_on(run, f"rPr/{effect}") for effect in ("vanish", "strike", "dstrike"))
