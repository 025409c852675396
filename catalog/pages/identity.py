"""Which record a URL belongs to: by its redirect, its canonical, or a better-ranked duplicate.

The answer depends only on the stored pages, never on their order or on earlier answers. Every page that is consulted
notes the asker as a watcher, and marks it when it changes.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from struct import Struct

from catalog.fingerprint import bands, believable_canonical, same_page
from catalog.keys import ID_BYTES, PageId, page_id, split_ids
from catalog.page import Page
from catalog.pages.content import unpack_page
from catalog.pages.entries import mark
from catalog.pages.lease import Leased
from catalog.script import Script
from catalog.store import Store
from catalog.urls import site_of

MAX_REDIRECTS = 10
_BAND_SIZE = 32  # a page is compared with at most this many others for each of its bands
_BAND_BYTES = _RANK_BYTES = 8
_BANDS = Script(__file__, "bands")
_WATCH = Script(__file__, "watch")
_pack_rank = Struct(">d").pack


def is_fit(page: Page | None) -> bool:
    return page is not None and not page.redirect and not page.unfit


def identify(store: Store, entries: Sequence[Leased]) -> None:
    """Set each entry's `new_bands` and `new_same_as`."""
    better = _better_twins(store, entries)
    pages = _WatchedPages(store)
    pointing = [(e, e.page) for e in entries if e.page and (e.page.redirect or e.page.canonical or e.id in better)]
    pages.load((page_id(url), e.id) for e, page in pointing if (url := page.redirect or page.canonical))
    for entry, bare in pointing:
        page = entry.page_with_links() or bare
        if page.redirect:
            target = pages.final(page.redirect, entry.id)
        elif page.unfit:
            target = None
        else:
            target = pages.canonical(page, entry.id) or pages.duplicate(page, better.get(entry.id, ()), entry.id)
        entry.new_same_as = target.url if target else ""


def _is_copy(page: Page, other: Page) -> bool:
    """A hub's links are its content, so two that read alike but lead to different sites are different pages."""
    return same_page(page, other) and (not (page.hub or other.hub) or _outward(page) == _outward(other))


def _outward(page: Page) -> set[str]:
    site = site_of(page.url)
    return {link.url for link in page.links if site_of(link.url) != site}


def _member(entry: Leased) -> bytes:
    """Of duplicates, the record is the one with the shortest URL, then https, then the lowest id."""
    scheme, _, rest = entry.url.partition("://")
    preference = min(len(rest), 4095) * 2 + (scheme == "http")
    return _pack_rank(preference << 32 | int.from_bytes(entry.id[-4:])) + entry.id


def _better_twins(store: Store, entries: Sequence[Leased]) -> dict[PageId, list[PageId]]:
    """Keep the band index up to date, and find each entry's better-ranked likely duplicates, best first."""
    rows = []
    for entry in entries:
        if entry.changed:
            entry.new_bands = b"".join(bands(entry.page)) if entry.page and is_fit(entry.page) else b""
        if entry.changed or entry.has_twins:
            member, current = _member(entry), split_ids(entry.new_bands, _BAND_BYTES)
            rows += [(band, member, "-") for band in split_ids(entry.bands, _BAND_BYTES) if band not in current]
            rows += [(band, member, "+" if entry.changed else "?") for band in current]
    changed = {entry.id for entry in entries if entry.changed}
    unflagged = {entry.id for entry in entries if not entry.has_twins}
    better: dict[PageId, set[bytes]] = defaultdict(set)
    to_flag = set()
    for member, listed in store.run_by_id(_BANDS, rows, _BAND_SIZE):
        id_ = member[_RANK_BYTES:]
        for other in split_ids(listed, _RANK_BYTES + ID_BYTES):
            if other < member:
                better[id_].add(other)
            elif other > member and id_ in changed:
                to_flag.add(other[_RANK_BYTES:])
    mark(store, to_flag | (better.keys() & unflagged), "twins")
    return {id_: [member[_RANK_BYTES:] for member in sorted(members)] for id_, members in better.items()}


class _WatchedPages:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._pages: dict[tuple[PageId, PageId], Page | None] = {}

    def load(self, wanted: Iterable[tuple[PageId, PageId]]) -> None:
        for id_, watcher, content in self._store.run_by_id(_WATCH, wanted):
            self._pages[id_, watcher] = unpack_page(content, with_links=True) if content else None

    def get(self, id_: PageId, watcher: PageId) -> Page | None:
        if (id_, watcher) not in self._pages:
            self.load([(id_, watcher)])
        return self._pages[id_, watcher]

    def final(self, url: str, watcher: PageId) -> Page | None:
        """The fit page at the end of the redirects from `url`, if there is one."""
        for _ in range(MAX_REDIRECTS):
            page = self.get(page_id(url), watcher)
            if page is None or not page.redirect:
                return page if is_fit(page) else None
            url = page.redirect
        return None

    def canonical(self, page: Page, watcher: PageId) -> Page | None:
        """A canonical that names a further one is not followed, which also rules out loops."""
        target = self._named_by(page, watcher)
        if target and not self._named_by(target, watcher) and believable_canonical(page, target):
            return target
        return None

    def duplicate(self, page: Page, candidates: Iterable[PageId], watcher: PageId) -> Page | None:
        for id_ in candidates:
            other = self.get(id_, watcher)
            if other and is_fit(other) and _is_copy(page, other) and not self.canonical(other, watcher):
                return other
        return None

    def _named_by(self, page: Page, watcher: PageId) -> Page | None:
        target = self.final(page.canonical, watcher) if page.canonical else None
        return target if target and target.url != page.url else None
