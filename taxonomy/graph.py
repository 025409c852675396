"""Categories, and the acyclic graph that their parents make."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

import msgspec

from taxonomy.errors import UserError
from taxonomy.text import did_you_mean, name_key, one_line, quoted

ROOT = "root"  # stands for "no category" in `negative_of`, so no category may take it as its id
MAX_CATEGORIES = 100_000
MAX_NAME = 500
MAX_TEXT = 20_000
MAX_DEPTH = 32  # twice the depth of the Open Directory
# A record lists every path to its labels, and paths double with each level of a dense graph.
MAX_PATHS = 1_000
MAX_TOTAL_PATHS = 1_000_000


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
            if len(by_id) == MAX_CATEGORIES:
                raise GraphError(category.id, f"more than {MAX_CATEGORIES:,} categories")
            _check_fields(category)
            by_id[category.id] = category
        self.retired = dict(retired or {})
        self._categories = {id_: by_id[id_] for id_ in _parents_first(by_id)}
        _check_paths(self)
        _check_uris(self)
        self._forwards = _follow_forwards(self)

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
        return id_ if id_ in self else self._forwards.get(id_)

    def knows(self, id_: str) -> bool:
        """Whether `id_` is in use or ever was."""
        return id_ in self or id_ in self.retired

    def names(self, ids: Iterable[str]) -> str:
        """These categories, as a message names them."""
        return one_line(", ".join(self[id_].name if id_ in self else id_ for id_ in ids)) or "the root"

    def find(self, text: str) -> str:
        """The id of the category that a person means by an id, a merged id, a name or the end of a path of names."""
        text = text.strip()
        if found := self.current(text):
            return found
        matches = self._named.get(name_key(text)) or self._at_path(text)
        if len(matches) == 1:
            return matches[0]
        if matches:
            choices = ", ".join(f"{i} ({' > '.join(self[p].name for p in self.paths(i)[0])})" for i in matches[:5])
            raise UserError(f"{quoted(text)} fits {len(matches)} categories; give the id of one: {choices}")
        if text in self.retired:
            raise UserError(f"the category {quoted(text)} has been retired")
        known = [*self.ids, *(category.name for category in self)]
        raise UserError(f"there is no category {quoted(text)}{did_you_mean(text, known)}")

    def _at_path(self, text: str) -> list[str]:
        for separator in (">", "/"):  # one at a time, as a name may hold the other
            first, *rest = [name_key(step) for step in text.strip(separator).split(separator)]
            found = self._named.get(first, [])
            for step in rest:
                found = [id_ for id_ in self._named.get(step, ()) if any(p in found for p in self[id_].parents)]
            if found:
                return found
        return []

    def to_json(self) -> bytes:
        return msgspec.json.encode(_Stored(list(self), self.retired))

    @classmethod
    def from_json(cls, data: bytes) -> "Taxonomy":
        stored = msgspec.json.decode(data, type=_Stored)
        return cls(stored.categories, stored.retired)

    @cached_property
    def _named(self) -> dict[str, list[str]]:
        named: dict[str, list[str]] = {}
        for category in self:
            for key in {name_key(category.name), name_key(category.id)}:
                named.setdefault(key, []).append(category.id)
        return named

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
                hint = did_you_mean(parent, categories.keys() - {category.id})
                raise GraphError(category.id, f"{category.id!r} names an unknown parent, {quoted(parent)}{hint}")
    try:
        return list(TopologicalSorter({i: sorted(categories[i].parents) for i in sorted(categories)}).static_order())
    except CycleError as error:
        cycle = error.args[1]
        raise GraphError(cycle[0], f"the parents form a cycle: {_chain(cycle)}") from None


def _chain(ids: list[str]) -> str:
    return " > ".join(ids if len(ids) <= 12 else [*ids[:10], "...", ids[-1]])


def _check_fields(category: Category) -> None:
    if category.id == ROOT:
        fault = "is a reserved id"
    elif not (category.id.strip() and category.name.strip()):
        fault = "needs an id and a name"
    elif max(len(category.id), len(category.name)) > MAX_NAME:
        fault = f"has an id or a name of more than {MAX_NAME} characters"
    elif max(map(len, (category.description, category.uri, *category.keywords, *category.terms))) > MAX_TEXT:
        fault = f"has a description, uri, keyword or term of more than {MAX_TEXT:,} characters"
    elif len(set(category.parents)) < len(category.parents):
        fault = "names a parent twice"
    elif category.uri and not re.fullmatch(r'[A-Za-z][A-Za-z0-9+.-]*:[^\s<>"{}|\\^`]+', category.uri):
        fault = f"has a uri that is not one, {quoted(category.uri)}"
    elif category.threshold is not None and not 0 <= category.threshold <= 1:
        fault = f"has the threshold {category.threshold}, which is not from 0 to 1"
    elif not all(term and -1 <= weight <= 1 for term, weight in category.terms.items()):
        fault = "has a term that is empty or whose weight is not from -1 to 1"
    else:
        return
    raise GraphError(category.id, f"{quoted(category.id)} {fault}")


def _check_uris(taxonomy: Taxonomy) -> None:
    owners: dict[str, str] = {}
    for category in taxonomy:
        if category.uri and (owner := owners.setdefault(category.uri, category.id)) != category.id:
            raise GraphError(category.id, f"{category.id!r} has the same uri as {owner!r}")


def _check_paths(taxonomy: Taxonomy) -> None:
    depth: dict[str, int] = {}
    paths: dict[str, int] = {}
    total = 0
    for category in taxonomy:
        id_ = category.id
        depth[id_] = 1 + max((depth[parent] for parent in category.parents), default=0)
        paths[id_] = sum(paths[parent] for parent in category.parents) or 1
        total += paths[id_]
        if depth[id_] > MAX_DEPTH:
            raise GraphError(id_, f"{id_!r} is more than {MAX_DEPTH} levels deep")
        if paths[id_] > MAX_PATHS:
            raise GraphError(
                id_, f"more than {MAX_PATHS:,} paths lead to {id_!r}; give it or its ancestors fewer parents"
            )
        if total > MAX_TOTAL_PATHS:
            raise GraphError(id_, f"the categories have more than {MAX_TOTAL_PATHS:,} paths between them")


def _follow_forwards(taxonomy: Taxonomy) -> dict[str, str | None]:
    """The category in use, if any, at which each retired id's chain of merges ends."""
    for id_, forward in taxonomy.retired.items():
        if id_ in taxonomy:
            raise GraphError(id_, f"the id {id_!r} was retired, and ids are never reused")
        if forward is not None and not taxonomy.knows(forward):
            raise GraphError(id_, f"{id_!r} was merged into an unknown category, {quoted(forward)}")
    ends: dict[str, str | None] = {}
    try:
        for id_ in TopologicalSorter({i: [to] if to else [] for i, to in taxonomy.retired.items()}).static_order():
            ends[id_] = id_ if id_ in taxonomy else ends.get(taxonomy.retired[id_] or "")
    except CycleError as error:
        raise GraphError(error.args[1][0], f"the merges form a loop: {_chain(error.args[1])}") from None
    return ends
