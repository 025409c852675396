"""A web crawler that sorts pages into a category hierarchy as it crawls, and grows that hierarchy.

The names here, `taxocrawl.edits` and `taxocrawl.addon.Addon` are the Python API. Each is imported on first use, so
that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from catalog.feed import Change as Change
    from catalog.record import Record as Record
    from catalog.versions import Conflict as Conflict
    from categorizer.document import Document as Document
    from categorizer.estimator import Categorizer as Categorizer
    from categorizer.label import Label as Label
    from taxocrawl.api import Workspace as Workspace
    from taxocrawl.api import open_workspace as open_workspace
    from taxocrawl.classifier import Classifier as Classifier
    from taxocrawl.classifier import load_classifier as load_classifier
    from taxocrawl.operations.classifying import Classification as Classification
    from taxonomy.errors import UserError as UserError

_MODULES = {
    "Categorizer": "categorizer.estimator",
    "Change": "catalog.feed",
    "Classification": "taxocrawl.operations.classifying",
    "Classifier": "taxocrawl.classifier",
    "Conflict": "catalog.versions",
    "Document": "categorizer.document",
    "Label": "categorizer.label",
    "Record": "catalog.record",
    "UserError": "taxonomy.errors",
    "Workspace": "taxocrawl.api",
    "load_classifier": "taxocrawl.classifier",
    "open_workspace": "taxocrawl.api",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
