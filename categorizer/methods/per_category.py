"""What the papers' methods share: each learns one part for each category, so an edit relearns little or nothing."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Generic, Self, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from categorizer.model import Corpus, Example, Model
from categorizer.phrases import LONGEST
from taxonomy.errors import UserError
from taxonomy.graph import Category, Taxonomy

Fraction = Annotated[float, msgspec.Meta(ge=0, le=1)]
PositiveFraction = Annotated[float, msgspec.Meta(gt=0, le=1)]
Count = Annotated[int, msgspec.Meta(ge=1, le=100_000)]
PhraseLength = Annotated[int, msgspec.Meta(ge=1, le=LONGEST)]

Part = TypeVar("Part")


class PerCategoryModel(Model, Generic[Part]):
    """`parts` is what was learned. `_compile` lays a curator's `Category.terms` over it, and leaves it as it is."""

    PartType: ClassVar[Any]
    CommonType: ClassVar[Any] = None  # what the parts have in common, if anything

    def __init__(self, taxonomy: Taxonomy, options: Any, common: Any, parts: Mapping[str, Part]) -> None:
        self.taxonomy, self.options, self.common = taxonomy, options, common
        self.categories = taxonomy.ids
        self.parts = {id_: parts[id_] for id_ in self.categories}
        self.thresholds = np.full(len(self.categories), options.threshold, np.float32)
        self._compile()

    @classmethod
    @abstractmethod
    def _prepare(cls, taxonomy: Taxonomy, corpus: Corpus, options: Any) -> Any:
        """Refuse a corpus that lacks what the method needs, and return a `CommonType`."""

    @classmethod
    @abstractmethod
    def _learn(cls, ids: list[str], taxonomy: Taxonomy, corpus: Corpus, options: Any, common: Any) -> list[Part]:
        """A part for each of `ids`, even one that has no examples."""

    @abstractmethod
    def _compile(self) -> None:
        """Build what `score` needs from the parts and the curator's terms."""

    @classmethod
    def fit(cls, taxonomy: Taxonomy, corpus: Corpus, options: Any = None) -> Self:
        options, corpus = options or cls.Options(), _in_order(corpus, taxonomy)
        common = cls._prepare(taxonomy, corpus, options)
        parts = cls._learn(taxonomy.ids, taxonomy, corpus, options, common)
        return cls(taxonomy, options, common, dict(zip(taxonomy.ids, parts, strict=True)))

    def revise(self, old: Taxonomy, new: Taxonomy, corpus: Callable[[], Corpus], relearn: Collection[str] = ()) -> Self:
        """Learn the categories that are new, or have new keywords or other examples, as after a merge."""
        changed = {*relearn, *(new.current(id_) for id_ in self.parts if id_ not in new)}
        stale = [
            category.id
            for category in new
            if category.id not in self.parts
            or category.id in changed
            or category.keywords != self.taxonomy[category.id].keywords
        ]
        parts = self._learn(stale, new, _in_order(corpus(), new), self.options, self.common) if stale else []
        revised = type(self)(new, self.options, self.common, self.parts | dict(zip(stale, parts, strict=True)))
        revised.quality = self.quality
        return revised

    def state(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        values = {"taxonomy": list(self.taxonomy), "options": self.options, "common": self.common, "parts": self.parts}
        return msgspec.to_builtins(values), {}

    @classmethod
    def from_state(cls, values: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(
            Taxonomy(msgspec.convert(values["taxonomy"], list[Category])),
            msgspec.convert(values["options"], cls.Options),
            msgspec.convert(values["common"], cls.CommonType),
            {id_: msgspec.convert(part, cls.PartType) for id_, part in values["parts"].items()},
        )

    @classmethod
    def _require_examples(cls, corpus: Corpus) -> None:
        labels = {example.categories for example in corpus.examples}
        if len(labels) < 2:
            raise UserError(
                f"{cls.method} needs examples of at least two categories, or of one category and of none; "
                "add them with `taxocrawl examples add`"
            )


def _in_order(corpus: Corpus, taxonomy: Taxonomy) -> Corpus:
    """The corpus in an order of its own, without hubs, and with its labels followed through merges."""
    examples = sorted(corpus.examples_in(taxonomy), key=lambda example: example.document.url)
    pages = sorted((page for page in corpus.pages if not page.hub), key=lambda page: page.url)
    return replace(corpus, examples=examples, pages=pages)


def membership(examples: Sequence[Example], ids: Sequence[str], taxonomy: Taxonomy) -> NDArray[np.bool_]:
    """(examples, ids): whether the example is in the category or in one below it."""
    columns = {id_: column for column, id_ in enumerate(ids)}
    member = np.zeros((len(examples), len(ids)), bool)
    for row, example in enumerate(examples):
        above = example.categories.union(*map(taxonomy.ancestors, example.categories))
        member[row, [columns[id_] for id_ in above if id_ in columns]] = True
    return member
