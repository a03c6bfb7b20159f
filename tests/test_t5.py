"""The flagged T5 against stock T5, the paper's equations, and plain decoding."""

from collections import Counter

import numpy as np
import pytest
import torch
from transformers import T5ForConditionalGeneration

from polarqa.networks.graphs import architecture, load_weights
from polarqa.networks.rewriting import RewriterNetwork
from polarqa.networks.t5 import FlaggedCrossAttention, T5Shape
from polarqa.rewriting.analysis import analyse
from polarqa.rewriting.constraints import Constraint
from polarqa.rewriting.decoding import Decoder, Prompt
from polarqa.rewriting.flags import MentionFlags
from polarqa.rewriting.request import Request
from polarqa.rewriting.vocabulary import END, START
from polarqa.runtime.build import merged_weights
from polarqa.runtime.checkpoints import REWRITER_BASE, WEIGHTS
from polarqa.runtime.model import Model
from polarqa.runtime.pytorch import TorchEngine
from polarqa.runtime.weights import MergedWeights

REQUESTS = [
    Request("Is it loud?", "Yes, quite"),
    Request("Can I use it in the UK?", "Yes, but only with a converter", "Norvik K2 Electric Kettle 1.7L, Silver"),
    Request("Does it fold?", "It folds flat. The seat is padded too, and I keep mine in the car.", "Tavo Camp Chair"),
]


@pytest.fixture(scope="module")
def trained():
    model = Model.find("default")
    network = architecture("rewriter").eval()
    load_weights(network, merged_weights(model, "rewriter"))
    return network


@pytest.fixture(scope="module")
def prompts(rewriter):
    writer = rewriter.writer
    analyses = writer.analyse(list(map(writer.source, REQUESTS)))
    return [writer.task(analysis, "yes", "clauses").prompt for analysis in analyses]


@torch.no_grad()
def logits_of(network, states, tokens, flags):
    """One pass over the whole statement so far, with no cache, batch or padding."""
    memory, is_padding = network.decoder.memory(states), torch.zeros(states.shape[:2])
    return network.logits(network.decoder(network.embed(tokens), flags, memory, is_padding)[0])


def plain_search(network, prompt, width):
    """Beam search with nothing kept between steps."""
    live, ended = [(0.0, tuple(prompt.opening))], []
    while live:
        options = []
        for score, tokens in live:
            flags = torch.tensor(np.array([[step.flags for step in prompt.flags.follow(tokens)]]))
            logits = logits_of(network, torch.tensor(prompt.states)[None], torch.tensor([[START, *tokens]]), flags)
            best = logits[0, -1].log_softmax(-1).topk(width)
            options += [
                (score + gain, (*tokens, token)) for gain, token in zip(*(part.tolist() for part in best), strict=True)
            ]
        chosen = sorted(options, reverse=True)[: width - len(ended)]
        ended += [tokens[:-1] for _, tokens in chosen if tokens[-1] == END]
        live = [option for option in chosen if option[1][-1] != END]
    return Counter(ended)


@torch.no_grad()
def test_zeroed_flag_tables_equal_stock_flan_t5_whatever_the_flags():
    network = RewriterNetwork().eval()
    load_weights(network, MergedWeights(REWRITER_BASE.fetch(WEIGHTS)))
    stock = T5ForConditionalGeneration.from_pretrained(REWRITER_BASE.repository, revision=REWRITER_BASE.revision).eval()
    torch.manual_seed(0)
    inputs, outputs, flags = (
        torch.randint(3, 9000, (1, 150)),
        torch.randint(3, 9000, (1, 40)),
        torch.randint(3, (1, 40, 150)),
    )
    ours = logits_of(network, network.encoder(network.embed(inputs))[1], outputs, flags)
    torch.testing.assert_close(ours, stock(inputs, decoder_input_ids=outputs).logits, atol=2e-3, rtol=0)


@torch.no_grad()
def test_cross_attention_equals_adding_each_flags_row_to_every_key_and_value():
    torch.manual_seed(0)
    attention = FlaggedCrossAttention(T5Shape(width=8, heads=2)).eval()
    attention.flag_keys.normal_(), attention.flag_values.normal_()
    states, flags = torch.randn(2, 3, 8), torch.randint(3, (2, 3, 5))
    memory, queries = attention.project(torch.randn(2, 5, 8)), attention.by_head(attention.q(attention.norm(states)))
    keys = memory.keys[:, :, None] + attention.flag_keys[flags][:, None]
    values = memory.values[:, :, None] + attention.flag_values[flags][:, None]
    weights = torch.einsum("bhtd,bhtld->bhtl", queries, keys).softmax(-1)
    expected = attention.added_to(states, torch.einsum("bhtl,bhtld->bhtd", weights, values))
    torch.testing.assert_close(attention(states, memory, torch.eye(3)[flags], torch.zeros(1)), expected)


@pytest.mark.parametrize("width", [1, 3])
def test_cached_and_batched_decoding_equals_the_plain_kind(trained, prompts, width):
    decoded = Decoder(TorchEngine(trained, "memory"), TorchEngine(trained, "decoder")).decode(prompts, width)
    for prompt, hypotheses in zip(prompts, decoded, strict=True):
        assert Counter(hypothesis.tokens for hypothesis in hypotheses) == plain_search(trained, prompt, width)


def test_the_exported_encoder_equals_pytorch(trained, rewriter):
    source = rewriter.writer.source(REQUESTS[1])
    exported, expected = analyse(rewriter.writer.encoder, source), analyse(TorchEngine(trained, "encoder"), source)
    # The tolerances allow for an engine in bfloat16.
    assert np.linalg.norm(exported.states - expected.states) < 0.05 * np.linalg.norm(expected.states)
    assert exported.kept == pytest.approx(expected.kept, abs=0.08)
    assert exported.polarity == pytest.approx(expected.polarity, abs=0.4)
    assert exported.trees[0] == expected.trees[0]


def test_the_exported_decoder_equals_pytorch(trained, rewriter, prompts):
    expected = Decoder(TorchEngine(trained, "memory"), TorchEngine(trained, "decoder")).decode(prompts)
    for (ours,), (theirs,) in zip(rewriter.writer.decoder.decode(prompts), expected, strict=True):
        assert ours.tokens == theirs.tokens
        assert ours.score == pytest.approx(theirs.score, abs=0.15)  # Its weights are rounded to 8 bits.


def test_a_flag_changes_what_the_trained_model_writes(rewriter):
    writer = rewriter.writer
    source = writer.source(Request("Does it fold?", "Yes. It arrived on Tuesday. Great value.", "Tavo Camp Chair"))
    (analysis,), aside = writer.analyse([source]), source.words.index("arrived")

    def written(*constraints):
        flags = MentionFlags(source, constraints, writer.vocabulary, writer.thresholds)
        return writer.decoder.decode([Prompt(analysis.states, flags, writer.vocabulary.tokens("Yes,"))])[0][
            0
        ].progress.text

    assert "Tuesday" not in written()
    assert "Tuesday" in written(Constraint("clause", range(aside - 1, aside + 3)))
