"""Removes what a web page does not show."""

import re

from selectolax.lexbor import LexborHTMLParser

_NEVER_READ = "script, style, template, noscript, iframe, svg, canvas, audio, video, datalist, rp, del, s, strike"
_HIDDEN = '[hidden]:not([hidden="until-found"]), dialog:not([open])'
# A collapsed answer on a FAQ page is hidden until it is clicked, and is what the page is for.
_OPENS_ON_CLICK = '[role="tabpanel"], [role="region"]'
_HIDES = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_SHOWS = re.compile(r"(?<![\w-])(?:display\s*:\s*(?!none)\w|visibility\s*:\s*visible)", re.IGNORECASE)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_CLASS_OR_ID = re.compile(r"[.#][\w-]+")


def remove_hidden(page: LexborHTMLParser) -> None:
    hidden_names = _names_hidden_by_styles(page)
    controlled = {
        name for node in page.css("[aria-controls]") for name in (node.attributes["aria-controls"] or "").split()
    }
    panels = {node.mem_id for node in page.css(_OPENS_ON_CLICK)}
    hidden = page.css(_HIDDEN)
    for node in page.css("body [style], body [class], body [id]"):
        style = node.attributes.get("style") or ""
        names = {f"#{node.id}", *(f".{name}" for name in (node.attributes.get("class") or "").split())}
        if _HIDES.search(style) or (names & hidden_names and not _SHOWS.search(style)):
            hidden.append(node)
    hidden = [node for node in hidden if node.id not in controlled and node.mem_id not in panels and node.tag != "body"]
    for node in {node.mem_id: node for node in (*hidden, *page.css(_NEVER_READ))}.values():
        node.decompose(recursive=False)


def _names_hidden_by_styles(page: LexborHTMLParser) -> set[str]:
    """Classes and ids that a plain rule hides and no other rule, such as ".answer.open", ever shows."""
    hidden: set[str] = set()
    shown: set[str] = set()
    for sheet in page.css('style:not([media="print"])'):
        depth = 0
        for rule in _COMMENT.sub("", sheet.text()).split("}"):
            *openings, declarations = rule.split("{")
            selectors = openings[-1].rpartition(";")[2] if openings else ""
            depth += len(openings)
            if _SHOWS.search(declarations):
                shown.update(_CLASS_OR_ID.findall(selectors))
            elif depth == 1 and _HIDES.search(declarations):  # Deeper rules hold only for some screens, or in print.
                hidden.update(filter(_CLASS_OR_ID.fullmatch, map(str.strip, selectors.split(","))))
            depth = max(depth - 1, 0)
    return hidden - shown
