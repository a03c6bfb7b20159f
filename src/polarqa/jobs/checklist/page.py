"""A checklist as one self-contained web page, with no scripts."""

from importlib.resources import files
from string import Template

from polarqa.display.page import html_text
from polarqa.jobs.checklist.cells import cell_label, cell_quotes, doubtful_first
from polarqa.tables.rows import Row


def render_grid(questions: tuple[str, ...], cells: list[Row]) -> str:
    starts = range(0, len(cells), len(questions))
    return Template(files(__package__).joinpath("page.html").read_text(encoding="utf-8")).substitute(
        questions="".join(f'<th scope="col">{html_text(question)}</th>' for question in questions),
        rows="\n".join(_row(cells, range(start, start + len(questions))) for start in starts),
        to_review=f"{sum(cell['review'] for cell in cells):,} of {len(cells):,}",
        details="\n".join(_detail(place, cells[place]) for place in doubtful_first(cells)),
    )


def _row(cells: list[Row], places: range) -> str:
    shown = "".join(
        f'<td id="cell-{place}" class="{_classes(cells[place])}"><a href="#answer-{place}" '
        f'title="{html_text(" ".join(cell_quotes(cells[place])))}">{cell_label(cells[place])}</a></td>'
        for place in places
    )
    return f'<tr><th scope="row">{html_text(cells[places[0]]["document"])}</th>{shown}</tr>'


def _detail(place: int, cell: Row) -> str:
    notes = filter(None, [cell["statement"], cell["error"], *(cell["problems"] or ())])
    return (
        f'<section id="answer-{place}" class="{_classes(cell)}"><h3>{html_text(cell["question"])}</h3>'
        f'<p><a href="#cell-{place}">{cell_label(cell)}</a> in {html_text(cell["document"])}</p>'
        + "".join(f"<blockquote>{html_text(quote)}</blockquote>" for quote in cell_quotes(cell))
        + "".join(f"<p>{html_text(note)}</p>" for note in notes)
        + "</section>"
    )


def _classes(cell: Row) -> str:
    return f"{cell['verdict'] or 'unknown'}{' review' if cell['review'] else ''}"
