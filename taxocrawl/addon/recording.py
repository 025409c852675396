"""Another project's responses as pages, stored in a workspace or only labelled."""

import os
import time
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace
from scrapy.http import Response
from scrapy.settings import BaseSettings

from catalog.catalog import Catalog, Location
from catalog.page import Page
from catalog.pages.entries import Arrival, Visit
from catalog.store import StoreFull
from catalog.urls import normalize
from categorizer.label import Label
from categorizer.labeller import Labeller
from crawler.crawl import Crawls
from crawler.extraction import extract
from crawler.launch import ensure_taxonomy
from crawler.scope import is_within
from taxocrawl.operations.classifying import classify_pages, file_labeller

_REDIRECTS_READ = "taxocrawl_redirects_read"
_HEADERS = ("Content-Type", "X-Robots-Tag")


class Reading(NamedTuple):
    page: Page | None  # to be labelled
    arrivals: Sequence[Arrival] = ()  # to be stored


def open_catalog(settings: BaseSettings) -> Catalog:
    names = ("TAXOCRAWL_WORKSPACE", "TAXOCRAWL_REDIS_URL", "TAXOCRAWL_REDIS_PREFIX")
    given = {name: str(settings[name]) for name in names if settings.get(name)}
    catalog = Catalog(Location.from_environment({**os.environ, **given}))
    ensure_taxonomy(catalog)
    return catalog


def read_response(response: Response) -> Reading:
    url, now, request = normalize(response.url), time.time(), response.request
    if url is None:
        return Reading(None)
    if response.status in (200, 203):
        kind, robots = (b"\n".join(response.headers.getlist(name)).decode("latin-1") for name in _HEADERS)
        page = extract(url, response.body, kind, robots)
        # A page that asks not to be indexed is not stored, but its items are labelled.
        reading = Reading(replace(page, unfit="") if page.unfit == "noindex" else page, [Arrival.of(page, Visit(now))])
    else:
        reading = Reading(None, [Arrival.without_page(url, Visit(now, f"http-{response.status}"))])
    if request is None or request.method != "GET":  # the answer to a form is not what its URL stands for
        return Reading(reading.page)

    return Reading(reading.page, [*_redirects(request.meta, url, now), *reading.arrivals])


def _redirects(meta: dict[str, Any], url: str, now: float) -> Iterator[Arrival]:
    # A spider may copy one response's meta to other requests, and Scrapy then adds to the redirects listed there.
    urls, start = meta.get("redirect_urls", ()), meta.get(_REDIRECTS_READ, 0)
    if urls:
        meta[_REDIRECTS_READ] = len(urls)
    hops = pairwise([*map(normalize, urls[start:]), url])
    for (source, target), reason in zip(hops, meta.get("redirect_reasons", ())[start:], strict=False):
        if source and target and source not in (target, url):
            yield Arrival.of(Page(source, redirect=target), Visit(now), temporary=reason not in (301, 308))


class ModelRecorder:
    """Labels with an exported model, and stores nothing."""

    def __init__(self, path: str) -> None:
        self._labeller = file_labeller(Path(path))

    def record(self, readings: Sequence[Reading]) -> list[list[Label]]:
        return _classify(self._labeller, [reading.page for reading in readings])

    def close(self) -> None:
        pass


class WorkspaceRecorder:
    """Stores pages and links as a crawl does, so labels take account of inbound links and curators' decisions."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def record(self, readings: Sequence[Reading]) -> list[list[Label]]:
        catalog, blocked = self._catalog, Crawls(self._catalog.store).blocked()
        if (health := catalog.health()).pressure:
            raise StoreFull(health.cause)
        arrivals = {arrival.url: arrival for reading in readings for arrival in reading.arrivals}
        catalog.settler.admit(arrival for url, arrival in arrivals.items() if not is_within(url, blocked))

        stored = {n: page.url for n, (page, its_arrivals) in enumerate(readings) if page and its_arrivals}
        ids = {n: id_ for n, id_ in zip(stored, catalog.records.resolve([*stored.values()]), strict=True) if id_}
        records = zip(ids, catalog.records.load([*ids.values()], with_text=False), strict=True)
        known = {n: record.labels for n, record in records if record}
        _, labeller = catalog.versions.labeller()
        assert labeller  # the workspace has a taxonomy
        others = _classify(labeller, [None if n in known else r.page for n, r in enumerate(readings)])
        return [known.get(n, labels) for n, labels in enumerate(others)]

    def close(self) -> None:
        if not Crawls(self._catalog.store).beat():
            self._catalog.settler.settle_all()
        self._catalog.close()


def _classify(labeller: Labeller, pages: Sequence[Page | None]) -> list[list[Label]]:
    labellings = iter(classify_pages(labeller, [page for page in pages if page]))
    return [next(labellings).labels if page else [] for page in pages]
