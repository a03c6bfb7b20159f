"""Examples from the sets of other shapes: replies, checked claims and research abstracts."""

from collections.abc import Iterator
from random import Random

from polarqa.evaluation.datasets import DataFolder, Row
from polarqa.judging.inputs import Passage, reply_passage
from polarqa.labels import CATEGORIES, POLARITIES, STANCES, Stance
from polarqa.training.reader.examples import Example, Mark, distribution, sentences_of

_CLAIMS: dict[str, Stance] = {"SUPPORTS": "yes", "SUPPORT": "yes", "REFUTES": "no", "CONTRADICT": "no"}


def reply(row: Row, weight: float = 1.0) -> Example:
    return Example(
        reply_passage(row["question"], row["answer"], row["context"]),
        polarity=POLARITIES.index(row["polarity"]),
        category=CATEGORIES.index(row["category"]) if row.get("category") else None,
        weight=weight,
    )


def wikipedia_claims(data: DataFolder, random: Random) -> Iterator[Example]:
    """FoolMeTwice: the evidence sentences, among one other that a search returned."""
    for row in data.rows("public/fm2/dev") + data.rows("public/fm2/test"):
        evidence = [item["text"] for item in row["gold_evidence"]]
        others = [item["text"] for item in row["retrieved_evidence"] if item["text"] not in evidence]
        sentences = list(evidence)
        for other in random.sample(others, min(1, len(others))):
            sentences.insert(random.choice([0, len(sentences)]), other)
        places = [sentences.index(sentence) for sentence in evidence]
        yield _claim(row["text"], row["wikipedia_page"], sentences, places, _CLAIMS[row["label"]], random)


def science_claims(data: DataFolder, random: Random) -> Iterator[Example]:
    """SciFact: one set of evidence sentences and the sentence before it."""
    abstracts = {str(row["doc_id"]): row["abstract"] for row in data.rows("public/scifact/corpus")}
    for row in data.rows("public/scifact/claims_train"):
        for paper, (rationale, *_) in row["evidence"].items():
            kept = sorted({max(rationale["sentences"][0] - 1, 0), *rationale["sentences"]})
            places = [kept.index(sentence) for sentence in rationale["sentences"]]
            sentences = [abstracts[paper][sentence] for sentence in kept]
            yield _claim(row["claim"], "", sentences, places, _CLAIMS[rationale["label"]], random)


def research_questions(data: DataFolder) -> Iterator[Example]:
    """PubMedQA: a paper's question, with its last result and its conclusion."""
    for row in data.rows("public/pubmedqa/pqal"):
        if row["final_decision"] in STANCES:
            sentences = sentences_of(row["CONTEXTS"][-1])[-1:] + sentences_of(row["LONG_ANSWER"])
            verdict = distribution(**{row["final_decision"]: 1.0})
            yield Example(Passage(row["QUESTION"], "", sentences), verdict, weight=0.7)


def _claim(claim: str, title: str, sentences: list[str], places: list[int], stance: Stance, random: Random) -> Example:
    question = random.choice([claim, f"Is it true that {claim}"])
    marks = tuple(Mark(place, STANCES.index(stance), None) for place in places)
    return Example(Passage(question, title, sentences), distribution(**{stance: 1.0}), marks=marks, weight=0.7)
