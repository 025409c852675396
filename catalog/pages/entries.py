"""The entry that each visited URL has, and what a visit does to it.

An entry is a hash of:

    url, visit                the URL, and how its last visit went
    content, digest, at       the page, its checksum, and when it was first seen in this form
    validators, interval      ETag and Last-Modified; seconds until a recrawl is due
    misses                    visits in a row that cast doubt on the content
    changed                   set until the rest of the store has been told of the content
    targets, bands            the ids it may have left inbound links with; its keys in the index of duplicates
    twins, same_as            whether it has likely duplicates; the URL that it is an alias of
    moving                    while that changes, every URL that may list it as an alias
    record, tags              its Filed record, and the indexes that list it
    lease                     who is settling it
"""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

import msgspec
from xxhash import xxh3_64_digest

from catalog.keys import Key, PageId, page_id
from catalog.page import Page
from catalog.pages.content import pack_page, unpack_page
from catalog.script import Script
from catalog.store import Store

_PUT = Script(__file__, "put")
_MARK = Script(__file__, "mark")

STORED, REDIRECT, NOT_MODIFIED = "stored", "redirect", "not-modified"
INGESTED = -1  # the depth of a page that no crawl fetched


class Visit(msgspec.Struct, array_like=True, gc=False):
    at: float
    fate: str = STORED  # or why not: a short name, by which failures are counted
    detail: str = ""
    depth: int = INGESTED
    home: bool = False  # its site is a seed's
    trusted: bool = False  # its host and port are a seed's


class Effect(StrEnum):
    REPLACE = "replace"
    DOUBT = "doubt"  # replaces other content only when it happens twice in a row
    CONFIRM = "confirm"
    NONE = "none"


# Firm evidence that there is no page to keep, and evidence that is firm once repeated. Other failures change nothing.
_GONE = frozenset({"http-410", "unsupported", "forgotten"})
_MISSING = frozenset({"http-404", "soft-404", "parked"})


class Arrival(msgspec.Struct, gc=False):
    """The outcome of one visit, ready to be stored."""

    url: str
    visit: Visit
    effect: Effect
    page: Page | None = None
    validators: tuple[str, str] = ("", "")

    @classmethod
    def without_page(cls, url: str, visit: Visit) -> "Arrival":
        if visit.fate == NOT_MODIFIED:
            return cls(url, visit, Effect.CONFIRM)
        effect = Effect.REPLACE if visit.fate in _GONE else Effect.DOUBT if visit.fate in _MISSING else Effect.NONE
        return cls(url, visit, effect)

    @classmethod
    def of(cls, page: Page, visit: Visit, validators: tuple[str, str] = ("", ""), temporary: bool = False) -> "Arrival":
        """Also fills in the visit's fate. `temporary` is for a redirect that does not claim to last."""
        if page.redirect:
            visit.fate, visit.detail = REDIRECT, page.redirect
            effect = Effect.DOUBT if temporary else Effect.REPLACE
            return cls(page.url, visit, effect, Page(page.url, redirect=page.redirect))
        visit.fate = page.unfit or STORED
        if page.unfit == "noindex":
            page = Page(page.url, unfit=page.unfit, links=page.links)
        elif page.unfit:
            return cls.without_page(page.url, visit)
        return cls(page.url, visit, Effect.REPLACE, page, validators)


class Fresh(NamedTuple):
    """A page that was just stored, so that settling need not read it back."""

    digest: bytes
    page: Page | None


def put(store: Store, arrivals: Iterable[Arrival]) -> dict[PageId, Fresh]:
    """Store and mark the entries."""
    rows, fresh = [], {}
    for arrival in arrivals:
        page, id_ = arrival.page, page_id(arrival.url)
        content = pack_page(page) if page else b""
        digest = xxh3_64_digest(content) if page else b""
        targets = b"".join([page_id(link.url) for link in page.links if link.follow]) if page else b""
        visit, validators = arrival.visit, "\n".join(arrival.validators)
        facts = (msgspec.msgpack.encode(visit), int(visit.at), int(visit.depth != INGESTED), validators)
        rows.append((id_, arrival.url, arrival.effect.value, content, digest, targets, *facts))
        fresh[id_] = Fresh(digest, page)
    store.run_by_id(_PUT, rows)
    return fresh


def mark(store: Store, ids: Iterable[PageId], flag: str = "") -> None:
    """Have the entries settled again. `flag` is a field to raise in each: "changed" or "twins"."""
    store.run_by_id(_MARK, ((id_,) for id_ in ids), flag)


def read_fields(store: Store, ids: Iterable[PageId], *fields: str) -> list[list[bytes | None]]:
    return store.send([("HMGET", store.page_key(Key.PAGE, id_), *fields) for id_ in ids])


def read_pages(store: Store, ids: Iterable[PageId], with_links: bool = False) -> list[Page | None]:
    return [unpack_page(content, with_links) if content else None for (content,) in read_fields(store, ids, "content")]


def read_validators(store: Store, urls: Sequence[str]) -> list[tuple[str, str]]:
    lines = [(found or b"").decode() for (found,) in read_fields(store, map(page_id, urls), "validators")]
    return [(line.partition("\n")[0], line.partition("\n")[2]) for line in lines]


def decode_visit(data: bytes) -> Visit:
    return msgspec.msgpack.decode(data, type=Visit)


def scan_visits(store: Store, partition: int, due_by: float | None = None) -> Iterator[tuple[str, Visit]]:
    """A partition's entries, or those whose recrawl is due by then. One may come twice."""
    cursor = None
    while cursor != 0:
        cursor, found = store.call("ZSCAN", store.key(partition, Key.ENTRIES), cursor or 0, "COUNT", 1000)
        ids = [id_ for id_, due in found if due_by is None or due <= due_by]
        for url, visit in read_fields(store, ids, "url", "visit"):
            if url and visit:
                yield url.decode(), decode_visit(visit)
