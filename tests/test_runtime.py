import hashlib
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from polarqa import ModelError
from polarqa.runtime import build
from polarqa.runtime.checkpoints import JUDGE_BASE, RANKER_BASE, REWRITER_BASE, TOKENIZER, Checkpoint
from polarqa.runtime.cpu import CpuEngine
from polarqa.runtime.model import NETWORKS, SHIPPED, Model, write_settings
from polarqa.runtime.tokenizer import plain_text_tokenizer

WATCHED_QUESTION = """
import sys

def refuse_the_network(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        print("network used")
        raise OSError(event)

sys.addaudithook(refuse_the_network)
import polarqa
print(polarqa.Reader().ask("Are dogs allowed?", "Dogs are welcome.").statement[:4])
print(polarqa.Rewriter().rewrite("Are dogs allowed?", "Sadly not").polarity)
print([name for name in sys.modules if name.startswith(("torch", "openvino_telemetry", "polarqa.training"))])
"""


def python(*arguments, **environment):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, env=os.environ | environment)


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("POLARQA_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.mark.usefixtures("reader")
def test_answering_needs_no_network_no_pytorch_and_no_telemetry():
    assert python("-c", WATCHED_QUESTION).stdout == "Yes,\nno\n[]\n"


def test_help_does_not_load_the_engine():
    imported = python("-X", "importtime", "-m", "polarqa", "--help")
    assert "ask" in imported.stdout
    assert not any(library in imported.stderr for library in ("numpy", "openvino"))


def test_a_first_run_with_no_network_says_so_and_leaves_no_model(empty_cache, tmp_path):
    result = python("-m", "polarqa", "models", "--download", HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path / "hub"))
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert result.stderr.splitlines()[-1].startswith("polarqa: Cannot download")
    assert not any(Model.find("default").build_folder(network).exists() for network in NETWORKS)


@pytest.mark.usefixtures("empty_cache")
def test_two_first_runs_build_once_over_what_a_killed_one_left(monkeypatch):
    model, real_build, builds = Model.find("default"), build._build, []
    monkeypatch.setattr(build, "_build", lambda *arguments: builds.append(real_build(*arguments)))
    leftover = model.build_folder("ranker").with_suffix(".part")
    leftover.mkdir(parents=True)
    (leftover / "ranker.xml").write_text("<cut off")
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(lambda _: build.built(model, "ranker"), range(2))
    assert (len(builds), first) == (1, second)
    assert CpuEngine(first, "ranker").streams >= 1


def test_a_download_that_fails_its_checksum_is_removed(tmp_path, monkeypatch):
    (tmp_path / "file").write_bytes(b"who")
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_, **__: tmp_path / "file")
    with pytest.raises(ModelError, match="checksum"):
        Checkpoint("a/b", "0", {"file": hashlib.sha256(b"whole").hexdigest()}, 1).fetch("file")
    assert not (tmp_path / "file").exists()


def test_models_shows_what_is_cached(command, tmp_path, monkeypatch):
    assert "default: ready" in command("models", "--download").out
    monkeypatch.setenv("POLARQA_CACHE", str(tmp_path))
    assert "default: not cached" in command("models").out


@pytest.mark.parametrize(("settings", "cause"), [(json.dumps({"format": 2}), "model format 2"), ("{", "damaged")])
def test_a_model_folder_that_cannot_be_read(tmp_path, settings, cause):
    shutil.copytree(SHIPPED / "default", tmp_path, dirs_exist_ok=True)
    (tmp_path / "model.json").write_text(settings)
    with pytest.raises(ModelError, match=cause):
        Model.find(tmp_path)


def test_a_folder_takes_the_part_that_it_lacks_from_the_default_model(tmp_path):
    default = Model.find("default")
    for file in default.files("rewriter") + default.files("classifier"):
        shutil.copy(file, tmp_path)
    write_settings(tmp_path, "rewriter", default.settings["rewriter"])
    assert Model.find(tmp_path).folders == {"reader": SHIPPED / "default", "rewriter": tmp_path}
    (tmp_path / "decoder.onnx").unlink()
    with pytest.raises(ModelError, match=r"lacks decoder\.onnx"):
        Model.find(tmp_path)


@pytest.mark.parametrize(
    ("base", "controls"),
    [(JUDGE_BASE, {0, 1, 2, 128000}), (RANKER_BASE, {0, 101, 102, 103}), (REWRITER_BASE, {0, 1, 32099})],
)
def test_typed_control_tokens_are_ordinary_text(base, controls):
    tokens = plain_text_tokenizer(base.fetch(TOKENIZER)).encode("a [SEP] b[CLS] [PAD] [MASK] </s> <extra_id_0>").ids
    assert len(tokens) > 15
    assert not controls & set(tokens)
