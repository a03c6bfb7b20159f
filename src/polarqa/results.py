"""What asking and rewriting return. The fields are the same in Python, JSON and tables."""

from dataclasses import asdict, dataclass, field
from typing import Any

from polarqa.labels import Category, ConstraintKind, Polarity, Reason, Stance, Strength, Verdict


@dataclass(frozen=True)
class Evidence:
    """One sentence that speaks for yes or for no."""

    text: str
    start: int
    end: int
    """Code points into the document's text, so that `document_text[start:end] == text`."""
    document: str
    page: int | None
    """From 1, where the text has page breaks."""
    stance: Stance
    score: float
    """From 0 to 1: how much the answer rests on this sentence."""
    strength: Strength
    """Strong evidence answers the question when read alone."""
    reason: Reason | None
    """Why it is weak."""
    lead_in: str | None = None
    """What a list item or table row hangs on, such as "The tenant shall not:". Quote the two together."""


@dataclass(frozen=True)
class DocumentAnswer:
    """What one document says, judged apart from the others."""

    document: str
    verdict: Verdict
    confidence: float
    probabilities: dict[Verdict, float]
    evidence: list[Evidence]


@dataclass(frozen=True)
class Answer:
    verdict: Verdict
    confidence: float
    """The probability of the verdict."""
    probabilities: dict[Verdict, float]
    evidence: list[Evidence]
    """Best first, and at most three a side. Empty for `unknown`."""
    statement: str = ""
    """The answer as a standalone sentence. Empty for `unknown`, and where none passed its checks."""
    problems: list[str] = field(default_factory=list)
    """One line on each file or text that could not be read, and on why there is no statement."""
    documents: list[DocumentAnswer] = field(default_factory=list)
    """Which document says what, in the order given."""

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for `json.dumps`."""
        return asdict(self)


@dataclass(frozen=True)
class ConstraintOutcome:
    """A phrase of the input that steered the statement."""

    text: str
    kind: ConstraintKind
    met: bool
    """The statement mentions it. A `style` constraint is a first-person word, and is met by its absence."""
    flipped_at: int | None
    """Its flag turned once `statement[:flipped_at]` had been written."""
    similarity: float | None
    """The closest that any window of the statement came to it."""


@dataclass(frozen=True)
class Statement:
    statement: str
    """Empty for `unknown` and `not_polar`. It is only a draft, and may be false, unless `problems` is empty."""
    polarity: Polarity
    confidence: float
    """The probability of the polarity."""
    category: Category | None
    constraints: list[ConstraintOutcome]
    problems: list[str]
    """One line on each check that the statement failed."""

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for `json.dumps`."""
        return asdict(self)
