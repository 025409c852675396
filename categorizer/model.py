"""The contract that every method keeps: learn a model, score documents with it, and save it without pickles."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from categorizer.document import Document
from taxonomy.graph import Taxonomy

if TYPE_CHECKING:
    from categorizer.encoder import Encoder
    from categorizer.quality import Quality

Scores = NDArray[np.float32]


@dataclass(frozen=True)
class Example:
    document: Document
    categories: frozenset[str]  # empty means "none of these"
    group: str = ""  # examples of one group share a fold


@dataclass(frozen=True)
class Corpus:
    """All there is to learn from besides the taxonomy. Any part may be empty."""

    examples: Sequence[Example] = ()
    pages: Sequence[Document] = ()  # a bounded sample of the stored pages that are not examples
    encoder: "Encoder | None" = None
    report: Callable[[str], None] = field(default=lambda message: None)

    def examples_in(self, taxonomy: Taxonomy) -> list[Example]:
        """The examples with their ids as they stand today, less those whose categories are all gone."""
        current = [
            (example, frozenset(filter(None, map(taxonomy.current, example.categories)))) for example in self.examples
        ]
        return [
            Example(example.document, ids, example.group) for example, ids in current if ids or not example.categories
        ]


@dataclass(frozen=True)
class Reason:
    """One term's or rule's part in a score."""

    term: str  # as a person would write it, not a stem or a hash
    field: str
    weight: float


class Model(ABC):
    """What one method has learned. `fit` makes one; it is not changed afterwards."""

    method: ClassVar[str]
    Options: ClassVar[type[Any]]  # a msgspec.Struct whose fields all have defaults
    leaf_cancels_internal: ClassVar[bool] = False

    categories: list[str]  # the ids of the columns of `score`
    thresholds: Scores  # (categories,): a score at or above its threshold is a match
    quality: "Quality | None" = None  # on held-out examples, when it was trained; the model file keeps it

    @classmethod
    @abstractmethod
    def fit(cls, taxonomy: Taxonomy, corpus: Corpus, options: Any = None) -> Self:
        """Learn a column for every category. The same input gives the same model."""

    @abstractmethod
    def score(self, documents: Sequence[Document]) -> Scores:
        """(documents, categories), from 0 to 1. A row does not depend on the rest of its batch."""

    @abstractmethod
    def explain(self, document: Document, category: str) -> list[Reason]:
        """What earned the document its score, weightiest first."""

    @abstractmethod
    def template(self, category: str, limit: int = 50) -> list[Reason]:
        """What the model looks for in a category, weightiest first."""

    @abstractmethod
    def state(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        """JSON values and numeric arrays from which `from_state` makes an equal model."""

    @classmethod
    @abstractmethod
    def from_state(cls, values: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> Self: ...

    def assess(self, documents: Sequence[Document]) -> tuple[Scores, Scores | None]:
        """`score`, and if the method knows it, how likely a page is to be filed in each category and not below it."""
        return self.score(documents), None

    def relevance(self, documents: Sequence[Document], category: str) -> Scores:
        """(documents,), from 0 to 1: one category's score, or something that ranks scraps of text better."""
        return self.score(documents)[:, self.categories.index(category)]

    def uncertainty(self, scores: Scores, thresholds: Scores) -> Scores:
        """(documents,), from 0 to 1: how much a label would teach. By default, how near a score is to its threshold."""
        thresholds = np.clip(thresholds, 1e-6, 1 - 1e-6)
        return np.minimum(scores / thresholds, (1 - scores) / (1 - thresholds)).max(axis=1, initial=0)

    def revise(self, old: Taxonomy, new: Taxonomy, corpus: Callable[[], Corpus], relearn: Collection[str] = ()) -> Self:
        """A model for an edited taxonomy. Methods that can, learn only the categories that changed.

        `corpus` reads the store, so it is called only if something must be learned.
        `relearn` names the categories that have gained or lost examples.
        """
        return self.fit(new, corpus(), getattr(self, "options", None))
