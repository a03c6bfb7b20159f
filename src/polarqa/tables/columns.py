"""Which of a table's columns holds which field of a job."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from polarqa.errors import DocumentError

USUAL_NAMES = {
    "question": ("question", "question_text", "questions", "query", "q"),
    "answer": ("answer", "answer_text", "answers", "reply", "response", "a"),
    "context": ("context", "item_name", "product_name", "product_title", "title", "product", "topic"),
    "text": ("text", "passage", "document", "content", "body", "context", "article"),
    "title": ("title",),
}


def spelling(name: str) -> str:
    """The same for "Question Text", "question_text" and "questionText"."""
    return re.sub(r"[\W_]", "", name).casefold()


@dataclass(frozen=True)
class Columns:
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    named: Mapping[str, str] = field(default_factory=dict)
    """The user's own column names, by field."""

    def find(self, header: Sequence[str]) -> dict[str, list[str]]:
        """Each field's column: several only where they differ in no more than case, as in untidy JSON."""
        found = {}
        for name in self.required + self.optional:
            wanted = [self.named[name]] if name in self.named else USUAL_NAMES[name]
            matches = ([column for column in header if spelling(column) == spelling(usual)] for usual in wanted)
            found[name] = next(filter(None, matches), [])
        return found

    def is_header(self, header: Sequence[str]) -> bool:
        return all(self.find(header)[name] for name in self.required)

    def check(self, header: Sequence[str], path: Path) -> None:
        for name, columns in self.find(header).items():
            if not columns and (name in self.required or name in self.named):
                listed = ", ".join(column[:40] for column in header[:12])
                raise DocumentError(
                    f"{path} has no column '{self.named.get(name, name)}'. Its columns are {listed}. "
                    f"Name one with --{name}-column."
                )
