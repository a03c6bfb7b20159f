import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polarqa import Document, DocumentAnswer
from polarqa.documents.windows import split_windows
from polarqa.judging.judge import Judgement, softmax
from polarqa.labels import STANCES, UNKNOWN, VERDICTS
from polarqa.reading.agreement import overall
from polarqa.reading.evidence import choose_evidence
from polarqa.reading.verdicts import Calibration, Reading, combine, in_dispute

DOCUMENT = Document("\n\n".join(f"# Part {part}\n\nOne is here. Two is here. Three is here." for part in range(5)), "d")
WINDOWS = split_windows(DOCUMENT.text)
seeds = st.integers(0, 10**6)


def random_readings(seed):
    random = np.random.default_rng(seed)
    readings = []
    for window in WINDOWS[: random.integers(1, 6)]:
        count = len(window.sentences)
        shapes = [4, 4, 4, (count, 2), count, (count, 7)]
        judgement = Judgement(*(random.normal(0, 3, shape) for shape in shapes))
        readings.append(Reading(window, judgement, softmax(judgement.verdict)))
    return readings


def random_answer(seed):
    readings = random_readings(seed)
    probabilities = combine(readings, readings[0].judgement if in_dispute(readings) else None, Calibration())
    by_verdict = dict(zip(VERDICTS, probabilities.tolist(), strict=True))
    verdict = max(by_verdict, key=by_verdict.get)
    evidence = choose_evidence(DOCUMENT, readings, probabilities)
    return DocumentAnswer("d", verdict, by_verdict[verdict], by_verdict, evidence)


@given(st.lists(seeds, min_size=1, max_size=4))
def test_every_answer_keeps_the_documented_rules(document_seeds):
    said = [random_answer(seed) for seed in document_seeds]
    answer, verdicts = overall(said, []), {one.verdict for one in said} - {"unknown"}
    assert answer.verdict == ("mixed" if len(verdicts) > 1 else next(iter(verdicts), "unknown"))
    assert sum(answer.probabilities.values()) == pytest.approx(1, abs=1e-3)
    assert answer.confidence == max(answer.probabilities.values())
    stances, scores = [span.stance for span in answer.evidence], [span.score for span in answer.evidence]
    assert scores == sorted(scores, reverse=True)
    assert all(stances.count(stance) <= 3 for stance in STANCES)
    assert all((span.strength == "weak") == (span.reason is not None) for span in answer.evidence)
    if answer.verdict in STANCES:
        assert stances[0] == answer.verdict
    else:
        assert set(stances) == (set(STANCES) if answer.verdict == "mixed" else set())


@given(seeds)
def test_silent_windows_change_nothing(seed):
    first, *_ = random_readings(seed)
    silent = Reading(first.window, first.judgement, np.eye(4)[UNKNOWN])
    assert combine([silent, first, silent], None, Calibration()) == pytest.approx(first.probabilities)
