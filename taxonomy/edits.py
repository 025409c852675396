"""A curator's changes to a taxonomy, as values that can be previewed, logged and applied.

`apply` gives a new taxonomy or raises UserError. `describe` takes the taxonomy as it was before the edit.
"""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec.structs import replace

from taxonomy.errors import UserError
from taxonomy.graph import ROOT, Category, Taxonomy
from taxonomy.ids import new_id
from taxonomy.text import did_you_mean, distinct_lines, one_line, quoted

__all__ = [
    "Add",
    "AddParent",
    "DropParent",
    "Edit",
    "Merge",
    "Move",
    "Rename",
    "Retire",
    "SetDescription",
    "SetKeywords",
    "SetTerms",
    "SetThreshold",
    "new_id",
]


class _Edit(msgspec.Struct, frozen=True, tag=True, tag_field="edit", forbid_unknown_fields=True):
    id: str

    def _category(self, taxonomy: Taxonomy) -> Category:
        return _get(taxonomy, self.id)

    def _set(self, taxonomy: Taxonomy, **fields: Any) -> Taxonomy:
        changed = replace(self._category(taxonomy), **fields)
        return Taxonomy((changed if c.id == self.id else c for c in taxonomy), taxonomy.retired)


class Add(_Edit, frozen=True):
    name: str
    parents: tuple[str, ...] = ()
    description: str = ""
    keywords: tuple[str, ...] = ()

    def apply(self, taxonomy: Taxonomy) -> Taxonomy:
        if taxonomy.knows(self.id):
            raise UserError(f"the id {quoted(self.id)} is taken, and ids are never reused")
        parents, keywords = _parents(taxonomy, self.parents), distinct_lines(self.keywords)
        added = Category(self.id, one_line(self.name), parents, one_line(self.description), keywords)
        return Taxonomy([*taxonomy, added], taxonomy.retired)

    def describe(self, taxonomy: Taxonomy) -> str:
        return f"add {one_line(self.name)} under {taxonomy.names(self.parents)}"


class Rename(_Edit, frozen=True):
    name: str

    def apply(self, taxonomy: Taxonomy) -> Taxonomy:
        return self._set(taxonomy, name=one_line(self.name))

    def describe(self, taxonomy: Taxonomy) -> str:
        return f"rename {taxonomy.names([self.id])} to {one_line(self.name)}"


class Move(_Edit, frozen=True):
    parents: tuple[str, ...]  # in place of all the present ones; none means the top

    def apply(self, taxonomy: Taxonomy) -> Taxonomy:
        return self._set(taxonomy, parents=_parents(taxonomy, self.parents))

    def describe(self, taxonomy: Taxonomy) -> str:
        return f"move {taxonomy.names([self.id])} under {taxonomy.names(self.parents)}"


class AddParent(_Edit, frozen=True):
    parent: str

    def apply(self, taxonomy: Taxonomy) -> Taxonomy:
        category, parent = self._category(taxonomy), _get(taxonomy, self.parent)
        if parent.id in category.parents:
            raise UserError(f"{category.name} is already under {parent.name}")
        return self._set(taxonomy, parents=(*category.parents, parent.id))

    def describe(self, taxonomy: Taxonomy) -> str:
        return f"put {taxonomy.names([self.id])} also under {taxonomy.names([self.parent])}"


class DropParent(_Edit, frozen=True):
    parent: str

    def apply(self, taxonomy: Taxonomy) -> Taxonomy:
        category, parent = self._category(taxonomy), _get(taxonomy, self.parent)
        if parent.id not in category.parents:
            raise UserError(f"{category.name} is not directly under {parent.name}")
        return self._set(taxonomy, parents=tuple(p for p in category.parents if p != parent.id))

    def describe(self, taxonomy: Taxonomy) -> str:
        return f"take {taxonomy.names([self.id])} out of {taxonomy.names([self.parent])}"


