"""The errors that polarqa raises on purpose. Each message is one line that names the cause."""


class PolarqaError(Exception):
    """The base of all of them."""


class QuestionError(PolarqaError, ValueError):
    """The question is empty, too long, not English, or cannot take yes or no."""


class DocumentError(PolarqaError, ValueError):
    """A document or data file is missing, empty, too large, not text or not English."""


class ModelError(PolarqaError):
    """A model cannot be found, downloaded, verified or built."""
