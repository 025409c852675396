"""Carrying out one claim: robots.txt, the download, and what the answer means."""

import asyncio
import logging
import time
from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Any

from scrapy.http import Response

from catalog.page import Page
from catalog.pages.entries import NOT_MODIFIED, Arrival, Visit, read_validators
from catalog.sections import Listing, Role, Sections
from catalog.urls import normalize, origin_of
from crawler.download.errors import FetchError
from crawler.download.fetcher import Fetcher
from crawler.download.retry_after import retry_after
from crawler.download.warc import WarcArchive
from crawler.extraction import extract
from crawler.frontier.claims import Claim, Conduct, Ending, Flag, Kind, Offer, Task
from crawler.frontier.frontier import Frontier
from crawler.robots import MAX_ROBOTS_BYTES, Robots
from crawler.scope import Scope
from crawler.seeds import read_listing
from taxonomy.errors import UserError

logger = logging.getLogger(__name__)

MOST_STRIKES = 3  # deaths while a worker was reading the page
MOST_CRASHES = 30  # deaths while a worker held it at all
ROBOTS_SECONDS = 24 * 3600  # RFC 9309, 2.4
_STALE_ROBOTS_SECONDS = 3600
_ROBOTS_REDIRECTS = 5  # RFC 9309, 2.3.1.2
_ROBOTS_CACHED = 4 << 20  # bytes of files; parsed, they take some twenty times that
_PROXY_SECONDS = 10
_RATE_LIMIT_RETRIES = 8  # a 429 says nothing against the URL itself
_LISTING_BYTES = 50 * 2**20  # the sitemap protocol's own limit
_LISTING_NESTING = 4
_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_PERMANENT_REDIRECTS = frozenset({301, 308})
_TRANSIENT = frozenset({408, 425, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524, 529})


@dataclass(slots=True)
class Outcome:
    claim: Claim
    arrival: Arrival | None  # None when there is nothing to store
    ending: Ending = Ending.DONE
    wait: float = 0.0
    page: Page | None = None  # whose links or redirect to follow. None for the stored page, if it has not changed
    offers: list[Offer] = field(default_factory=list)

    def fail(self, fate: str) -> None:
        self.arrival = Arrival.without_page(self.claim.url, _visit(self.claim, fate))
        self.ending, self.page, self.offers = Ending.FAILED, None, []


