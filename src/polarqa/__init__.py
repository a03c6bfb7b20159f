"""Yes/no answers that can be checked and quoted: from documents, and from people's replies."""

from importlib import import_module
from typing import TYPE_CHECKING

from polarqa.errors import DocumentError, ModelError, PolarqaError, QuestionError, ReplyError

if TYPE_CHECKING:
    from polarqa.documents.document import Document
    from polarqa.jobs.asking import AskJob
    from polarqa.jobs.checklist.job import ChecklistJob
    from polarqa.jobs.rewriting import RewriteJob
    from polarqa.reading.reader import Reader
    from polarqa.results import Answer, ConstraintOutcome, DocumentAnswer, Evidence, Statement
    from polarqa.rewriting.rewriter import Rewriter

__version__ = "0.1.0"
__all__ = [
    "Answer",
    "AskJob",
    "ChecklistJob",
    "ConstraintOutcome",
    "Document",
    "DocumentAnswer",
    "DocumentError",
    "Evidence",
    "ModelError",
    "PolarqaError",
    "QuestionError",
    "Reader",
    "ReplyError",
    "RewriteJob",
    "Rewriter",
    "Statement",
]

# Loaded on first use, so that `polarqa --help` does not wait for the engine.
_MODULES = {
    "Answer": "results",
    "AskJob": "jobs.asking",
    "ChecklistJob": "jobs.checklist.job",
    "ConstraintOutcome": "results",
    "Document": "documents.document",
    "DocumentAnswer": "results",
    "Evidence": "results",
    "Reader": "reading.reader",
    "RewriteJob": "jobs.rewriting",
    "Rewriter": "rewriting.rewriter",
    "Statement": "results",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'polarqa' has no attribute '{name}'")
    return getattr(import_module(f"polarqa.{_MODULES[name]}"), name)
