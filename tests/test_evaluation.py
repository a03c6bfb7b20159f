import gzip
import json

import pytest
import sacrebleu

from polarqa.evaluation import metrics
from polarqa.evaluation.long_documents import PAGE_CHARACTERS, sides_apart
from polarqa.evaluation.metrics import REFUSAL, Prediction
from polarqa.evaluation.statements import MEASURES, Rewrite, RewritingEvaluation
from polarqa.evaluation.suite import measure_names
from polarqa.labels import VERDICTS

MIXED_ROW = {
    "id": "m",
    "kind": "policy",
    "title": "",
    "question": "Can I return an item?",
    "text": "Items can be returned. Clearance items cannot be returned.",
    "verdict": "mixed",
    "evidence": [{"start": 0, "end": 22, "stance": "yes"}, {"start": 23, "end": 58, "stance": "no"}],
}
REPLY = {
    "question": "Is the lid red?",
    "answer": "Yes.",
    "context": "",
    "polarity": "yes",
    "category": "explanation",
    "statement": "Yes, the lid is red.",
}


def outcome(gold, said, confidence=0.9, **probabilities):
    return {"verdict": gold}, Prediction(said, dict.fromkeys(VERDICTS, 0) | {said: confidence} | probabilities)


def test_forced_accuracy_takes_the_likelier_side_and_counts_a_refusal_as_wrong():
    assert metrics.forced_accuracy([outcome("no", "unknown", no=0.1), ({"verdict": "yes"}, REFUSAL)]) == 50


def test_macro_f1_counts_an_outside_verdict_as_a_miss():
    outcomes = [outcome("yes", "yes"), outcome("yes", "mixed"), outcome("no", "no"), outcome("unknown", "no")]
    assert metrics.macro_f1(outcomes, ("yes", "no", "unknown")) == pytest.approx(100 * (2 / 3 + 2 / 3 + 0) / 3)


@pytest.mark.parametrize(("span", "expected"), [((23, 58), 100), ((0, 11), 200 / 3), ((22, 23), 0), (None, 0)])
def test_evidence_f1(span, expected):
    assert metrics.evidence_f1([(MIXED_ROW, Prediction("yes", {}, span))]) == pytest.approx(expected)


def test_calibration_error_weighs_each_bin_by_its_rows():
    outcomes = [
        outcome("yes", "yes", 1.0),
        outcome("no", "yes", 0.9),
        outcome("no", "no", 0.5),
        outcome("yes", "no", 0.5),
    ]
    assert metrics.calibration_error(outcomes) == pytest.approx(0.5 * 0.45)


def test_the_interval_matches_the_normal_approximation():
    low, high = metrics.interval([0, 100] * 200, lambda units: sum(units) / len(units))
    assert (low, high) == pytest.approx((45.1, 54.9), abs=0.6)


def test_sides_are_set_twenty_pages_apart(filler):
    (row,) = sides_apart([MIXED_ROW, {**MIXED_ROW, "verdict": "yes"}], [filler(3)])
    assert row["text"].index("Clearance") - row["text"].index("Items can") > 20 * PAGE_CHARACTERS


def test_the_rewriting_measures():
    cases = [
        (REPLY, Rewrite("Yes, the lid is red.", "yes", True)),
        (REPLY, Rewrite("No, my 2 lids are not red.", "no", True)),
        ({**REPLY, "category": "condition"}, Rewrite("Yes, the lid is very red.", "yes", False)),
        (REPLY, Rewrite("", "unknown", True)),
        ({**REPLY, "polarity": "unknown", "category": None}, Rewrite("", "not_polar", True)),
    ]
    run = RewritingEvaluation(
        [{**row, "said": said} for row, said in cases], lambda rows: [row["said"] for row in rows]
    )
    scores = {score.measure: score.value for name in MEASURES for score in run.scores(name)}
    reference = sacrebleu.corpus_bleu([said.statement for _, said in cases[:4]], [[REPLY["statement"]] * 4]).score
    assert scores["sound_bleu"] < scores["bleu"] == pytest.approx(reference)
    assert [scores[name] for name in ("polarity", "sound", "swapped", "numbers", "person")] == [50] * 5
    assert (scores["silent"], scores["polarity/condition"], scores["sound/condition"]) == (100, 100, 0)


def test_evaluate_prints_every_measure(command, tmp_path, filler):
    row = {**MIXED_ROW, "text": "Items can be returned.", "verdict": "yes", "article": "a"}
    row["evidence"] = row["evidence"][:1]
    sets = {f"evidence/{name}.dev": row for name in ("boolq", "highlights", "labelled", "contracts", "negation")}
    sets |= {
        "evidence/everyday.dev": MIXED_ROW,
        "evidence/off_topic.dev": {**row, "question": "Is Mars red?", "verdict": "unknown"},
        "evidence/articles": {"article": "a", "text": filler(1)},
        "statements/dev": REPLY,
        "public/mctb/trees": {"domain": "review", "tree": "(TOP (S (NP (DT The) (NN lid)) (VP (VBD broke)) (. .)))"},
    }
    for name, content in sets.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / f"{name}.jsonl.gz").write_bytes(gzip.compress(json.dumps(content).encode()))
    scores = {score["measure"]: score for score in json.loads(command("evaluate", tmp_path, "--json").out)["scores"]}
    assert [name for name in scores if "/" not in name] == [name for name in measure_names([]) if name != "silent"]
    perfect = ("passages", "labelled", "off_topic", "bleu", "rouge/explanation", "polarity", "sound", "parser")
    assert [scores[name]["value"] for name in perfect] == pytest.approx([100] * len(perfect))
    assert "Choose from reading, rewriting, passages" in command("evaluate", tmp_path, "--measure", "luck").err
