"""A checklist as a workbook: the grid, and its cells in a list with the doubtful ones first."""

from pathlib import Path
from typing import Any

from polarqa.display.quotes import printable
from polarqa.jobs.checklist.cells import cell_label, cell_quotes, doubtful_first
from polarqa.tables.rows import Row
from polarqa.tables.workbooks import new_workbook, write_cell

_FILLS = {"yes": "#D3F2DA", "no": "#FDE0DF", "mixed": "#FDEEC2", "unknown": "#F0F1F2", None: "#D0D7DE"}
_LIST_WIDTHS = {
    **{"document": 30, "question": 40, "verdict": 10, "confidence": 12, "review": 9, "quote": 60, "page": 7},
    **{"other_quote": 40, "other_page": 12, "statement": 50, "problems": 30, "error": 30},
}


def write_grid(path: Path, questions: tuple[str, ...], cells: list[Row]) -> None:
    with new_workbook(path) as book:
        wrapped = {"text_wrap": True, "valign": "top"}
        styles = {
            "heading": book.add_format({**wrapped, "bold": True}),
            "plain": book.add_format(wrapped),
            "confidence": book.add_format({**wrapped, "num_format": "0%"}),
            **{
                verdict: book.add_format({**wrapped, "bg_color": fill, "border": 1, "border_color": "white"})
                for verdict, fill in _FILLS.items()
            },
        }
        _write_grid(book.add_worksheet("Grid"), questions, cells, styles)
        _write_list(book.add_worksheet("Cells"), [cells[place] for place in doubtful_first(cells)], styles)


def _write_grid(sheet: Any, questions: tuple[str, ...], cells: list[Row], styles: dict[Any, Any]) -> None:
    """The quote is in each cell's note. A link to the list would go astray as soon as that was sorted."""
    sheet.set_column(0, 0, 36)
    sheet.set_column(1, len(questions) + 1, 22)
    sheet.freeze_panes(1, 1)
    for column, heading in enumerate(["document", *questions, "cells to review"]):
        write_cell(sheet, 0, column, heading, styles["heading"])
    for row in range(1, len(cells) // len(questions) + 1):
        own = cells[(row - 1) * len(questions) : row * len(questions)]
        write_cell(sheet, row, 0, own[0]["document"], styles["heading"])
        for column, cell in enumerate(own, 1):
            write_cell(sheet, row, column, cell_label(cell), styles[cell["verdict"]])
            if notes := cell_quotes(cell) or list(filter(None, [cell["error"]])):
                sheet.write_comment(row, column, "\n\n".join(map(printable, notes)), {"width": 420, "height": 200})
        write_cell(sheet, row, len(questions) + 1, sum(cell["review"] for cell in own), styles["plain"])
    sheet.autofilter(0, 0, len(cells) // len(questions), len(questions) + 1)


def _write_list(sheet: Any, cells: list[Row], styles: dict[Any, Any]) -> None:
    sheet.freeze_panes(1, 0)
    for column, (name, width) in enumerate(_LIST_WIDTHS.items()):
        sheet.set_column(column, column, width)
        write_cell(sheet, 0, column, name, styles["heading"])
    for row, cell in enumerate(cells, 1):
        shown = {**cell, "problems": "\n".join(cell["problems"] or ())}
        for column, name in enumerate(_LIST_WIDTHS):
            style = styles[cell["verdict"]] if name == "verdict" else styles.get(name, styles["plain"])
            write_cell(sheet, row, column, shown[name], style)
    sheet.autofilter(0, 0, len(cells), len(_LIST_WIDTHS) - 1)