class Merge(_Edit, frozen=True):
    """`into` takes the category's children, and its name and keywords as keywords. The id forwards to `into`."""

    into: str

    def apply(self, taxonomy: Taxonomy) -> Taxonomy:
        merged, target = self._category(taxonomy), _get(taxonomy, self.into)
        if merged is target:
            raise UserError(f"{merged.name} cannot be merged into itself")
        words = (*target.keywords, *([merged.name] if merged.name != target.name else []), *merged.keywords)
        target = replace(target, keywords=distinct_lines(words))
        # The target and those above it cannot hang under the target, so they move up instead.
        above = taxonomy.ancestors(target.id) | {target.id}
        rest = (target if c.id == target.id else c for c in taxonomy if c is not merged)
        return Taxonomy(
            (_swap_parent(c, merged.id, merged.parents if c.id in above else (target.id,)) for c in rest),
            taxonomy.retired | {merged.id: target.id},
        )

    def describe(self, taxonomy: Taxonomy) -> str:
        return f"merge {taxonomy.names([self.id])} into {taxonomy.names([self.into])}"


class Retire(_Edit, frozen=True):
    """The category's children go to its parents."""

    def apply(self, taxonomy: Taxonomy) -> Taxonomy:
        gone = self._category(taxonomy)
        rest = (_swap_parent(category, gone.id, gone.parents) for category in taxonomy if category is not gone)
        return Taxonomy(rest, taxonomy.retired | {gone.id: None})

    def describe(self, taxonomy: Taxonomy) -> str:
        return f"retire {taxonomy.names([self.id])}"


class SetKeywords(_Edit, frozen=True):
    keywords: tuple[str, ...]

    def apply(self, taxonomy: Taxonomy) -> Taxonomy:
        return self._set(taxonomy, keywords=distinct_lines(self.keywords))

    def describe(self, taxonomy: Taxonomy) -> str:
        keywords = ", ".join(distinct_lines(self.keywords)) or "none"
        return f"set the keywords of {taxonomy.names([self.id])} to {keywords}"


class SetDescription(_Edit, frozen=True):
    description: str

    def apply(self, taxonomy: Taxonomy) -> Taxonomy:
        return self._set(taxonomy, description=one_line(self.description))

    def describe(self, taxonomy: Taxonomy) -> str:
        return f"set the description of {taxonomy.names([self.id])} to {quoted(self.description)}"


class SetTerms(_Edit, frozen=True):
    """Correct some terms and leave the other corrections alone. A weight of None withdraws a correction."""

    terms: dict[str, float | None]

    def apply(self, taxonomy: Taxonomy) -> Taxonomy:
        terms = self._category(taxonomy).terms | {one_line(term): weight for term, weight in self.terms.items()}
        return self._set(taxonomy, terms={term: weight for term, weight in terms.items() if weight is not None})

    def describe(self, taxonomy: Taxonomy) -> str:
        terms = (f"{one_line(term)} {'as learned' if w is None else format(w, 'g')}" for term, w in self.terms.items())
        return f"set terms of {taxonomy.names([self.id])}: {', '.join(terms)}"


class SetThreshold(_Edit, frozen=True):
    threshold: float | None  # None goes back to the learned one

    def apply(self, taxonomy: Taxonomy) -> Taxonomy:
        return self._set(taxonomy, threshold=self.threshold)

    def describe(self, taxonomy: Taxonomy) -> str:
        threshold = "the learned one" if self.threshold is None else f"{self.threshold:g}"
        return f"set the threshold of {taxonomy.names([self.id])} to {threshold}"


Edit = (
    Add
    | Rename
    | Move
    | AddParent
    | DropParent
    | Merge
    | Retire
    | SetKeywords
    | SetDescription
    | SetTerms
    | SetThreshold
)


def _get(taxonomy: Taxonomy, id_: str) -> Category:
    """An edit does not follow forwards: whoever wrote it had not seen the merge."""
    if id_ in taxonomy:
        return taxonomy[id_]
    if forward := taxonomy.current(id_):
        raise UserError(f"the category {quoted(id_)} has been merged into {quoted(forward)}")
    if taxonomy.knows(id_):
        raise UserError(f"the category {quoted(id_)} has been retired")
    raise UserError(f"there is no category {quoted(id_)}{did_you_mean(id_, taxonomy.ids)}")


def _parents(taxonomy: Taxonomy, ids: Iterable[str]) -> tuple[str, ...]:
    return tuple(_get(taxonomy, id_).id for id_ in dict.fromkeys(ids) if id_ != ROOT)


def _swap_parent(category: Category, old: str, new: tuple[str, ...]) -> Category:
    if old not in category.parents:
        return category
    parents = (id_ for parent in category.parents for id_ in (new if parent == old else (parent,)))
    return replace(category, parents=tuple(dict.fromkeys(parents)))
