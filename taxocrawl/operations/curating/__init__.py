"""Curating. Every change is a value, and all take one path: planned, then previewed or applied, logged, and undone."""

from catalog.changes import LoggedChange
from catalog.versions import Conflict
from taxocrawl.operations.curating.applying import apply, history, latest, preview, undo
from taxocrawl.operations.curating.changes import (
    Answer,
    Approve,
    Change,
    Fold,
    Forbid,
    ImportTaxonomy,
    Pin,
    Reject,
    Reopen,
    SetExamples,
    Undo,
    Unpin,
)
from taxocrawl.operations.curating.pages import decisions_of
from taxocrawl.operations.curating.previews import PageChange, Preview

__all__ = [
    "Answer",
    "Approve",
    "Change",
    "Conflict",
    "Fold",
    "Forbid",
    "ImportTaxonomy",
    "LoggedChange",
    "PageChange",
    "Pin",
    "Preview",
    "Reject",
    "Reopen",
    "SetExamples",
    "Undo",
    "Unpin",
    "apply",
    "decisions_of",
    "history",
    "latest",
    "preview",
    "undo",
]
