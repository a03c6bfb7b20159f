"""Which sentences to show for a verdict."""

from dataclasses import dataclass, replace

import numpy as np

from polarqa.documents.document import Document
from polarqa.documents.outline import Sentence
from polarqa.judging.judge import Floats, sigmoid, softmax
from polarqa.labels import MIXED, REASONS, STANCES, UNKNOWN, Reason
from polarqa.reading.verdicts import Reading
from polarqa.results import Evidence

MAX_SPANS_A_SIDE = 3
_SHOWN_ABOVE = 0.5
_DISSENT_ABOVE = 0.3
_HEADING_DISCOUNT = 0.3


@dataclass(frozen=True)
class Finding:
    sentence: Sentence
    stance: int
    score: float
    reason: Reason | None


def findings(reading: Reading, stance: int) -> list[Finding]:
    """The window's sentences as evidence for one side, best first."""
    judgement, sentences = reading.judgement, reading.window.sentences
    prominence = softmax(judgement.rank) * [_HEADING_DISCOUNT if sentence.is_heading else 1 for sentence in sentences]
    takes_side = sigmoid(judgement.stance[:, stance])
    support = reading.probabilities[stance] + reading.probabilities[MIXED]
    scores = support * np.sqrt(takes_side * prominence / prominence.max())
    found = [
        Finding(sentence, stance, float(score), _reason(strength))
        for sentence, score, strength in zip(sentences, scores, judgement.strength, strict=True)
    ]
    return sorted(found, key=lambda finding: -finding.score)


def choose_evidence(document: Document, readings: list[Reading], probabilities: Floats) -> list[Evidence]:
    """At least one sentence for each side that the verdict takes, and the other side where it is a real possibility."""
    verdict = int(probabilities.argmax())
    if verdict == UNKNOWN:
        return []
    sides = [_best_of_side(readings, stance) for stance in range(len(STANCES))]
    chosen = []
    for stance, side in enumerate(sides):
        if verdict in (stance, MIXED):
            chosen += [side[0], *(finding for finding in side[1:] if finding.score > _SHOWN_ABOVE)]
    if verdict != MIXED and probabilities[1 - verdict] + probabilities[MIXED] > _DISSENT_ABOVE:
        shown = {finding.sentence for finding in chosen}
        dissent = [other for other in sides[1 - verdict] if other.score > _SHOWN_ABOVE and other.sentence not in shown]
        chosen += [replace(finding, score=min(finding.score, chosen[0].score)) for finding in dissent]
    return [_evidence(document, finding) for finding in sorted(chosen, key=lambda finding: -finding.score)]


def _best_of_side(readings: list[Reading], stance: int) -> list[Finding]:
    best: dict[Sentence, Finding] = {}
    found = (finding for reading in readings for finding in findings(reading, stance))
    for finding in sorted(found, key=lambda finding: -finding.score):
        best.setdefault(finding.sentence, finding)  # Windows overlap.
    return list(best.values())[:MAX_SPANS_A_SIDE]


def _reason(strength: Floats) -> Reason | None:
    return None if softmax(strength)[0] >= 0.5 else REASONS[int(strength[1:].argmax())]


def _evidence(document: Document, finding: Finding) -> Evidence:
    text, (start, end) = document.text, finding.sentence.span
    return Evidence(
        text=text[start:end],
        start=start,
        end=end,
        document=document.name,
        page=text.count("\f", 0, start) + 1 if "\f" in text else None,
        stance=STANCES[finding.stance],
        score=round(finding.score, 4),
        strength="weak" if finding.reason else "strong",
        reason=finding.reason,
        lead_in=" ".join(text[slice(*span)] for span in finding.sentence.lead_ins) or None,
    )
