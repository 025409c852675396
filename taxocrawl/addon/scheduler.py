"""A Scrapy scheduler that sends a spider's requests through the shared frontier."""

import asyncio
import logging
import time
from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from scrapy import Request, Spider
from scrapy.core.scheduler import Scheduler
from scrapy.exceptions import CloseSpider
from scrapy.settings import BaseSettings
from scrapy.utils.asyncio import is_asyncio_available
from scrapy.utils.defer import deferred_from_coro
from twisted.internet.defer import Deferred

from catalog.catalog import Catalog
from catalog.urls import normalize
from crawler.crawl import Crawl, Crawls, CrawlSettings, State
from crawler.frontier.frontier import Frontier
from crawler.launch import resume
from crawler.membership import Membership
from crawler.visiting import Outcome
from crawler.working import Work
from taxocrawl.addon.downloads import SpiderVisitor
from taxocrawl.addon.labelling import stop_for
from taxocrawl.addon.recording import open_catalog
from taxocrawl.addon.requests import StoredRequests, Unstorable, pack_request
from taxonomy.errors import UserError

logger = logging.getLogger(__name__)
_WAKE = "taxocrawl_wake"
_REMEMBERED = 200_000  # URLs that need not be offered again
_NO_LIMIT = 10**12


class FrontierScheduler(Scheduler):
    """What cannot be stored in the frontier is scheduled in this process, as Scrapy would.

    The engine asks for requests synchronously, and only every five seconds when idle, so claims are not handed to
    it here. A task downloads them and passes them to the spider.
    """

    def open(self, spider: Spider) -> Deferred[None] | None:
        assert self.crawler
        self._crawler, self._engine = self.crawler, self.crawler.engine
        self._offered: set[str] = set()
        self._unsent: dict[str, tuple[bytes, float]] = {}
        self._reasons: set[str] = set()
        self._task: asyncio.Task[None] | None = None
        self._work: Work | None = None
        self._membership: Membership | None = None
        opened = super().open(spider)
        try:
            if not is_asyncio_available():
                raise UserError("TAXOCRAWL_FRONTIER needs the asyncio reactor, which is Scrapy's default")
            catalog = open_catalog(self._crawler.settings)
            self._membership = Membership(catalog, _begin(catalog, spider.name, self._crawler.settings))
        except UserError as error:
            logger.error("%s", error)
            raise CloseSpider("taxocrawl_error", error=True) from None
        self._requests = StoredRequests(self._membership.frontier, spider)
        self._is_due = True  # there may be work from an earlier run, or from other workers
        return opened

    def close(self, reason: str) -> Deferred[None]:
        async def leave() -> None:
            if self._task and self._work:
                self._work.stop()
                await self._task
            if self._membership and reason != "taxocrawl_error":
                self._admit()
                self._membership.leave()

        super().close(reason)
        return deferred_from_coro(leave())

    def has_pending_requests(self) -> bool:
        return self._is_due or self._task is not None or super().has_pending_requests()

    def enqueue_request(self, request: Request) -> bool:
        if _WAKE in request.meta:
            return True
        url = normalize(request.url)
        try:
            if url is None:
                raise Unstorable("it is not for an http or https URL")
            if url in self._offered and not (request.dont_filter or request.method != "GET" or request.body):
                return False
            packed = pack_request(request, self.spider)
        except Unstorable as reason:
            if str(reason) not in self._reasons:
                self._reasons.add(str(reason))
                logger.warning("%s and others like it stay out of the frontier, as %s", request, reason)
            self._crawler.stats.inc_value("taxocrawl/requests/local")
            return super().enqueue_request(request)
        if len(self._offered) >= _REMEMBERED:
            self._offered.clear()
        self._offered.add(url)
        self._unsent.setdefault(url, (packed, request.meta.get("depth", 0) - request.priority))
        self._crawler.stats.inc_value("taxocrawl/requests/shared")
        self._is_due = True
        return True

    def next_request(self) -> Request | None:
        """The engine calls this soon after any request is enqueued, and only while it runs."""
        try:
            self._admit()
        except UserError as error:
            stop_for(self._crawler, error)
        if self._is_due and self._task is None:
            self._is_due = False
            self._task = asyncio.create_task(self._run())
        return super().next_request()

    def _admit(self) -> None:
        unsent, self._unsent = self._unsent, {}
        if unsent:
            self._requests.admit(unsent)

    async def _run(self) -> None:
        membership = self._membership
        assert membership
        try:
            if membership.state == State.FINISHED:  # and then the spider came up with more
                resume(membership.catalog, membership.crawl)
            membership.beat(at_once=True)
            self._work = work = Work(membership, SpiderVisitor(self._crawler, membership, self._requests))
            async for batch in work.batches():
                self._finish(membership, batch["outcomes"])
                batch["filed"].set_result(None)
            if membership.state == State.FULL:
                raise UserError(membership.catalog.health().cause or "Redis was full")
        except Exception as error:
            return stop_for(self._crawler, error)
        finally:
            self._task = None
        if self._engine.running and membership.state == State.FINISHED:
            self._engine.crawl(Request("data:,", meta={_WAKE: True}, dont_filter=True))  # to see if it is idle now
        elif self._engine.running:
            deferred_from_coro(self._engine.close_spider_async(reason=f"taxocrawl_{membership.state}"))
        return None

    def _finish(self, membership: Membership, outcomes: Sequence[Outcome]) -> None:
        self._admit()  # first, so that a crash in between loses nothing
        membership.frontier.finish(
            (o.claim, o.ending, o.arrival.visit.fate if o.arrival else "", o.wait) for o in outcomes
        )
        membership.pages += len(outcomes)


def _begin(catalog: Catalog, spider: str, settings: BaseSettings) -> Crawl:
    """Join or resume this spider's crawl, or begin it afresh if it ran to its end."""
    name = f"{settings['BOT_NAME']}/{spider}" + (f"/{job}" if (job := settings.get("TAXOCRAWL_JOB")) else "")
    values: dict[str, Any] = {
        "depth": 0,
        "delay": settings.getfloat("DOWNLOAD_DELAY"),
        "per_host": settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN") or None,
        "concurrency": settings.getint("CONCURRENT_REQUESTS") or None,
        "retries": min(settings.getint("RETRY_TIMES"), 20) if settings.getbool("RETRY_ENABLED") else 0,
        "max_pages": settings.getint("TAXOCRAWL_MAX_PAGES") or _NO_LIMIT,
    }
    id_ = "scrapy-" + sha256(name.encode()).hexdigest()[:8]
    crawl, crawls = Crawl(id_, CrawlSettings.parse(values), 1, [name], time.time()), Crawls(catalog.store)
    if crawls.states().get(id_) == State.FINISHED and not crawls.beat():
        Frontier(catalog.store, crawl).delete()
    resume(catalog, crawl)
    return crawl
