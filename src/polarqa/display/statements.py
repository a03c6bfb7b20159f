"""A statement in the terminal, and the flags that steered it."""

import re
import shutil
from collections.abc import Iterator

from rich.cells import cell_len

from polarqa.display.quotes import percent, printable
from polarqa.results import ConstraintOutcome, Statement

_REASONS = {"unknown": "the answer says neither yes nor no", "not_polar": "the question does not take yes or no"}
_MAX_WIDTH = 100
_MARGIN = 4


def describe_statement(statement: Statement) -> str:
    """Only a sound statement stands alone on its line."""
    polarity = f"{statement.polarity}, {percent(statement.confidence)}"
    if not statement.statement:
        return f"No statement: {_REASONS[statement.polarity]} ({polarity})."
    if not statement.problems:
        return printable(statement.statement)
    lines = [f"No sound statement ({polarity}).", *(f"  - {printable(problem)}" for problem in statement.problems)]
    return "\n".join([*lines, f"  Draft, not to be quoted: {printable(statement.statement)}"])


def flag_table(statement: Statement) -> str:
    """The constraints, then each one's flag under each word of the statement, as in the paper's Table 2."""
    lines = [f"polarity {statement.polarity} ({percent(statement.confidence)}), category {statement.category}"]
    if not statement.constraints:
        return f"{lines[0]}, no constraints"
    lines += ["", f"{'':{_MARGIN}}{'kind':12} {'met':4} {'sim.':5} constraint"]
    for number, item in enumerate(statement.constraints, 1):
        similarity = "" if item.similarity is None else f"{item.similarity:.2f}"
        lines.append(
            f"{number:<{_MARGIN}}{item.kind:12} {'yes' if item.met else 'no':4} {similarity:5} {printable(item.text)}"
        )
    for words in _rows_of_words(statement.statement):
        lines += ["", " " * _MARGIN + " ".join(printable(word[0]) for word in words)]
        for number, item in enumerate(statement.constraints, 1):
            flags = (_flag(item, word.end()).ljust(cell_len(word[0])) for word in words)
            lines.append(f"{number:<{_MARGIN}}{' '.join(flags)}".rstrip())
    lines += ["", '1 is unmet and 2 is met. A style flag runs from 2 to 1, once the statement says "you".']
    return "\n".join(lines)


def _flag(constraint: ConstraintOutcome, written: int) -> str:
    has_flipped = constraint.flipped_at is not None and constraint.flipped_at <= written
    return "2" if has_flipped != (constraint.kind == "style") else "1"


def _rows_of_words(text: str) -> Iterator[list[re.Match[str]]]:
    width = min(shutil.get_terminal_size().columns, _MAX_WIDTH) - _MARGIN
    row: list[re.Match[str]] = []
    for word in re.finditer(r"\S+", text):
        if row and word.end() - row[0].start() > width:
            yield row
            row = []
        row.append(word)
    yield row
