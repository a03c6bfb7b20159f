"""The errors that polarqa raises on purpose. Each message is one line that names the cause."""

from collections.abc import Iterator
from contextlib import contextmanager


class PolarqaError(Exception):
    """The base of all of them."""


class QuestionError(PolarqaError, ValueError):
    """The question is empty, too long, not English, or cannot take yes or no."""


class DocumentError(PolarqaError, ValueError):
    """A document or data file is missing, empty, too large, not text or not English."""


class ReplyError(PolarqaError, ValueError):
    """An answer, or what goes with it, is empty, too long or not English."""


class ModelError(PolarqaError):
    """A model cannot be found, downloaded, verified or built."""


@contextmanager
def missing_extra(extra: str, feature: str) -> Iterator[None]:
    """Around imports: a failed one becomes the command that installs the extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModelError(
            f'{feature} needs {error.name}. In the project\'s folder, run: pip install ".[{extra}]"'
        ) from error
