"""The spider that every worker runs."""

import math
import os
from collections.abc import AsyncIterator
from contextlib import aclosing
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import msgspec
import scrapy
from scrapy.exceptions import CloseSpider

from catalog.catalog import Catalog, Location
from catalog.store import StoreError
from catalog.urls import site_of
from crawler.crawl import Crawls, CrawlSettings, State
from crawler.download.fetcher import Fetcher
from crawler.download.pool import allow_connections
from crawler.download.warc import WarcArchive
from crawler.launch import fetch_rules, launch
from crawler.membership import Membership
from crawler.relaunch import Launch
from crawler.seeds import read_seeds
from crawler.visiting import Visitor
from crawler.working import Work
from taxonomy.errors import UserError

_LISTS = ("include", "exclude", "allow_network")


class PagesSpider(scrapy.Spider):
    """`-a seeds=A,B` begins or resumes a crawl, and any crawl setting may follow: `-a depth=2`.

    Without seeds it joins the crawl that is running. Its items are the settled records, once the crawl has ended.
    """

    name = "taxocrawl"
    preset: ClassVar[dict[str, Any]] = {}

    def __init__(self, seeds: str = "", **options: str) -> None:
        super().__init__()
        self._seeds, self._options = seeds, options
        self._work: Work | None = None
        self._membership: Membership | None = None
        self._archive: WarcArchive | None = None
        self._stop_asked = False
        self.error: UserError | None = None

    def stop(self) -> None:
        """Store what has been fetched, give back the other claims, and end."""
        self._stop_asked = True
        if self._work:
            self._work.stop()

    async def start(self) -> AsyncIterator[Any]:
        try:
            names = ("TAXOCRAWL_WORKSPACE", "TAXOCRAWL_REDIS_URL", "TAXOCRAWL_REDIS_PREFIX")
            given = {name: self.settings[name] for name in names if self.settings.get(name)}
            # A worker that replaces a dead one may start in the middle of an outage.
            catalog = Catalog(Location.from_environment({**os.environ, **given}), patient=not self._seeds)
            own = self._launch(catalog) if self._seeds else None
            membership, visitor = self._join(catalog, own)
            while not self._stop_asked:
                self._work = Work(membership, visitor)
                try:
                    async with aclosing(self._work.batches()) as batches:  # type: ignore[type-var]
                        async for batch in batches:
                            yield batch
                    break
                except UserError:
                    if not (own and own.is_lost()):  # with its taxonomy, say. The next beat launches it again.
                        raise
            if membership.state == State.FULL:
                raise UserError(f"{catalog.health().cause or 'Redis was full'}, then run the same command again")
            if not self._stop_asked and (self.settings.getdict("FEEDS") or len(self.settings["ITEM_PIPELINES"]) > 1):
                for record in catalog.records:
                    yield msgspec.to_builtins(record)
        except UserError as error:
            self.error = error
            self.logger.error("%s", error)
            self.crawler.stats.set_value("finish_reason_error", True)  # the exit status of `scrapy crawl`
            raise CloseSpider("error", error=True) from None

    def closed(self, reason: str) -> None:
        if self._archive:
            self._archive.close()
        if self._membership and not isinstance(self.error, StoreError):
            self._membership.leave()

    def _launch(self, catalog: Catalog) -> Launch:
        values = {k: (v,) if k in _LISTS else v for k, v in self._options.items()}
        seeds = read_seeds([self._seeds] if Path(self._seeds[:255]).exists() else self._seeds.split(","))
        for reject in seeds.rejects:
            self.logger.warning("%s", reject)
        settings = CrawlSettings.parse({**self.preset, **values, "proxy": self._proxy()})
        return Launch(catalog, partial(launch, catalog, seeds, settings))

    def _proxy(self) -> str:
        return self._options.get("proxy") or os.environ.get("TAXOCRAWL_PROXY", "")

    def _join(self, catalog: Catalog, own: Launch | None) -> tuple[Membership, Visitor]:
        crawl = own.crawl if own else Crawls(catalog.store).current()
        if crawl is None:
            raise UserError("there is no crawl to join; name its seeds with -a seeds=...")
        catalog.store.patience = math.inf
        allow_connections(crawl.settings.concurrency)
        # These take a moment to load, which would otherwise count against the first downloads' time limit.
        catalog.versions.labeller()
        catalog.settler.pending()
        site_of("http://example.org/")
        fetcher = Fetcher(self.crawler, fetch_rules(crawl.settings, self._proxy()))
        self._archive = WarcArchive(Path(crawl.settings.warc)) if crawl.settings.warc else None
        self._membership = membership = Membership(catalog, crawl, own)
        return membership, Visitor(membership.frontier, fetcher, membership.scope, self._archive)
