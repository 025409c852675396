"""The stored pages: searching, explaining and reviewing them, their feed, and labelling others."""

import re
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Annotated

import msgspec
from fastapi import Depends, Query, Request

from catalog.feed import Change, Feed
from catalog.keys import ID_BYTES
from catalog.record import Record
from crawler.launch import fetch_rules
from taxocrawl.operations import classifying, searching
from taxocrawl.operations.classifying import Classification
from taxocrawl.operations.explaining import Explanation, explain
from taxocrawl.operations.fates import Fate, why
from taxocrawl.operations.reviewing import Question
from taxocrawl.web.api.routing import MOST_ITEMS, Body, Paged, Routes, Text, ThePaging, Url
from taxocrawl.web.desk import TheDesk, TheWorkspace
from taxocrawl.web.errors import Refusal
from taxonomy.errors import UserError
from taxonomy.text import quoted

router = Routes("Pages")
SEARCH_PATIENCE = 0.05  # seconds for the index to catch up; the server's upkeep does the rest
is_page_id = re.compile(f"[0-9a-f]{{{2 * ID_BYTES}}}").fullmatch
Limit = Annotated[int, Query(ge=1, le=MOST_ITEMS)]


@dataclass
class Filters:
    text: Text = ""
    category: Text = ""
    negative_of: Text = ""
    unlabelled: bool = False
    site: Text = ""
    language: Text = ""
    order: searching.Order = "relevance"


TheFilters = Annotated[Filters, Depends()]


class Hits(Paged[searching.Hit]):
    is_current: bool  # False while the search index is catching up, when some pages may be missing


class FeedPage(msgspec.Struct):
    items: list[Change]
    cursor: str  # where to go on from
    more: bool


class Subject(Body, frozen=True):
    """Give `text` or `html`, or a `url` alone to have it fetched."""

    url: str = ""
    title: str = ""
    text: str | None = None
    html: str | None = None


@router.on("GET", "/pages")
def list_pages(workspace: TheWorkspace, paging: ThePaging, filters: TheFilters) -> Hits:
    """Search and filter the stored pages.

    A page must have every word of `text`. `category` takes in its descendants, and `site` its subdomains.
    """
    query = searching.Query(**asdict(filters))
    found = searching.search(workspace, query, paging.limit, paging.offset, SEARCH_PATIENCE)
    return Hits(found.hits, found.total, paging.of(found.hits, found.total).next_offset, found.is_current)


@router.on("GET", "/pages/{id}")
def get_page(workspace: TheWorkspace, id: str) -> Record:
    """A page's record, by its id."""
    if is_page_id(id) and (record := workspace.catalog.records.load([bytes.fromhex(id)])[0]):
        return record
    raise Refusal(404, f"there is no page with the id {quoted(id)}")


@router.on("GET", "/pages/{id}/explanation")
def explain_page(workspace: TheWorkspace, id: str, category: Text = "") -> Explanation:
    """The terms, fields and inbound links behind a page's labels, or behind its score for one category."""
    return explain(workspace, get_page(workspace, id).url, category or None)


@router.on("GET", "/page")
def find_page(workspace: TheWorkspace, url: Url) -> Record:
    """A page's record, by its URL or an alias."""
    fate = why(workspace, url)
    if fate.record is None:
        raise Refusal(404, f"{fate.url} is not a stored page: {fate.explanation}")
    return get_page(workspace, workspace.record_id(url).hex())


@router.on("GET", "/why")
def tell_why(workspace: TheWorkspace, url: Url) -> Fate:
    """What became of a URL, stored or not."""
    return why(workspace, url)


@router.on("GET", "/review")
def list_questions(desk: TheDesk, paging: ThePaging) -> Paged[Question]:
    """The pages whose labels would teach the most, up to 200. Answer with the change `Answer`."""
    questions = desk.questions.waiting(paging.limit)
    return paging.of(paging.cut(questions), len(questions))


@router.on("POST", "/classify")
def classify(request: Request, workspace: TheWorkspace, desk: TheDesk, body: Subject) -> Classification:
    """Label a text, some HTML or a URL, and store nothing.

    A URL may not lead to a private address, and a read-only token cannot have one fetched.
    """
    if (body.text is not None and body.html is not None) or (body.text is body.html is None and not body.url):
        raise UserError("give one of text and html, or a url alone")
    with desk.slow_turn():
        if body.text is not None:
            return classifying.classify_texts(classifying.workspace_labeller(workspace), [body.text], [body.title])[0]
        if body.html is not None:
            return classifying.classify_known(workspace, [classifying.read_page(body.html, body.url)])[0]
        if request.state.token.read_only:
            raise Refusal(403, "a read-only token cannot have a URL fetched; send its text or HTML")
        return classifying.classify_url(workspace, body.url, fetch_rules(desk.fetching), trusted=False)


@router.on("GET", "/feed")
def read_feed(workspace: TheWorkspace, since: Url = "", limit: Limit = 100) -> FeedPage:
    """The changes to the records after a cursor, or all that lead to the present ones."""
    feed = Feed(workspace.catalog.store)
    end, changes = feed.cursor(), (change for batch in feed.batches(since or None, size=limit + 1) for change in batch)
    found = list(islice(changes, limit + 1))
    items = found[:limit]
    return FeedPage(items, items[-1].cursor if items else since or end, len(found) > limit)
