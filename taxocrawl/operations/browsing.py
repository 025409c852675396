"""Looking through the taxonomy and a proposal's pages a few at a time, at a cost that does not grow with the rest."""

from collections.abc import Sequence
from functools import lru_cache

import msgspec

from catalog.record import Record, under
from categorizer.label import Label
from taxocrawl.workspace import Workspace
from taxonomy.graph import ROOT, Taxonomy
from taxonomy.text import name_key

_key = lru_cache(maxsize=1 << 18)(name_key)


class CategoryRow(msgspec.Struct):
    id: str
    name: str
    parents: tuple[str, ...]
    path: list[str]  # the names above it, by its first parents
    children: int
    pages: int  # with those of its descendants


class PageRow(msgspec.Struct):
    url: str
    title: str
    labels: list[Label]
    stored: bool  # False if the page has since been removed


def by_name(taxonomy: Taxonomy, ids: Sequence[str]) -> list[str]:
    return sorted(ids, key=lambda id_: (_key(taxonomy[id_].name), id_))


def matching(taxonomy: Taxonomy, text: str, parent: str | None = None) -> list[str]:
    """The categories, or the children of `parent`, whose name has every word of `text`, or whose id it is.

    Whole names come first, and then those that start with it.
    """
    ids, wanted = by_name(taxonomy, taxonomy.ids if parent is None else taxonomy.children(parent)), name_key(text)
    if not wanted:
        return ids
    words, names = wanted.split(), {id_: _key(taxonomy[id_].name) for id_ in ids}
    found = [id_ for id_, name in names.items() if id_ == text.strip() or all(word in name for word in words)]
    return sorted(found, key=lambda id_: (names[id_] != wanted, not names[id_].startswith(wanted)))


def names_above(taxonomy: Taxonomy, id_: str) -> list[str]:
    names: list[str] = []
    while id_ != ROOT and id_ in taxonomy and taxonomy[id_].parents:
        id_ = taxonomy[id_].parents[0]
        names.insert(0, taxonomy[id_].name)
    return names


def category_rows(workspace: Workspace, taxonomy: Taxonomy, ids: Sequence[str]) -> list[CategoryRow]:
    counts = workspace.catalog.records.counts_of([under(id_) for id_ in ids])
    return [
        CategoryRow(c.id, c.name, c.parents, names_above(taxonomy, c.id), len(taxonomy.children(c.id)), count)
        for c, count in zip((taxonomy[id_] for id_ in ids), counts, strict=True)
    ]


def page_rows(workspace: Workspace, urls: Sequence[str]) -> list[PageRow]:
    """`urls` are normalized."""
    records = workspace.catalog.records
    ids = records.resolve(urls)
    known = [id_ for id_ in ids if id_]
    loaded: dict[bytes | None, Record | None] = dict(zip(known, records.load(known, with_text=False), strict=True))
    return [
        PageRow(url, record.title, record.labels, True) if (record := loaded.get(id_)) else PageRow(url, "", [], False)
        for url, id_ in zip(urls, ids, strict=True)
    ]
