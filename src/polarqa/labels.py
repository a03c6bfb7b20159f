"""The label sets, in the order of the judge's outputs."""

from typing import Literal, get_args

Verdict = Literal["yes", "no", "mixed", "unknown"]
Stance = Literal["yes", "no"]
Strength = Literal["strong", "weak"]
Reason = Literal["missing_coref", "partial_answer", "answer_ambiguity", "question_ambiguity", "extra_info", "other"]
Polarity = Literal["yes", "no", "unknown", "not_polar"]
Category = Literal["explanation", "complement", "condition", "alternative"]

VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
STANCES: tuple[Stance, ...] = get_args(Stance)
REASONS: tuple[Reason, ...] = get_args(Reason)
POLARITIES: tuple[Polarity, ...] = get_args(Polarity)
CATEGORIES: tuple[Category, ...] = get_args(Category)

YES, NO, MIXED, UNKNOWN = range(4)
