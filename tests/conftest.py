import io
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from polarqa import Reader, Rewriter
from polarqa.cli.main import main
from polarqa.training.rewriter.mixture import base_vocabulary

settings.register_profile("quick", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def reader():
    return Reader()


@pytest.fixture(scope="session")
def rewriter():
    return Rewriter()


@pytest.fixture(scope="session")
def vocabulary():
    return base_vocabulary()


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parent.parent / "examples"


@pytest.fixture(scope="session")
def filler():
    """Makes pages of distinct paragraphs that answer none of the tests' questions."""

    def pages(count):
        crops, places = ["barley", "clover", "flax", "oats", "rye"], ["north", "south", "east", "west"]
        return "\n\n".join(
            f"In survey {number}, the {places[number % 4]} field was sown with {crops[number % 5]} after a wet spring. "
            f"The soil there is a heavy clay over chalk, and drains slowly towards the river. Yields rose by "
            f"{number % 17} per cent once the ditches had been cleared and the hedges laid in the old manner."
            for number in range(count * 11)
        )

    return pages


@pytest.fixture
def command(monkeypatch, capsys, reader, rewriter):
    """Runs `polarqa` in this process, with the default model already loaded."""

    def reusing(loaded):
        def load(model, **options):
            is_default = model == "default" and set(options.values()) <= {"cpu", "clauses", 1}
            return loaded if is_default else type(loaded)(model, **options)

        return load

    monkeypatch.setattr("polarqa.reading.reader.Reader", reusing(reader))
    monkeypatch.setattr("polarqa.rewriting.rewriter.Rewriter", reusing(rewriter))

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["polarqa", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stopped.value.code, out=out, err=err)

    return run
