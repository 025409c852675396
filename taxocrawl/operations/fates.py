"""What became of a URL."""

import time

import msgspec

from catalog.keys import page_id
from catalog.pages.attached import read_attached
from catalog.pages.entries import REDIRECT, STORED, Visit, decode_visit, read_fields, read_pages
from catalog.sections import Sections
from crawler.crawl import Crawl, Crawls
from crawler.frontier.frontier import Frontier
from crawler.frontier.inspection import place_of
from crawler.scope import Scope
from taxocrawl.workspace import Workspace, typed_url

REASONS = {
    "robots": "its host's robots.txt bars it",
    "robots-unreachable": "its host's robots.txt could not be fetched, so nothing there was",
    "noindex": "it asks not to be indexed; its links were followed",
    "soft-404": "it answers 200 but says that there is no such page",
    "bot-wall": "it is a check against robots, which taxocrawl does not try to pass",
    "parked": "it is a parked or for-sale domain",
    "unsupported": "it is not HTML, PDF or plain text",
    "empty": "it has no title, text or inbound links",
    "too-large": "its body is larger than --max-bytes",
    "endless": "its body was still coming at --timeout",
    "private-address": "it leads to a private address; name it as a seed, or use --allow-network",
    "kills-workers": "workers kept dying while they read it, so it was set aside",
    "blocked": "its host is blocked",
    "forgotten": "its host was forgotten",
    "listing": "it is a sitemap or feed",
    "excluded": "it matches --exclude",
    "not-included": "it matches no --include",
    "not-a-page": "its file name is that of an image, an archive or the like",
    "url-too-long": "it is longer than --max-url-length",
    "trap": "it looks like part of an endless series of pages",
    "site-limit": "its site has reached --max-pages-per-site",
    "out-of-scope": "its site is outside the crawl's --scope",
    "too-deep": "it is further than --depth from a seed",
    "not-reached": "the latest crawl has not followed the links to it",
    "unknown": "it is no seed, and no stored page has a link to it that may be followed",
}


class Fate(msgspec.Struct):
    url: str
    fate: str  # "stored", "alias", "queued", "redirect", "http-404", or another reason
    explanation: str
    record: str | None = None  # the URL of the record that it belongs to
    visited_at: float | None = None
    last_visit: str | None = None  # how that went, if it failed and the page was kept
    depth: int | None = None
    inbound: int = 0
    linked_from: list[str] = []  # a sample
    sections: list[tuple[str, ...]] = []


def why(workspace: Workspace, text: str) -> Fate:
    catalog, store, url = workspace.catalog, workspace.catalog.store, typed_url(text)
    id_ = page_id(url)
    inbound = read_attached(store, [id_])[id_].inbound
    sources = [(u or b"").decode() for (u,) in read_fields(store, inbound.sources, "url")]
    fate = Fate(url, "", "", inbound=inbound.total, linked_from=sources)

    [[stored]] = read_fields(store, [id_], "visit")
    visit, crawl = decode_visit(stored) if stored else None, Crawls(store).current()
    [record_id] = catalog.records.resolve([url])
    [record] = catalog.records.load([record_id], with_text=False) if record_id else [None]
    names = (record.url, *record.aliases) if record else (url,)
    fate.sections = sorted({section for name in names for section in Sections(store).of(name)})
    if visit:
        fate.visited_at, fate.depth = visit.at, visit.depth if visit.depth >= 0 else None
    if record and visit:
        fate.record = record.url
        if visit.fate not in (STORED, REDIRECT, "not-modified"):
            fate.last_visit = _told(visit)
        if record.url == url:
            labels = ", ".join(label.name for label in record.labels)
            fate.fate, fate.explanation = STORED, f"it is labelled {labels}" if labels else "it matches no category"
        else:
            fate.fate, fate.explanation = "alias", f"{_kind_of_alias(workspace, url)} {record.url}"
    elif not (crawl and _explain_waiting(fate, Frontier(store, crawl), visit)):
        if visit:
            fate.fate, fate.explanation = "empty" if visit.fate == STORED else visit.fate, _told(visit)
        else:
            fate.fate = _why_not_queued(workspace, crawl, url, inbound.sources) if crawl else "unknown"
            fate.explanation = REASONS[fate.fate]
    return fate


def _told(visit: Visit) -> str:
    if visit.fate == REDIRECT:
        return f"it redirects to {visit.detail}, which is no record"
    if visit.fate.startswith("http-"):
        return f"the server answered {visit.fate.removeprefix('http-')}"
    reason = REASONS.get("empty" if visit.fate == STORED else visit.fate, "it could not be fetched")
    return f"{reason} ({visit.detail})" if visit.detail else reason


def _kind_of_alias(workspace: Workspace, url: str) -> str:
    [page] = read_pages(workspace.catalog.store, [page_id(url)])
    if page and page.redirect:
        return "it redirects to"
    return "its canonical URL, or a page that it duplicates, is" if page and page.canonical else "it duplicates"


def _explain_waiting(fate: Fate, frontier: Frontier, visit: Visit | None) -> bool:
    place = place_of(frontier, fate.url)
    if place.state in (None, "done", "failed"):
        return False
    fate.fate, fate.depth, fate.explanation = "queued", place.depth, f"it is {place.state}"
    if visit and place.attempts:
        fate.last_visit = _told(visit)
    if (wait := place.host_waits_until - time.time()) > 5:
        fate.explanation += f"; its host is left alone for {wait:,.0f} s more ({place.host_waits_for})"
    return True


def _why_not_queued(workspace: Workspace, crawl: Crawl, url: str, sources: list[bytes]) -> str:
    store, scope, settings = workspace.catalog.store, Scope(crawl), crawl.settings
    scope.blocked = Crawls(store).blocked()
    if reason := scope.refusal(url):
        return reason
    linking = [(u.decode(), decode_visit(v)) for u, v in read_fields(store, sources, "url", "visit") if u and v]
    if not linking:
        return "unknown"
    place = place_of(Frontier(store, crawl), url)
    within = [(u, v) for u, v in linking if place.is_home or scope.may_leave(u, v.home, url)]
    if not within:
        return "out-of-scope"
    if all(scope.is_series(source, url, visit.depth + 1) for source, visit in within):
        return "trap"
    if all(visit.depth >= settings.depth for _, visit in within):
        return "too-deep"
    return "site-limit" if place.site_is_full else "not-reached"
