"""The rewriting peer, which is the paper's plain T5: Flan-T5-base after one LoRA epoch, greedy, on CTranslate2 int8."""

import os
import tempfile
from pathlib import Path
from random import Random

import ctranslate2
import torch
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer, T5ForConditionalGeneration

from polarqa.evaluation.datasets import DataFolder, Row
from polarqa.evaluation.statements import Rewrite
from polarqa.runtime.checkpoints import REWRITER_BASE, WEIGHTS
from polarqa.runtime.model import cache_folder
from polarqa.runtime.weights import MergedWeights
from polarqa.training.export import save_trained_weights
from polarqa.training.rewriter.mixture import base_vocabulary
from polarqa.training.rewriter.recipe import adaptable
from polarqa.training.trainer import Round, Trainer


def prompt(row: Row) -> str:
    return f"question: {row['question']} answer: {row['answer']} context: {row['context']}"


def train(data: DataFolder, adapters: Path, device: str, rows: int | None = None) -> None:
    """polarqa's T5 with its flag tables at zero is stock T5, which the tests check."""
    torch.manual_seed(0)
    network = adaptable(device, has_flags=False)
    network.heads.requires_grad_(False)
    texts = [(prompt(row), row["statement"] or row["polarity"]) for row in data.rows("statements/train")]
    texts = Random(0).sample(texts, rows or len(texts))
    pairs = [[torch.tensor([*base_vocabulary().tokens(text), 1]) for text in pair] for pair in texts]

    def loss(batch: list[list[torch.Tensor]]) -> torch.Tensor:
        inputs, targets = (pad_sequence(list(side), batch_first=True).to(device) for side in zip(*batch, strict=True))
        memory = network.decoder.memory(network.encoder(network.embed(inputs), inputs == 0)[1])
        flags = torch.zeros(*targets.shape, inputs.shape[1], device=device)
        states, _ = network.decoder(network.embed(functional.pad(targets[:, :-1], (1, 0))), flags, memory, inputs == 0)
        return functional.cross_entropy(network.logits(states[targets > 0]), targets[targets > 0], reduction="sum")

    trainer = Trainer(network, loss, lambda pair: len(pair[0]), lambda _: 1e-3, adapters.with_suffix(".state"), 700)
    trainer.run([Round(lambda _: list(pairs), (1, 0))], seed=0)
    save_trained_weights(network, adapters)


class RewritingPeer:
    def __init__(self, data: DataFolder, rows: int | None = None) -> None:
        """`rows` cuts its training short, which leaves it good for timing alone."""
        self._tokenizer = AutoTokenizer.from_pretrained(REWRITER_BASE.repository)
        adapters, converted = (cache_folder() / f"peer-t5-{rows or 'all'}{end}" for end in (".safetensors", "-int8"))
        if not adapters.exists():
            train(data, adapters, "cuda" if torch.cuda.is_available() else "cpu", rows)
        if not (converted / "model.bin").exists():
            model = T5ForConditionalGeneration.from_pretrained(REWRITER_BASE.repository)
            weights = MergedWeights(REWRITER_BASE.fetch(WEIGHTS), adapters)
            for name, parameter in model.named_parameters():
                parameter.data.copy_(torch.from_numpy(weights[name]))
            with tempfile.TemporaryDirectory() as folder:
                model.save_pretrained(folder)
                self._tokenizer.save_pretrained(folder)
                ctranslate2.converters.TransformersConverter(folder).convert(
                    str(converted), quantization="int8", force=True
                )
        cores = os.cpu_count() or 1
        # Its best settings: a core for each part of a batch, and every core for a single row.
        self._for_batches = ctranslate2.Translator(str(converted), inter_threads=cores, intra_threads=1)
        self._for_one = ctranslate2.Translator(str(converted), intra_threads=cores)

    def __call__(self, rows: list[Row]) -> list[Rewrite]:
        prompts = [[*self._tokenizer.tokenize(prompt(row)), "</s>"] for row in rows]
        translator = self._for_batches if len(rows) > 1 else self._for_one
        results = translator.translate_batch(prompts, max_batch_size=8, beam_size=1, max_decoding_length=110)
        texts = [self._tokenizer.convert_tokens_to_string(result.hypotheses[0]) for result in results]
        sides = [text.partition(",")[0].lower() for text in texts]
        return [
            Rewrite(text if side in ("yes", "no") else "", side, True) for text, side in zip(texts, sides, strict=True)
        ]
