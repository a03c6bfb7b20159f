"""Which of a document's windows are judged: the likeliest first, then more if the question is still open."""

from collections.abc import Callable

from polarqa.documents.document import Document
from polarqa.judging.inputs import window_passage
from polarqa.judging.judge import Judge, Judgement
from polarqa.reading.selection import ALWAYS_JUDGED, Candidate, Selector, follow_ups
from polarqa.reading.verdicts import Calibration

Progress = Callable[[float], None]

_WINDOWS_A_REPORT = 16
_SETTLED_ABOVE = 0.75


def judge_windows(
    question: str, document: Document, selector: Selector, judge: Judge, thorough: bool, progress: Progress
) -> list[tuple[Candidate, Judgement]]:
    def judged(candidates: list[Candidate]) -> list[tuple[Candidate, Judgement]]:
        passages = [window_passage(question, item.window, document.text) for item in candidates]
        return list(zip(candidates, judge.judge(passages), strict=True))

    ranked = selector.rank(question, document, everything=thorough)
    if thorough:
        pairs = []
        for start in range(0, len(ranked), _WINDOWS_A_REPORT):
            pairs += judged(ranked[start : start + _WINDOWS_A_REPORT])
            progress((len(pairs) - start) / len(ranked))
        return pairs
    pairs = judged(ranked[:ALWAYS_JUDGED])
    is_settled = any(reading.say > _SETTLED_ABOVE for reading in Calibration().readings(pairs))
    pairs += judged(follow_ups(ranked[ALWAYS_JUDGED:], document.text, is_settled))
    progress(1)
    return pairs
