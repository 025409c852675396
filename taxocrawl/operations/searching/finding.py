"""Answering a query. Each filter is one quick scan of an index, and the lists of pages are intersected here."""

import sqlite3
from contextlib import suppress
from typing import Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from catalog.record import ALL, negative, under
from catalog.urls import host_of
from categorizer.label import Label
from taxocrawl.exports.selection import language_code
from taxocrawl.operations.searching.index import DamagedIndex, in_language, index_path, on_site, opened, update_index
from taxocrawl.operations.searching.words import Snippet, expression, snippets
from taxocrawl.workspace import Workspace, typed_url
from taxonomy.errors import UserError
from taxonomy.graph import ROOT, Taxonomy

MOST_HITS = 1000  # in one answer
MOST_RANKED = 5000
_FIELD_WEIGHTS = "8, 2, 1"  # title, URL, text

Order = Literal["relevance", "score", "date"]
Pages = NDArray[np.int64]


class Query(msgspec.Struct, frozen=True):
    """A page must have every word of `text`, and pass every filter that is set."""

    text: str = ""  # words, and phrases in double quotes; nothing else has a meaning
    category: str = ""  # with its descendants
    negative_of: str = ""  # a category, or "root"
    unlabelled: bool = False
    site: str = ""  # with its subdomains
    language: str = ""
    order: Order = "relevance"  # with no words, relevance is the score under a category, and else the date


class Hit(msgspec.Struct):
    id: str
    url: str
    title: str
    language: str
    fetched_at: str
    labels: list[Label]
    candidates: list[Label]
    marked_title: Snippet
    snippet: Snippet


class Results(msgspec.Struct):
    total: int
    hits: list[Hit]
    is_current: bool  # False if the index had no time to catch up; the hits themselves are always as stored


def search(
    workspace: Workspace, query: Query, limit: int = 20, offset: int = 0, patience: float | None = None
) -> Results:
    """The index first catches up with the feed: fully, or for about `patience` seconds."""
    if not 0 <= limit <= MOST_HITS or offset < 0:
        raise UserError(f"a search gives up to {MOST_HITS:,} pages at a time, from an offset of 0 or more")
    match, tags = expression(query.text), _filters(query, workspace.catalog.versions.taxonomy())
    if query.text.strip() and not match:
        return Results(0, [], True)

    def look_up() -> Results:
        is_current = update_index(workspace, patience)
        with opened(index_path(workspace)) as database:
            database.execute("BEGIN")  # every scan sees the same state
            pages = _ordered(database, match, tags, query.order)
            shown = pages[offset : offset + limit].tolist()
            ids = [database.execute("SELECT id FROM pages WHERE page = ?", (page,)).fetchone()[0] for page in shown]
        return Results(len(pages), _hits(workspace, ids, match), is_current)

    with suppress(DamagedIndex):
        return look_up()
    return look_up()


def _filters(query: Query, taxonomy: Taxonomy) -> list[str]:
    """The first is the one whose scores order the pages."""
    tags = [under(taxonomy.find(query.category))] if query.category else []
    if query.negative_of:
        tags.append(negative(ROOT if query.negative_of == ROOT else taxonomy.find(query.negative_of)))
    tags = tags + [negative(ROOT)] * query.unlabelled or [ALL]
    if query.site:
        tags.append(on_site(host_of(typed_url(query.site))))
    if query.language:
        tags.append(in_language(language_code(query.language)))
    return tags


def _ordered(database: sqlite3.Connection, match: str, tags: list[str], order: Order) -> Pages:
    by_relevance = order == "relevance" and bool(match)
    lists = [_matching(database, match)] if match else []
    if order == "date" or (order == "relevance" and not match and tags[0] == ALL):
        lists.insert(0, _scan(database, "SELECT page FROM pages ORDER BY fetched_at DESC, page"))
    elif not by_relevance:
        lists.insert(0, _tagged(database, tags[0]))
        tags = tags[1:]
    pages, *others = lists + [_tagged(database, tag) for tag in tags if tag != ALL]
    for other in others:
        pages = pages[np.isin(pages, other)]
    return _ranked(database, match, pages) if by_relevance else pages


def _ranked(database: sqlite3.Connection, match: str, pages: Pages) -> Pages:
    """By BM25. Past MOST_RANKED pages, those with the words in their titles are ranked, and the rest follow."""
    if len(pages) > MOST_RANKED:
        in_title = np.isin(pages, _matching(database, f"title: ({match})"))
        pages = np.concatenate((pages[in_title], pages[~in_title]))
    ranked = _scan(
        database,
        "SELECT rowid AS page FROM words(?) WHERE +rowid IN (SELECT value FROM json_each(?))"
        f" ORDER BY bm25(words, {_FIELD_WEIGHTS}), rowid",
        match,
        str(pages[:MOST_RANKED].tolist()),
    )
    return np.concatenate((ranked, pages[MOST_RANKED:]))


def _matching(database: sqlite3.Connection, match: str) -> Pages:
    return _scan(database, "SELECT rowid AS page FROM words(?)", match)


def _tagged(database: sqlite3.Connection, tag: str) -> Pages:
    return _scan(database, "SELECT page FROM tags WHERE tag = ? ORDER BY score DESC, page", tag)


def _scan(database: sqlite3.Connection, select: str, *values: str) -> Pages:
    """The rows as one string, which takes a fraction of the time that fetching them does."""
    [(joined,)] = database.execute(f"SELECT group_concat(page) FROM ({select})", values)
    return np.fromstring(joined or "", np.int64, sep=",")


def _hits(workspace: Workspace, ids: list[bytes], match: str) -> list[Hit]:
    records = [record for record in workspace.catalog.records.load(ids) if record]
    marked = snippets(match, [(record.title, record.text) for record in records])
    return [
        Hit(r.id, r.url, r.title, r.language, r.fetched_at, r.labels, r.candidates, *pieces)
        for r, pieces in zip(records, marked, strict=True)
    ]
