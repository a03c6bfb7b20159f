"""The peer: what a user would assemble today from public models.

Word overlap and a cross-encoder pick the best sentence, and Flan-T5-large judges the text around it.
"""

import os
import re
from collections.abc import Iterator

import ctranslate2
import numpy as np
import torch
from sentencex import get_sentence_boundaries
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from polarqa.evaluation.datasets import Row
from polarqa.evaluation.metrics import Prediction
from polarqa.judging.judge import softmax
from polarqa.runtime.model import cache_folder

RANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
JUDGE = "google/flan-t5-large"
SHORTLIST = 20
SENTENCES_A_SIDE = 2
OPTIONS = {"yes": "Yes", "no": "No", "unknown": "It's impossible to say"}


class Peer:
    def __init__(self) -> None:
        self._ranker_tokenizer = AutoTokenizer.from_pretrained(RANKER)
        self._ranker = AutoModelForSequenceClassification.from_pretrained(RANKER).eval()
        self._tokenizer = AutoTokenizer.from_pretrained(JUDGE)
        converted = cache_folder() / "peer-flan-t5-large-int8"
        if not (converted / "model.bin").exists():
            ctranslate2.converters.TransformersConverter(JUDGE).convert(str(converted), quantization="int8", force=True)
        cores = os.cpu_count() or 1
        self._judge = ctranslate2.Translator(str(converted), compute_type="int8", inter_threads=cores, intra_threads=1)
        self._option_tokens = [self._tokenizer(option).input_ids[0] for option in OPTIONS.values()]

    def __call__(self, rows: list[Row]) -> list[Prediction]:
        choices = [self._choose(row) for row in rows]
        prompts = [self._prompt(row, context) for row, (_, context) in zip(rows, choices, strict=True)]
        results = self._judge.translate_batch(
            prompts, max_batch_size=2, beam_size=1, max_decoding_length=1, return_logits_vocab=True
        )
        predictions = []
        for (span, _), result in zip(choices, results, strict=True):
            logits = np.array(result.logits[0][0])[self._option_tokens]
            probabilities = {"mixed": 0.0, **dict(zip(OPTIONS, softmax(logits).tolist(), strict=True))}
            predictions.append(Prediction(max(probabilities, key=probabilities.get), probabilities, span))
        return predictions

    def _choose(self, row: Row) -> tuple[tuple[int, int], str]:
        """The best sentence's span, and the text around it."""
        text, asked = row["text"], words(row["question"])
        spans = list(sentence_spans(text))
        shortlist = sorted(range(len(spans)), key=lambda place: -len(asked & words(text[slice(*spans[place])])))
        shortlist = sorted(shortlist[:SHORTLIST], key=lambda place: spans[place][1] - spans[place][0])
        scores = []
        for start in range(0, len(shortlist), 5):  # Like lengths together, for little padding.
            sentences = [text[slice(*spans[place])] for place in shortlist[start : start + 5]]
            pairs = self._ranker_tokenizer(
                [row["question"]] * len(sentences), sentences, padding=True, truncation=True, return_tensors="pt"
            )
            with torch.inference_mode():
                scores += self._ranker(**pairs).logits[:, 0].tolist()
        best = shortlist[int(np.argmax(scores))]
        around = spans[max(best - SENTENCES_A_SIDE, 0) : best + SENTENCES_A_SIDE + 1]
        return spans[best], text[around[0][0] : around[-1][1]]

    def _prompt(self, row: Row, context: str) -> list[str]:
        context = self._tokenizer.tokenize(f"{row['title']}\n{context}")[:450]
        options = "".join(f"\n- {option}" for option in OPTIONS.values())
        return [*context, *self._tokenizer.tokenize(f"{row['question'].rstrip('?')}?\nOPTIONS:{options}"), "</s>"]


def words(text: str) -> set[str]:
    return set(re.findall(r"\w{3,}", text.lower()))


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    for line in re.finditer(r"\S[^\n]*", text):
        for sentence in get_sentence_boundaries("en", line.group()):
            start = line.start() + sentence["start_index"]
            yield start, start + len(sentence["text"].rstrip())
