"""One question's answer from one document, as a row of the long table."""

from collections.abc import Iterable, Iterator

from polarqa.display.quotes import percent
from polarqa.jobs.work import needs_review
from polarqa.results import Answer
from polarqa.tables.rows import Row

CELL_TYPES: dict[str, set[type]] = {
    "document": {str},
    "question": {str},
    "verdict": {str},
    "confidence": {float},
    "review": {bool},
    "quote": {str},
    "page": {int},
    "other_quote": {str},
    "other_page": {int},
    **{column: {str} for column in ("statement", "probabilities", "evidence", "problems", "error")},
}


def answer_cell(answer: Answer) -> Row:
    """`quote` is the best evidence, and `other_quote` the best for the other side."""
    cell = {name: value for name, value in answer.to_dict().items() if name in CELL_TYPES}
    best = answer.evidence[:1] + [span for span in answer.evidence if span.stance != answer.evidence[0].stance][:1]
    for prefix, span in zip(("", "other_"), best, strict=False):
        quote = " ".join((f"{span.lead_in} ... {span.text}" if span.lead_in else span.text).split())
        cell |= {f"{prefix}quote": quote, f"{prefix}page": span.page}
    return cell


def whole_cells(questions: tuple[str, ...], results: Iterable[Row]) -> Iterator[Row]:
    """Document by document. One that could not be read has its error in every cell."""
    for result in results:
        answers: list[Row] = result.get("cells") or [{}] * len(questions)
        for question, found in zip(questions, answers, strict=True):
            cell = (
                dict.fromkeys(CELL_TYPES)
                | found
                | {"document": result["document"], "question": question, "error": result.get("error")}
            )
            yield cell | {"review": needs_review(cell) or result.get("is_partly_read", False)}


def doubtful_first(cells: list[Row]) -> list[int]:
    """The cells' places: those to review, then the rest, each from the least sure."""
    return sorted(range(len(cells)), key=lambda place: (not cells[place]["review"], cells[place]["confidence"] or 0))


def cell_label(cell: Row) -> str:
    if cell["error"]:
        return "not read"
    return f"{cell['verdict']} {percent(cell['confidence'])}{' (review)' if cell['review'] else ''}"


def cell_quotes(cell: Row) -> list[str]:
    pairs = ((cell[f"{prefix}quote"], cell[f"{prefix}page"]) for prefix in ("", "other_"))
    return [f"“{quote}”{f' (page {page})' if page else ''}" for quote, page in pairs if quote]
