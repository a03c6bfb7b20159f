"""One answer from what several documents say."""

from itertools import zip_longest

from polarqa.labels import STANCES, Verdict
from polarqa.reading.evidence import MAX_SPANS_A_SIDE
from polarqa.results import Answer, DocumentAnswer, Evidence


def overall(answers: list[DocumentAnswer], problems: list[str]) -> Answer:
    """Documents that say nothing do not count, however many there are."""
    surest: dict[Verdict, DocumentAnswer] = {}
    by_confidence = sorted(answers, key=lambda answer: -answer.confidence)
    for answer in by_confidence:
        surest.setdefault(answer.verdict, answer)
    candidates = [surest["mixed"].probabilities] if "mixed" in surest else []
    if "yes" in surest and "no" in surest:
        candidates.append(_as_disagreement(min(surest["yes"], surest["no"], key=lambda answer: answer.confidence)))
    verdict: Verdict
    if candidates:
        verdict, probabilities = "mixed", max(candidates, key=lambda candidate: candidate["mixed"])
    else:
        deciding = surest.get("yes") or surest.get("no") or by_confidence[-1]
        verdict, probabilities = deciding.verdict, deciding.probabilities
    evidence = _evidence(by_confidence)
    return Answer(verdict, probabilities[verdict], dict(probabilities), evidence, "", list(problems), answers)


def _as_disagreement(weaker: DocumentAnswer) -> dict[Verdict, float]:
    """A disagreement is as sure as its less sure side."""
    mixed = round(weaker.confidence + weaker.probabilities["mixed"], 4)
    return {**weaker.probabilities, weaker.verdict: 0.0, "mixed": mixed}


def _evidence(answers: list[DocumentAnswer]) -> list[Evidence]:
    """Each document's best sentence is taken before any document's second."""
    if len(answers) == 1:
        return list(answers[0].evidence)
    chosen = []
    for stance in STANCES:
        backers = [answer for answer in answers if answer.verdict in (stance, "mixed")]
        sides = ([span for span in answer.evidence if span.stance == stance] for answer in backers)
        chosen += [span for turn in zip_longest(*sides) for span in turn if span][:MAX_SPANS_A_SIDE]
    return sorted(chosen, key=lambda span: -span.score)
