"""A workspace's status, in words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from taxocrawl.cli.terminal import by_reason, counted, local_time

if TYPE_CHECKING:
    from taxocrawl.operations.status import CrawlStatus, Status

_LINES_SHOWN = 5
_ENDINGS = {
    "finished": "Finished",
    "limited": "Stopped at --max-pages; a higher one resumes",
    "parked": "Stopped, as only parked hosts are left; the same command resumes",
    "paused": "Paused; the same command resumes",
}


def status_lines(status: "Status") -> Iterator[str]:
    yield _row("Pages", _pages(status) + (f", {status.unsettled:,} to settle" if status.unsettled else ""))
    if status.version:
        yield _row("Taxonomy", f"{counted(status.categories, 'category', 'categories')}, version {status.version}")
        yield _row("Model", f"{status.method}, with {counted(status.examples, 'example')} stored")
    else:
        yield _row("Taxonomy", "none yet")
    yield _row("Proposals", f"{status.proposals:,} open")
    limit = f" of {status.memory_limit / 2**20:,.0f} MB" if status.memory_limit else ""
    yield _row(
        "Redis", f"{status.memory_used / 2**20:,.0f} MB{limit}" + (f"; {status.warning}" if status.warning else "")
    )
    if crawl := status.crawl:
        more = f" and {crawl.seed_count - 1:,} more" if crawl.seed_count > 1 else ""
        source = f"from {crawl.seeds[0]}{more}" if crawl.seeds else "a recrawl"
        yield _row("Crawl", f"{crawl.state}, {source}, begun {local_time(crawl.started_at)}")
        yield _row("Queue", f"{crawl.fetched:,} fetched, {crawl.queued:,} queued, {crawl.in_flight:,} in flight")
        if crawl.workers:
            yield _row("Workers", f"{len(crawl.workers)}, at {crawl.rate:,.1f} pages/s")
        for host in crawl.busiest_hosts:
            yield _row("Busiest", f"{host.host}, {host.queued:,} queued")
        yield from _troubles(crawl)


def crawl_summary(status: "Status", fetched_before: int, seconds: float) -> Iterator[str]:
    crawl = status.crawl
    assert crawl
    fetched = crawl.fetched - fetched_before
    if fetched_before and not fetched and crawl.state == "finished":
        yield "This crawl had already finished. `taxocrawl recrawl` revisits its pages, and --restart begins it anew."
    else:
        yield f"{_ENDINGS.get(crawl.state, 'Stopped')}. Fetched {counted(fetched, 'page')} in {seconds:,.1f} s."
    yield _row("Stored", _pages(status))
    yield from _troubles(crawl)


def _troubles(crawl: "CrawlStatus") -> Iterator[str]:
    if crawl.failures:
        hint = f"; `taxocrawl retry` tries {crawl.retryable:,} again" if crawl.retryable else ""
        yield _row("No record", by_reason(crawl.failures) + hint)
    if crawl.refused:
        yield _row("Links left", by_reason(crawl.refused))
    for trap in list(crawl.traps)[:_LINES_SHOWN]:
        yield _row("Trap", trap)
    for host in crawl.parked_hosts[:_LINES_SHOWN]:
        yield _row("Parked", f"{host.host} until {local_time(host.until or 0)} ({host.why}), {host.queued:,} queued")
    if crawl.blocked_hosts:
        yield _row("Blocked", ", ".join(crawl.blocked_hosts))


def _pages(status: "Status") -> str:
    return f"{status.pages:,}, of which {status.labelled:,} labelled"


def _row(name: str, text: str) -> str:
    return f"{name:<11} {text}"
