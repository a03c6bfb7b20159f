"""What the rewriter is trained on."""

from collections.abc import Mapping
from functools import cache
from random import Random

from polarqa.evaluation.datasets import DataFolder
from polarqa.evaluation.treebanks import Tree, read_tree
from polarqa.rewriting.vocabulary import Vocabulary
from polarqa.rewriting.words import stem
from polarqa.runtime.build import EMBEDDINGS
from polarqa.runtime.checkpoints import REWRITER_BASE, TOKENIZER, WEIGHTS
from polarqa.runtime.tokenizer import plain_text_tokenizer
from polarqa.runtime.weights import MergedWeights, word_vectors
from polarqa.training.replies import labelled_replies
from polarqa.training.rewriter.augment import varied
from polarqa.training.rewriter.examples import Example, pair_example, trees_example
from polarqa.training.rewriter.pairs import from_evidence, from_reply
from polarqa.training.setup import sample
from polarqa.training.sources import Sources

_MAX_TOKENS = 170
_MAX_TREE_WORDS = 50


@cache
def base_vocabulary() -> Vocabulary:
    embeddings = MergedWeights(REWRITER_BASE.fetch(WEIGHTS))[EMBEDDINGS["rewriter"]]
    return Vocabulary(plain_text_tokenizer(REWRITER_BASE.fetch(TOKENIZER)), word_vectors(embeddings))


class Mixture:
    def __init__(self, data: DataFolder) -> None:
        sources, random = Sources(data), Random(0)
        evidence = sources.labelled.training + sources.everyday.training + sources.passages.training
        self.pairs = {
            "replies": list(map(from_reply, labelled_replies(data).training)),
            "evidence": [from_evidence(row, random) for row in evidence if row["statement"]],
        }
        self._trees = {name: _treebank(data, name) for name in ("gum", "craft")}
        texts = (f"{pair.request.context} {pair.request.answer}" for pairs in self.pairs.values() for pair in pairs)
        self._lexicon = sorted({word for text in texts for word in text.split() if word.isalpha() and stem(word)})

    def draw(self, counts: Mapping[str, int], random: Random) -> list[Example]:
        """`counts` is how many examples each set gives, at most."""
        examples = []
        for name, count in counts.items():
            for pair in sample(self.pairs.get(name, ()), count, random):
                examples.append(pair_example(varied(pair, self._lexicon, random), base_vocabulary()))
            for tree in sample(self._trees.get(name, ()), count, random):
                trees = [tree, *random.sample(self._trees[name], random.randint(1, 2))]
                context = random.choice(self.pairs["replies"]).request.context if random.random() < 0.5 else ""
                examples.append(trees_example(trees, context, base_vocabulary(), random))
        return [example for example in examples if len(example.tokens) <= _MAX_TOKENS]


def _treebank(data: DataFolder, name: str) -> list[Tree]:
    trees = (read_tree(row["tree"]) for row in data.rows(f"public/{name}/trees"))
    return [tree for tree in trees if 0 < len(tree.words) <= _MAX_TREE_WORDS]