class Visitor:
    def __init__(self, frontier: Frontier, fetcher: Fetcher, scope: Scope, archive: WarcArchive | None) -> None:
        self._frontier, self._fetcher, self._scope, self._archive = frontier, fetcher, scope, archive
        self._settings = frontier.crawl.settings
        self._robots: OrderedDict[str, tuple[int, int, Robots]] = OrderedDict()
        self._robots_bytes = 0

    async def download(self, claim: Claim) -> Response | Outcome:
        """A response to `read`, or the outcome if there is none worth reading."""
        if refusal := self._refusal(claim):
            self._frontier.free(claim, Conduct.UNASKED)
            return refusal
        etag = last_modified = ""
        if self._frontier.crawl.is_recrawl:
            [(etag, last_modified)] = read_validators(self._frontier.store, [claim.url])
        limit = _LISTING_BYTES if claim.kind == Kind.LISTING else None
        try:
            response = await self._get(
                claim.url, trusted=claim.trusted, etag=etag, last_modified=last_modified, max_bytes=limit
            )
        except FetchError as error:
            # A URL that fails again tells of itself, not of its host.
            self._frontier.free(claim, Conduct.BADLY if error.transient and not claim.attempts else Conduct.NEUTRAL)
            return self._failure(claim, error.reason, error.detail, self._retries(error))

        status = response.status
        if status in _TRANSIENT:
            conduct = Conduct.BADLY if status == 429 or not claim.attempts else Conduct.NEUTRAL
            self._frontier.free(claim, conduct, _asked_wait(response))
            retries = max(self._settings.retries, _RATE_LIMIT_RETRIES) if status == 429 else self._settings.retries
            return self._failure(claim, f"http-{status}", "", retries)
        self._frontier.free(claim, Conduct.WELL)
        return response

    def read(self, claim: Claim, response: Response) -> Outcome:
        status, visit = response.status, _visit(claim)
        if self._archive and claim.kind != Kind.LISTING and status != 304:
            self._archive.write(claim.url, response, visit.at)
        if status in _REDIRECTS and (target := _location(claim.url, response)):
            page = Page(claim.url, redirect=target)
            if claim.is_seed:
                self._pass_on_sections(claim, [target])
            return Outcome(claim, Arrival.of(page, visit, temporary=status not in _PERMANENT_REDIRECTS), page=page)
        if status not in (200, 203):
            visit.fate = NOT_MODIFIED if status == 304 else f"http-{status}"
            return Outcome(claim, Arrival.without_page(claim.url, visit))
        try:
            return self._read_body(claim, response, visit)
        except Exception as error:  # one page must not end the crawl
            logger.warning("Could not read %s: %r", claim.url, error)
            return self._failure(claim, "unreadable", repr(error), retries=0)

    def flush_archive(self) -> None:
        """Before pages are stored, so that the archive never lacks one that the store has."""
        if self._archive:
            self._archive.flush()

    async def fetch_robots(self, claim: Claim) -> None:
        """Fetch and keep a host's robots.txt. No other request goes to that host meanwhile."""
        if self._scope.is_blocked(claim.url):
            return self._frontier.give_up_robots(claim, "blocked", "", _STALE_ROBOTS_SECONDS)
        try:
            response = await self._follow_robots(claim)
        except FetchError as error:
            fate, detail, retries, wait = error.reason, error.detail, self._retries(error), 0.0
        else:
            if response.status < 500 and response.status != 429:
                return self._keep_robots(claim, response.body if 200 <= response.status < 300 else b"")
            fate, detail = "robots-unreachable", f"robots.txt answers {response.status}"
            retries, wait = self._settings.retries + 1, _asked_wait(response)
        if claim.attempts < retries:
            return self._frontier.retry_robots(claim, max(wait, _back_off(claim)))
        return self._frontier.give_up_robots(claim, fate, detail, _STALE_ROBOTS_SECONDS)

    def _read_body(self, claim: Claim, response: Response, visit: Visit) -> Outcome:
        if claim.kind == Kind.LISTING:
            return self._read_listing(claim, response, visit)
        robots_header = b"\n".join(response.headers.getlist("X-Robots-Tag")).decode("latin-1")
        content_type = _header(response, "Content-Type")
        page = extract(claim.url, response.body, content_type, robots_header, self._settings.max_links)
        if page.unfit == "unsupported" and claim.is_seed and claim.redirects < _LISTING_NESTING:
            return self._read_listing(claim, response, visit)
        if page.links_over_limit:
            self._scope.tally["refused:too-many-links"] += page.links_over_limit
        validators = (_header(response, "ETag"), _header(response, "Last-Modified"))
        if claim.kind == Kind.DIRECTORY and page.unfit in ("", "noindex") and not page.redirect:
            from crawler.directories import walk_directory  # loads Beautiful Soup

            offers = walk_directory(self._frontier, self._scope, claim, page, response.body, content_type)
            return Outcome(claim, Arrival.of(page, visit, validators), offers=offers)
        arrival = Arrival.of(page, visit, validators)
        return Outcome(claim, arrival, page=arrival.page)

    def _read_listing(self, claim: Claim, response: Response, visit: Visit) -> Outcome:
        """A sitemap or feed that is itself a seed lists more seeds. Any other may list only pages of seeds' sites."""
        pages, listings = read_listing(response.body, claim.url)
        is_seed, nesting = claim.kind != Kind.LISTING, claim.redirects + 1
        offers = list(self._scope.listed(pages, Kind.PAGE, Flag.HOME if is_seed else Flag.IF_HOME, nesting))
        if nesting <= _LISTING_NESTING:
            offers += self._scope.listed(listings, Kind.LISTING, "", nesting)
        self._pass_on_sections(claim, pages)
        is_listing = pages or listings or not is_seed
        visit.fate = "listing" if is_listing else "unsupported"
        visit.detail = f"lists {len(pages)} pages and {len(listings)} sitemaps" if is_listing else ""
        return Outcome(claim, Arrival.without_page(claim.url, visit), offers=offers)

    def _pass_on_sections(self, claim: Claim, urls: list[str]) -> None:
        sections = Sections(self._frontier.store)
        sections.add(Listing(url, Role.ENTRY, section) for section in sections.of(claim.url) for url in urls)

    def _refusal(self, claim: Claim) -> Outcome | None:
        if claim.task == Task.EXPAND:
            return Outcome(claim, None)
        if self._scope.is_blocked(claim.url):
            return self._failure(claim, "blocked", "", retries=0)
        if claim.verdict:
            fate, _, detail = claim.verdict.partition(" ")
            return self._failure(claim, fate, detail, retries=0)
        if claim.strikes >= MOST_STRIKES or claim.crashes >= MOST_CRASHES:
            return self._failure(claim, "kills-workers", f"{claim.crashes} workers died with it", retries=0)
        if not self._robots_of(claim).allows(claim.url):
            return Outcome(claim, Arrival.without_page(claim.url, _visit(claim, "robots")))
        return None

    def _failure(self, claim: Claim, fate: str, detail: str, retries: int) -> Outcome:
        arrival = Arrival.without_page(claim.url, _visit(claim, fate, detail[:300]))
        if claim.attempts < retries:
            return Outcome(claim, arrival, Ending.RETRY, _back_off(claim))
        return Outcome(claim, arrival, Ending.FAILED)

    def _retries(self, error: FetchError) -> int:
        if not error.transient:
            return 0
        # Seed lists are full of dead names and bad certificates, which a third try does not mend.
        return min(1, self._settings.retries) if error.reason in ("dns", "tls") else self._settings.retries

    async def _get(self, url: str, **options: Any) -> Response:
        """A proxy that is down is no fault of the host's: wait a little for it, then stop with every URL kept."""
        for _ in range(_PROXY_SECONDS):
            try:
                return await self._fetcher.get(url, **options)
            except FetchError as error:
                if error.reason != "proxy":
                    raise
                detail = error.detail
            await asyncio.sleep(1)
        raise UserError(f"the proxy cannot be used ({detail}); nothing is lost, and the same command resumes")

    async def _follow_robots(self, claim: Claim) -> Response:
        url, hops = claim.url, 0
        while True:
            trusted = claim.trusted and origin_of(url) == origin_of(claim.url)
            response = await self._get(url, trusted=trusted, max_bytes=MAX_ROBOTS_BYTES, truncate=True)
            target = _location(url, response) if response.status in _REDIRECTS else None
            if target is None or hops == _ROBOTS_REDIRECTS or self._scope.is_blocked(target):
                return response
            url, hops = target, hops + 1
            await asyncio.sleep(self._settings.delay)

    def _keep_robots(self, claim: Claim, body: bytes) -> None:
        self._frontier.keep_robots(claim, body, Robots.parse(body).delay or 0, ROBOTS_SECONDS)

    def _robots_of(self, claim: Claim) -> Robots:
        origin = origin_of(claim.url)
        stamp, size, robots = self._robots.pop(origin, (0, 0, None))
        self._robots_bytes -= size
        if robots is None or stamp != claim.robots_stamp:
            body = self._frontier.robots(claim.url)
            size, robots = 100 + len(body), Robots.parse(body)
            if self._settings.sitemaps and claim.home:
                sitemaps = filter(None, (normalize(url, claim.url) for url in robots.sitemaps))
                self._frontier.admit(self._scope.listed(sitemaps, Kind.LISTING, ""))
        self._robots[origin] = (claim.robots_stamp, size, robots)
        self._robots_bytes += size
        while self._robots_bytes > _ROBOTS_CACHED:
            self._robots_bytes -= self._robots.popitem(last=False)[1][1]
        return robots


def _visit(claim: Claim, fate: str = "", detail: str = "") -> Visit:
    return Visit(time.time(), fate, detail, claim.depth, claim.home, claim.trusted)


def _back_off(claim: Claim) -> float:
    return min(2.0 * 2**claim.attempts, 120)


def _header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode("latin-1")


def _location(url: str, response: Response) -> str | None:
    location = (response.headers.get("Location") or b"").decode(errors="replace")
    return normalize(location, url) if location else None


def _asked_wait(response: Response) -> float:
    return retry_after(_header(response, "Retry-After"), time.time()) or 0.0
