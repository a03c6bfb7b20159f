"""Which Word paragraphs are headings, and the numbers that Word works out for list items."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from polarqa.documents.formats.markup import numeral
from polarqa.documents.formats.word_package import Package, is_on, value

_LEVELS = 9
_MAX_INHERITANCE = 20
_NUMERAL_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_HEADING_NAME = re.compile(r"heading ([1-9])")
_PLACEHOLDER = re.compile(r"%([1-9])")


class Styles:
    def __init__(self, package: Package) -> None:
        self._styles = {style.get("styleId"): style for part in package.parts("styles") for style in part}
        numbering = [element for part in package.parts("numbering") for element in part]
        self._definitions = {each.get("abstractNumId"): each for each in numbering if each.tag == "abstractNum"}
        self._lists = {each.get("numId"): each for each in numbering if each.tag == "num"}
        self._counts: dict[Element, dict[int, int]] = {}
        self._started: set[tuple[Element, int]] = set()

    def heading_level(self, paragraph: Element) -> int:
        """0 for body text. The title is 1, so that it stands above "Heading 1"."""
        for source in self._lineage(paragraph):
            name = (value(source, "name") or "").lower()
            if name == "title":
                return 1
            if outline := value(source, "pPr/outlineLvl"):
                return int(outline) + 2 if int(outline) < _LEVELS else 0
            if heading := _HEADING_NAME.fullmatch(name):
                return int(heading.group(1)) + 1
        return 0

    def next_label(self, paragraph: Element) -> tuple[str, int] | None:
        """Such as "4.2" or "(a)", and its depth. Each call counts one more item."""
        numbered = self._lists.get(self._inherited(paragraph, "pPr/numPr/numId"))
        definition = None if numbered is None else self._definition(numbered)
        if numbered is None or definition is None:
            return None
        levels = {int(level.get("ilvl", 0)): level for level in (*definition.iter("lvl"), *numbered.iter("lvl"))}
        depth = int(self._inherited(paragraph, "pPr/numPr/ilvl") or _depth_of_style(paragraph, levels))
        if depth not in levels:
            return None
        counts = self._count(numbered, definition, depth, _start(levels[depth]))
        if value(levels[depth], "numFmt") == "bullet":
            return "-", depth

        def number(placeholder: re.Match[str]) -> str:
            place = int(placeholder.group(1)) - 1
            level = levels.get(place, levels[depth])
            style = "1" if is_on(levels[depth], "isLgl") else _NUMERAL_STYLES.get(value(level, "numFmt") or "", "1")
            return "" if value(level, "numFmt") == "none" else numeral(counts.get(place, _start(level)), style)

        label = _PLACEHOLDER.sub(number, (value(levels[depth], "lvlText") or "")[:100]).strip()
        return (f"{label}." if label.isdigit() else label, depth) if label else None

    def _count(self, numbered: Element, definition: Element, depth: int, start: int) -> dict[int, int]:
        """Lists with one definition count on from each other, unless they say where to start."""
        counts = {place: count for place, count in self._counts.get(definition, {}).items() if place <= depth}
        restart = value(numbered, f"lvlOverride[@ilvl='{depth}']/startOverride")
        is_restart = restart is not None and (numbered, depth) not in self._started
        counts[depth] = int(restart) if restart and is_restart else counts.get(depth, start - 1) + 1
        self._started.add((numbered, depth))
        self._counts[definition] = counts
        return counts

    def _definition(self, numbered: Element) -> Element | None:
        definition = self._definitions.get(value(numbered, "abstractNumId"))
        if definition is not None and (link := value(definition, "numStyleLink")):
            return next((each for each in self._definitions.values() if value(each, "styleLink") == link), None)
        return definition

    def _inherited(self, paragraph: Element, path: str) -> str | None:
        return next(filter(None, (value(source, path) for source in self._lineage(paragraph))), None)

    def _lineage(self, paragraph: Element) -> Iterator[Element]:
        yield paragraph
        name = value(paragraph, "pPr/pStyle")
        for _ in range(_MAX_INHERITANCE):  # Styles can be based on each other in a circle.
            if name is None or name not in self._styles:
                return
            yield self._styles[name]
            name = value(self._styles[name], "basedOn")


def _start(level: Element) -> int:
    return int(value(level, "start") or 1)


def _depth_of_style(paragraph: Element, levels: dict[int, Element]) -> int:
    style = value(paragraph, "pPr/pStyle")
    return next((depth for depth, level in levels.items() if style and value(level, "pStyle") == style), 0)
