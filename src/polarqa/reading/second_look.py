"""Sets the deciding sentences of distant windows side by side, so that the judge can weigh a rule and its exception."""

from polarqa.documents.outline import Sentence
from polarqa.judging.inputs import Passage
from polarqa.labels import MIXED, NO, YES
from polarqa.reading.evidence import findings
from polarqa.reading.verdicts import Reading


def side_by_side(question: str, text: str, disputing: list[Reading]) -> Passage:
    parts: dict[Sentence, str] = {}
    for reading in disputing:
        section = f"{reading.window.section}: " if reading.window.section else ""
        for sentence in _deciding_sentences(reading):
            parts.setdefault(sentence, section + sentence.spelt_out(text))
            section = ""
    in_order = sorted(parts, key=lambda sentence: sentence.span)
    return Passage(question, disputing[0].window.title, [parts[sentence] for sentence in in_order])


def _deciding_sentences(reading: Reading) -> list[Sentence]:
    """Each with what it needs to make sense: its heading, its lead-in, and the sentence that names its subject."""
    sentences = reading.window.sentences
    kept = {sentence for sentence in sentences if sentence.is_heading}
    for stance in (YES, NO) if reading.leaning == MIXED else (reading.leaning,):
        best = findings(reading, stance)[0]
        kept.update(other for other in sentences if other.span in (best.sentence.span, *best.sentence.lead_ins))
        if best.reason == "missing_coref":
            kept.add(sentences[max(sentences.index(best.sentence) - 1, 0)])
    return [sentence for sentence in sentences if sentence in kept]
