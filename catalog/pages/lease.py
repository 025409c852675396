"""Entries on loan to one settler: what it reads of them, and what it writes back."""

from collections.abc import Iterable, Mapping
from typing import Any

from catalog.keys import PageId
from catalog.page import Page
from catalog.pages.attached import Attached
from catalog.pages.content import unpack_page
from catalog.pages.entries import Fresh
from catalog.script import Script
from catalog.store import Store

LEASE_SECONDS = 15
_LEASE = Script(__file__, "gather", "lease")
_COMMIT = Script(__file__, "commit")
_KEEP = b"="


class Leased:
    def __init__(self, id_: PageId, fields: list[Any], gathered: list[Any], fresh: Fresh | None) -> None:
        url, digest, at, changed, bands, twins, same_as, record, content, targets, moving, watchers = fields
        self.id = id_
        self.url: str = url.decode()
        self.digest: bytes = digest or b""
        self.at = int(at or 0)
        self.changed: bytes = changed or b""
        self.bands: bytes = bands or b""
        self.has_twins = bool(twins)
        self.same_as: str = same_as.decode() if same_as else ""
        self.moving: list[str] = moving.decode().split("\n") if moving else []
        self.record: bytes | None = record
        self.targets: bytes | None = targets
        self.watchers: list[PageId] = watchers
        self.attached = Attached.parse(gathered)
        self._content: bytes | None = content
        self.page: Page | None = unpack_page(content) if content else fresh.page if fresh and digest else None

        # What settling finds. _KEEP leaves the stored value alone.
        self.new_same_as = ""
        self.new_bands = self.bands
        self.new_targets = self.new_record = _KEEP
        self.sample_is_whole = False
        self.tags = b""
        self.operation = ""

    def page_with_links(self) -> Page | None:
        return unpack_page(self._content, with_links=True) if self._content else self.page


def lease(store: Store, token: str, ids: Iterable[PageId], fresh: Mapping[PageId, Fresh]) -> list[Leased]:
    """The entries that exist and that no other settler holds."""
    rows = ((id_, fresh[id_].digest if id_ in fresh else b"") for id_ in ids)
    leased = store.run_by_id(_LEASE, rows, token, int(LEASE_SECONDS * 1e6))
    return [Leased(id_, fields, gathered, fresh.get(id_)) for id_, fields, gathered in leased]


def commit(store: Store, token: str, version: int, feed_length: int, entries: Iterable[Leased]) -> None:
    rows = (
        (
            e.id,
            e.changed,
            e.new_targets,
            e.new_bands,
            e.new_same_as,
            int(e.sample_is_whole),
            e.new_record,
            e.tags,
            e.operation,
        )
        for e in entries
    )
    store.run_by_id(_COMMIT, rows, token, version, feed_length)
