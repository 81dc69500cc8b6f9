"""Answers questions from your own documents, shows how, and learns from your corrections."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from askwell.answers.model import Answer, Answers, Evidence, Verdict
    from askwell.documents.model import Document
    from askwell.errors import AskwellError, ModelUnavailable, ProjectDamaged
    from askwell.project import Project
    from askwell.questions.analysis import Analysis, Correction, Turn
    from askwell.search.model import Feedback, Hit
    from askwell.search.results.results import Results
    from askwell.spans import Span

__all__ = [
    "Analysis",
    "Answer",
    "Answers",
    "AskwellError",
    "Correction",
    "Document",
    "Evidence",
    "Feedback",
    "Hit",
    "ModelUnavailable",
    "Project",
    "ProjectDamaged",
    "Results",
    "Span",
    "Turn",
    "Verdict",
]
_HOMES = (
    "errors",
    "spans",
    "documents.model",
    "questions.analysis",
    "answers.model",
    "search.model",
    "project",
    "search.results.results",
)

# ONNX Runtime reports to its maker from the moment it is imported, and its own call to stop that comes too late.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def __getattr__(name: str) -> Any:
    # Imported on demand, so that a worker process can limit its threads before NumPy loads.
    if name not in __all__:
        raise AttributeError(f"module 'askwell' has no attribute {name!r}")
    homes = (import_module(f"askwell.{home}") for home in _HOMES)
    return next(getattr(home, name) for home in homes if hasattr(home, name))
