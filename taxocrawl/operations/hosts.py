"""An operator's hand on a crawl: blocking and forgetting hosts, and trying failures again."""

import time
from collections.abc import Collection
from itertools import islice

from catalog.keys import partition_of_host
from catalog.pages.entries import Arrival, Visit, scan_visits
from catalog.urls import host_of
from crawler.crawl import Crawl, Crawls
from crawler.frontier.frontier import Frontier
from crawler.frontier.inspection import failed_urls, parked_hosts
from crawler.membership import BEAT_SECONDS
from crawler.scope import is_within
from taxocrawl.workspace import Workspace, typed_url
from taxonomy.errors import UserError


def typed_host(text: str) -> str:
    url = typed_url(text.removeprefix("*."))
    if url.count("/") > 3 or not url.endswith("/"):
        raise UserError(f"{text} is more than a host; give only its name, or leave paths out with --exclude")
    return host_of(url).rstrip(".")


def block(workspace: Workspace, host: str, blocked: bool = True) -> bool:
    """Covers every port and subdomain. Tells whether that changed anything."""
    return Crawls(workspace.catalog.store).block(typed_host(host), blocked)


def forget(workspace: Workspace, host: str) -> int:
    """Block a host and delete its pages, with the links that they gave others. Returns how many records went."""
    catalog, hosts = workspace.catalog, frozenset({typed_host(host)})
    [name] = hosts
    if "." not in name and ":" not in name and name != "localhost":
        raise UserError(f"{name} would cover a whole top-level domain; name a site or a host")
    block(workspace, host)
    if Crawls(catalog.store).beat():
        time.sleep(2 * BEAT_SECONDS)  # until every worker has heard, and stores no more of it
    visits = scan_visits(catalog.store, partition_of_host(name))
    urls = (url for url, visit in visits if is_within(url, hosts) and visit.fate != "forgotten")
    before = catalog.records.count()
    while batch := list(islice(urls, 256)):
        catalog.settler.admit(
            (Arrival.without_page(url, Visit(time.time(), "forgotten")) for url in batch), label=False
        )
    workspace.settle()
    return max(0, before - catalog.records.count())


def requeue_failures(workspace: Workspace, reasons: Collection[str] = (), parked: bool = False) -> tuple[Crawl, int]:
    """Put the latest crawl's failed URLs back in its queue. With `parked`, also end the waits of parked hosts."""
    store = workspace.catalog.store
    crawl = Crawls(store).current()
    if crawl is None:
        raise UserError("nothing has been crawled in this workspace yet")
    frontier = Frontier(store, crawl)
    batches = ([url for url, fate in batch if not reasons or fate in reasons] for batch in failed_urls(frontier))
    count = sum(map(frontier.retry, batches))
    if parked:
        hosts = parked_hosts(frontier, -1)
        frontier.unpark(host.origin for host in hosts)
        count += sum(host.queued for host in hosts)
    return crawl, count
