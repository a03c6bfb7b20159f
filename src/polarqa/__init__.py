"""Yes/no answers from documents, with the sentences that decide them."""

from importlib import import_module
from typing import TYPE_CHECKING

from polarqa.errors import DocumentError, ModelError, PolarqaError, QuestionError

if TYPE_CHECKING:
    from polarqa.documents.document import Document
    from polarqa.reading.reader import Reader
    from polarqa.results import Answer, DocumentAnswer, Evidence

__version__ = "0.1.0"
__all__ = [
    "Answer",
    "Document",
    "DocumentAnswer",
    "DocumentError",
    "Evidence",
    "ModelError",
    "PolarqaError",
    "QuestionError",
    "Reader",
]

# Loaded on first use, so that `polarqa --help` does not wait for the engine.
_MODULES = {
    "Answer": "results",
    "Document": "documents.document",
    "DocumentAnswer": "results",
    "Evidence": "results",
    "Reader": "reading.reader",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'polarqa' has no attribute '{name}'")
    return getattr(import_module(f"polarqa.{_MODULES[name]}"), name)
