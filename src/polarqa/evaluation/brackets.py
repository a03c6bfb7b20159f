"""The parser's labelled bracket F1, by the conventions of evalb."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from random import Random

from polarqa.evaluation.datasets import DataFolder
from polarqa.evaluation.metrics import Score, interval
from polarqa.evaluation.treebanks import Bracket, Tree, read_tree, word_tokens
from polarqa.rewriting.parsing import best_tree, token_spans
from polarqa.rewriting.request import Request
from polarqa.rewriting.writer import Writer

Counts = tuple[int, int]
"""One sentence's matching brackets, and its gold and predicted brackets together."""


def parser_score(writer: Writer, data: DataFolder, limit: int | None) -> Score:
    rows = [row for row in data.rows("public/mctb/trees") if row["domain"] in ("review", "forum")]
    Random(0).shuffle(rows)
    counts = [bracket_counts(writer, read_tree(row["tree"])) for row in rows[:limit]]
    return Score(
        "parser", "MCTB reviews and forums, bracket F1", bracket_f1(counts), *interval(counts, bracket_f1), len(counts)
    )


def bracket_counts(writer: Writer, tree: Tree) -> Counts:
    """The sentence is read as an answer, and cut into words as the treebank cuts it."""
    text, predicted = tree.text_and_spans[0], []
    source = writer.source(Request("Is it so?", text))
    if (tokens := word_tokens(source, tree, text)) is not None:
        logits = writer.encoder.infer({"tokens": source.tokens[None], "spans": token_spans(*tokens)})["phrases"]
        phrases = (phrase for phrase, _ in best_tree(logits, range(len(tree.words))).walk() if phrase.label)
        predicted = [Bracket(phrase.label, phrase.words.start, phrase.words.stop) for phrase in phrases]
    gold, ours = _comparable(tree, tree.brackets), _comparable(tree, predicted)
    return (gold & ours).total(), gold.total() + ours.total()


def bracket_f1(counts: Sequence[Counts]) -> float:
    return 200 * sum(matching for matching, _ in counts) / max(sum(both for _, both in counts), 1)


def _comparable(tree: Tree, brackets: Iterable[Bracket]) -> Counter[Bracket]:
    """Punctuation does not count, and a particle is an adverb."""
    before = [0, *accumulate(not is_punctuation for is_punctuation in tree.is_punctuation)]
    moved = (Bracket(label.replace("PRT", "ADVP"), before[start], before[end]) for label, start, end in brackets)
    return Counter(bracket for bracket in moved if bracket.start < bracket.end)
