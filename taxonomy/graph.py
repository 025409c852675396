"""Categories, and the acyclic graph that their parents make."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

import msgspec

from taxonomy.errors import UserError

ROOT = "root"  # stands for "no category" in `negative_of`, so no category may take it as its id


class Category(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    parents: tuple[str, ...] = ()
    description: str = ""
    keywords: tuple[str, ...] = ()
    uri: str = ""
    # A curator's corrections to the template. They are kept here, apart from the model, and outlast training.
    threshold: float | None = None
    terms: dict[str, float] = {}  # word -> weight from -1 to 1, where 1 matches the strongest term and 0 removes it


class GraphError(UserError):
    """The categories do not form a taxonomy. `category` is the id at fault."""

    def __init__(self, category: str, message: str) -> None:
        super().__init__(message)
        self.category = category


class Taxonomy:
    """An immutable, validated graph. Iteration gives the categories with parents before their children.

    `retired` maps each id that is no longer in use to the id that it was merged into, or to None.
    """

    def __init__(self, categories: Iterable[Category] = (), retired: Mapping[str, str | None] | None = None) -> None:
        by_id: dict[str, Category] = {}
        for category in categories:
            if category.id in by_id:
                raise GraphError(category.id, f"the id {category.id!r} is used twice")
            if category.id == ROOT:
                raise GraphError(ROOT, f"the id {ROOT!r} is reserved")
            by_id[category.id] = category
        self.retired = dict(retired or {})
        self._categories = {id_: by_id[id_] for id_ in _parents_first(by_id)}

    def __iter__(self) -> Iterator[Category]:
        return iter(self._categories.values())

    def __len__(self) -> int:
        return len(self._categories)

    def __contains__(self, id_: object) -> bool:
        return id_ in self._categories

    def __getitem__(self, id_: str) -> Category:
        return self._categories[id_]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Taxonomy) and (self._categories, self.retired) == (other._categories, other.retired)

    @property
    def ids(self) -> list[str]:
        return list(self._categories)

    def children(self, id_: str) -> list[str]:
        """The categories directly under `id_`, which may be ROOT."""
        return self._children[id_]

    def is_leaf(self, id_: str) -> bool:
        return not self._children[id_]

    def ancestors(self, id_: str) -> frozenset[str]:
        return self._ancestors[id_]

    def descendants(self, id_: str) -> set[str]:
        found: set[str] = set()
        level = {id_}
        while level := {child for parent in level for child in self._children[parent]} - found:
            found |= level
        return found

    def most_specific(self, ids: Iterable[str]) -> list[str]:
        """`ids` in their order, less those that are ancestors of another."""
        ids = list(ids)
        covered = frozenset().union(*map(self.ancestors, ids))
        return [id_ for id_ in ids if id_ not in covered]

    def paths(self, id_: str) -> list[tuple[str, ...]]:
        """Every chain of ids from a top category down to `id_`."""
        above = [path for parent in self[id_].parents for path in self.paths(parent)]
        return [(*path, id_) for path in above or [()]]

    def current(self, id_: str) -> str | None:
        """The category that `id_` stands for today, following merges. None if it is unknown or was retired."""
        followed: str | None = id_
        while followed is not None and followed not in self:
            followed = self.retired.get(followed)
        return followed

    def to_json(self) -> bytes:
        return msgspec.json.encode(_Stored(list(self), self.retired))

    @classmethod
    def from_json(cls, data: bytes) -> "Taxonomy":
        stored = msgspec.json.decode(data, type=_Stored)
        return cls(stored.categories, stored.retired)

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        children: dict[str, list[str]] = {id_: [] for id_ in (ROOT, *self._categories)}
        for category in self:
            for parent in category.parents or (ROOT,):
                children[parent].append(category.id)
        return children

    @cached_property
    def _ancestors(self) -> dict[str, frozenset[str]]:
        ancestors: dict[str, frozenset[str]] = {}
        for category in self:
            ancestors[category.id] = frozenset(category.parents).union(*(ancestors[p] for p in category.parents))
        return ancestors


class _Stored(msgspec.Struct):
    categories: list[Category]
    retired: dict[str, str | None]


def _parents_first(categories: Mapping[str, Category]) -> list[str]:
    """An order that depends on the graph alone, not on the order of a file."""
    for category in categories.values():
        for parent in category.parents:
            if parent not in categories:
                raise GraphError(category.id, f"{category.id!r} names an unknown parent, {parent!r}")
    try:
        return list(TopologicalSorter({i: sorted(categories[i].parents) for i in sorted(categories)}).static_order())
    except CycleError as error:
        cycle = error.args[1]
        raise GraphError(cycle[0], f"the parents form a cycle: {' > '.join(cycle)}") from None
