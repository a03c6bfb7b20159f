from dataclasses import replace
from functools import partial
from random import Random

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModel

from polarqa.documents.windows import split_windows
from polarqa.judging.inputs import Passage, encode
from polarqa.judging.judge import Judge, Judgement, softmax
from polarqa.labels import VERDICTS
from polarqa.networks.encoder import EncoderShape
from polarqa.networks.graphs import load_weights
from polarqa.networks.reading import RANKER_SHAPE, JudgeNetwork, RankerNetwork
from polarqa.reading.selection import Candidate
from polarqa.runtime.checkpoints import JUDGE_BASE, RANKER_BASE, TOKENIZER
from polarqa.runtime.model import Model, write_settings
from polarqa.runtime.tokenizer import plain_text_tokenizer
from polarqa.training.export import save_graph
from polarqa.training.reader import augment, pretrained
from polarqa.training.reader.calibration import Case, fit
from polarqa.training.reader.examples import Example, Mark, distribution
from polarqa.training.reader.loss import judge_loss
from polarqa.training.trainer import Round, Trainer

PASSAGE = Passage("Are dogs allowed?", "Rules", ["Doors shut at ten.", "Dogs are welcome.", "Tea is free.", "Be kind."])
EXAMPLE = Example(PASSAGE, distribution(yes=1), marks=(Mark(1, 0, 0),))


@pytest.fixture(scope="module")
def tokenizer():
    return plain_text_tokenizer(JUDGE_BASE.fetch(TOKENIZER))


@pytest.mark.parametrize(
    ("base", "load", "length"),
    [(JUDGE_BASE, pretrained.pretrained_judge, 300), (RANKER_BASE, pretrained.pretrained_ranker, 40)],
)
def test_the_encoder_equals_the_reference_implementation(base, load, length):
    tokens = torch.randint(1000, 20000, (1, length), generator=torch.manual_seed(0))
    reference = AutoModel.from_pretrained(base.repository, revision=base.revision, dtype=torch.float32).eval()
    with torch.inference_mode():
        ours = load().eval().encoder(tokens, torch.zeros_like(tokens))[1]
        torch.testing.assert_close(ours, reference(tokens).last_hidden_state, atol=2e-3, rtol=0)


def test_the_engine_equals_pytorch_with_the_shipped_adapters(tokenizer):
    model, network = Model.find("default"), pretrained.pretrained_judge().eval()
    shipped = load_file(model.weights("judge"))
    ranks = {int(name.split(".")[3]): len(tensor) for name, tensor in shipped.items() if name.endswith(".down")}
    pretrained.prepare_for_training(network, max(ranks.values()), frozen_layers=min(ranks), dtype=torch.float32)
    load_weights(network, shipped)
    encoded = encode(tokenizer, PASSAGE)
    with torch.inference_mode():
        expected = network(torch.tensor([encoded.tokens]), torch.from_numpy(encoded.pooling())[None])
    (judgement,) = Judge(model).judge([PASSAGE])
    for head in ("verdict", "polarity", "rank"):  # The tolerance allows for an engine in bfloat16.
        assert softmax(getattr(judgement, head)) == pytest.approx(softmax(getattr(expected, head)[0].numpy()), abs=0.03)


def test_an_exported_graph_holds_no_weights_and_no_paths(tmp_path):
    save_graph(RankerNetwork(replace(RANKER_SHAPE, layers=2)), "ranker", tmp_path / "graph.onnx")
    graph = (tmp_path / "graph.onnx").read_bytes()
    assert len(graph) < 50_000
    assert b"bert.encoder.layer.1.attention.self.query.weight" in graph
    assert b".py" not in graph


def test_training_learns_and_resumes_to_the_same_weights(tmp_path, tokenizer):
    pairs = [(EXAMPLE, encode(tokenizer, PASSAGE))]

    def train(checkpoint, stop_after=None):
        torch.manual_seed(0)
        network = JudgeNetwork(EncoderShape(128100, 16, 2, 2, 1e-7, relative_positions=True))
        pretrained.prepare_for_training(network, rank=2, frozen_layers=0, dtype=torch.float32)
        calls = iter(range(stop_after or 10**6))

        def loss(batch):
            next(calls)
            return judge_loss(network, batch)

        trainer = Trainer(
            network, loss, size=lambda _: 700, learning_rate=lambda _: 0.01, checkpoint=checkpoint, step_tokens=2100
        )
        trainer.run([Round(lambda _: pairs * 90, (1, 1)), Round(lambda _: pairs * 30, (1, 0))], seed=0)
        return network

    whole = train(tmp_path / "whole")
    with pytest.raises(StopIteration):
        train(tmp_path / "cut", stop_after=80)
    resumed = train(tmp_path / "cut", stop_after=45)
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict())
    assert judge_loss(whole, pairs) < 0.1


@pytest.mark.parametrize("seed", range(30))
def test_augmenting_keeps_the_evidence_on_its_sentence(seed):
    changed = augment.as_window(EXAMPLE, [Example(Passage("?", "Other", ["Rain fell.", "It dried."]))], Random(seed))
    assert [changed.passage.sentences[mark.sentence] for mark in changed.marks] == ["Dogs are welcome."]


def test_calibration_tempers_an_overconfident_judge():
    candidate = Candidate(split_windows("One.")[0], 0)
    judged = partial(Judgement, polarity=None, category=None, stance=None, rank=None, strength=None)
    cases = [
        Case({"verdict": VERDICTS[(said + miss) % 4]}, [(candidate, judged(verdict=4 * np.eye(4)[said]))], None)
        for said in range(4)
        for miss in (*[0] * 12, 1, 2, 3)
    ]
    assert fit(cases).probabilities(cases[0].judged[0][1])[0] == pytest.approx(0.8, abs=0.02)


@pytest.mark.parametrize("part", ["reader", "rewriter"])
def test_train_refuses_to_replace_a_finished_model(command, tmp_path, part):
    write_settings(tmp_path, part, {})
    assert f"already holds a finished {part}" in command("train", part, tmp_path, "-o", tmp_path).err
