"""A workspace's figures for Prometheus. They are read from Redis at each scrape, so they cover every worker."""

import logging
from collections.abc import Iterator, Mapping
from wsgiref.simple_server import WSGIServer

from prometheus_client import CollectorRegistry, generate_latest, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from catalog.cursor import Cursor
from catalog.feed import Feed
from catalog.readers import Readers
from catalog.record import negative, under
from catalog.store import StoreError
from taxocrawl.operations.status import CrawlStatus, status
from taxocrawl.workspace import Workspace
from taxonomy.errors import UserError
from taxonomy.graph import ROOT

logger = logging.getLogger(__name__)
_PATIENCE = 2  # seconds of an outage to sit out; Prometheus gives a scrape ten


def metrics_text(workspace: Workspace) -> bytes:
    return generate_latest(_registry(workspace))


def serve_metrics(workspace: Workspace, port: int, host: str = "127.0.0.1") -> WSGIServer:
    """In a thread, until the server's `shutdown` is called."""
    workspace.catalog.store.patience = _PATIENCE
    try:
        return start_http_server(port, host, _registry(workspace))[0]
    except OSError as error:
        raise UserError(f"cannot listen on {host}:{port} ({error.strerror})") from None


def _registry(workspace: Workspace) -> CollectorRegistry:
    registry = CollectorRegistry()
    registry.register(_Collector(workspace))
    return registry


class _Collector:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def collect(self) -> list[Metric]:
        try:
            metrics = [*self._pages(), *self._labels(), *self._readers()]
        except StoreError as error:
            logger.warning("%s", error)
            metrics = []
        return [_gauge("up", "1 if Redis answers", bool(metrics)), *metrics]

    def _pages(self) -> Iterator[Metric]:
        now = status(self._workspace)
        yield _gauge("pages", "Records", now.pages)
        yield _gauge("pages_labelled", "Records with a label", now.labelled)
        yield _gauge("pages_unsettled", "Pages waiting to be labelled, or labelled again", now.unsettled)
        yield _gauge("proposals", "Open proposals", now.proposals)
        yield _gauge("version", "The version of the taxonomy and model", now.version)
        yield _gauge("redis_used_bytes", "Memory that Redis uses", now.memory_used)
        yield _gauge("redis_limit_bytes", "Its limit, or 0 for none", now.memory_limit)
        if now.crawl:
            yield from _crawl(now.crawl)

    def _labels(self) -> Iterator[Metric]:
        catalog = self._workspace.catalog
        counts, taxonomy = catalog.records.counts(), catalog.versions.taxonomy()
        pages = {id_: counts[under(id_)] for id_ in taxonomy.ids}
        internal = [ROOT, *(id_ for id_ in taxonomy.ids if not taxonomy.is_leaf(id_))]
        yield _gauges("category_pages", "Records in a category or its descendants", "category", pages)
        negatives = {id_: counts[negative(id_)] for id_ in internal}
        yield _gauges("negative_examples", "Records that match no child of a category", "category", negatives)

    def _readers(self) -> Iterator[Metric]:
        store = self._workspace.catalog.store
        readers = Readers(store).recent()
        lags = {name: Feed(store).lag(reader.cursor) for name, reader in readers.items()}
        seconds = {name: float("inf") if lag is None else lag for name, lag in lags.items()}
        yield _gauges("feed_lag_seconds", "Age of a reader's oldest unread change", "reader", seconds)
        busy = {name: Cursor.parse(reader.cursor).snapshot is not None for name, reader in readers.items()}
        yield _gauges("feed_in_snapshot", "1 while a reader is being sent every record", "reader", busy)


def _crawl(crawl: CrawlStatus) -> Iterator[Metric]:
    yield _gauges("crawl_state", "1 for the state of the latest crawl", "state", {crawl.state: 1})
    yield _gauge("workers", "Live workers", len(crawl.workers))
    yield _gauge("queue_urls", "URLs waiting to be fetched", crawl.queued)
    yield _gauge("in_flight_urls", "URLs that workers hold", crawl.in_flight)
    yield _gauge("parked_hosts", "Hosts that asked for a long pause", len(crawl.parked_hosts))
    yield CounterMetricFamily("taxocrawl_fetched", "URLs fetched by the latest crawl", crawl.fetched)
    # These fall when `retry` queues the URLs again, which a counter may not.
    yield _gauges("failed_urls", "URLs of the latest crawl that gave no record", "reason", crawl.failures)
    yield _gauges("refused_links", "Links that the latest crawl did not follow", "reason", crawl.refused)


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"taxocrawl_{name}", meaning, value)


def _gauges(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"taxocrawl_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
