"""The state of a workspace and its crawl, at a glance."""

import msgspec

from catalog.keys import PARTITIONS, Key
from catalog.record import ALL, negative
from crawler.crawl import Crawl, Crawls, Heartbeat, State
from crawler.frontier.frontier import Frontier
from crawler.frontier.inspection import busiest_hosts, parked_hosts, progress
from taxocrawl.workspace import Workspace
from taxonomy.graph import ROOT

_HOSTS_SHOWN = 5
_NO_FAILURE = frozenset({"stored", "redirect", "not-modified", "listing"})


class HostStatus(msgspec.Struct, omit_defaults=True):
    host: str
    queued: int
    until: float | None = None
    why: str = ""


class CrawlStatus(msgspec.Struct):
    id: str
    state: str  # a State, or "interrupted" for a running crawl that has no workers
    seeds: list[str]
    seed_count: int
    started_at: float
    rate: float
    fetched: int
    queued: int
    in_flight: int
    retryable: int
    redirects: int
    failures: dict[str, int]  # URLs that gave no record, by reason
    refused: dict[str, int]  # links that were not followed, by reason
    traps: dict[str, int]
    workers: list[Heartbeat]
    busiest_hosts: list[HostStatus]
    parked_hosts: list[HostStatus]
    blocked_hosts: list[str]


class Status(msgspec.Struct):
    pages: int
    labelled: int
    unsettled: int
    examples: int
    proposals: int
    version: int
    method: str
    categories: int
    memory_used: int
    memory_limit: int
    warning: str
    crawl: CrawlStatus | None


def status(workspace: Workspace) -> Status:
    catalog, store = workspace.catalog, workspace.catalog.store
    health, version, crawl = catalog.health(), catalog.versions.current(), Crawls(store).current()
    pages = catalog.records.count(ALL)
    return Status(
        pages,
        pages - catalog.records.count(negative(ROOT)),
        sum(store.send([("ZCARD", store.key(partition, Key.MARKED)) for partition in PARTITIONS])),
        len(catalog.examples),
        len(catalog.proposals.open()),
        version.number,
        version.method,
        len(catalog.versions.taxonomy(version)),
        health.used,
        health.limit,
        health.cause,
        crawl_status(workspace, crawl) if crawl else None,
    )


def crawl_status(workspace: Workspace, crawl: Crawl) -> CrawlStatus:
    crawls, frontier = Crawls(workspace.catalog.store), Frontier(workspace.catalog.store, crawl)
    now, state, workers = progress(frontier), crawls.state(crawl), crawls.beat()
    parked = sorted(parked_hosts(frontier), key=lambda host: -host.queued)
    return CrawlStatus(
        crawl.id,
        "interrupted" if state in (State.RUNNING, State.SEEDING) and not workers else state.value,
        crawl.first_seeds,
        crawl.seed_count,
        crawl.started_at,
        round(sum(worker.rate for worker in workers), 1),
        now.fetched,
        now.queued,
        now.claimed,
        now.failed,
        now.fates.get("redirect", 0),
        {fate: count for fate, count in now.fates.items() if fate not in _NO_FAILURE},
        now.refused,
        now.traps,
        workers,
        [HostStatus(*host) for host in busiest_hosts(frontier, _HOSTS_SHOWN) if host[1]],
        [HostStatus(host.origin, host.queued, host.until, host.why) for host in parked],
        sorted(crawls.blocked()),
    )
