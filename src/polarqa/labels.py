"""The label sets, in the order of the networks' outputs."""

from typing import Literal, get_args

Verdict = Literal["yes", "no", "mixed", "unknown"]
Stance = Literal["yes", "no"]
Side = Literal["yes", "no", "mixed"]
Strength = Literal["strong", "weak"]
Reason = Literal["missing_coref", "partial_answer", "answer_ambiguity", "question_ambiguity", "extra_info", "other"]
Polarity = Literal["yes", "no", "unknown", "not_polar"]
Category = Literal["explanation", "complement", "condition", "alternative"]
ConstraintKind = Literal[
    "phrase", "clause", "condition", "alternative", "negation", "number", "subject", "demanded", "style"
]
Extractor = Literal["clauses", "paper"]

VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
STANCES: tuple[Stance, ...] = get_args(Stance)
REASONS: tuple[Reason, ...] = get_args(Reason)
POLARITIES: tuple[Polarity, ...] = get_args(Polarity)
CATEGORIES: tuple[Category, ...] = get_args(Category)

EXTRACTORS: tuple[Extractor, ...] = get_args(Extractor)
OPENINGS: dict[Side, str] = {"yes": "Yes,", "no": "No,", "mixed": "It depends"}
"""How a statement starts. Each is two of T5's tokens."""

YES, NO, MIXED, UNKNOWN = range(4)

# Penn Treebank phrases. "" is no phrase, and "S+VP" is an S whose only child is a VP.
PHRASE_LABELS = (
    *("", "NP", "VP", "PP", "S", "SBAR", "ADVP", "ADJP", "PRN", "INTJ", "WHNP", "WHADVP", "WHADJP", "WHPP", "SQ"),
    *("SBARQ", "SINV", "PRT", "FRAG", "QP", "CONJP", "UCP", "S+VP", "S+NP", "S+ADJP", "SBAR+S", "SBAR+S+VP"),
    *("NP+QP", "NP+NP", "SQ+VP", "FRAG+NP", "FRAG+PP", "FRAG+SBAR", "FRAG+ADJP"),
)
