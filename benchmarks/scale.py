"""Broad crawls of a generated web, as rows of `python -m benchmarks.interfaces`."""

import subprocess
import time
from collections.abc import Iterator

from benchmarks.generated_web import url_of
from benchmarks.rig import bench, serving
from tests.support.servers import children_of

HOSTS, PAGES_PER_HOST = 2000, 25
_WEB = ("-m", "benchmarks.generated_web")
_BROAD = ("--scope", "web", "--depth", 99, "--no-discover")

Row = tuple[str, float]


def growth(times: int) -> Iterator[Row]:
    """Whether a crawl slows down or swells as its frontier and store grow."""
    pages = times * HOSTS * PAGES_PER_HOST
    with bench() as work, serving(*_WEB, times * HOSTS, PAGES_PER_HOST) as web:
        options = ("--max-pages", pages, "--delay", 0, "--proxy", web.url)
        crawl, peak = work.start("crawl", url_of(0), *_BROAD, *options, stderr=subprocess.DEVNULL), 0
        while crawl.poll() is None:
            peak = max([peak, *map(_resident_kilobytes, children_of(crawl.pid))])
            time.sleep(1)
        overall, served, status = web.rate_until_now(), [at for at, _, _ in web.answers()], work.status()
        assert (crawl.returncode, status["pages"], status["unsettled"]) == (0, pages, 0), status
    tenth = pages // 10
    yield "generated web: pages", pages
    yield "  pages/s, settling included", overall
    yield "  last tenth's rate against the first's", (served[tenth] - served[0]) / (served[-1] - served[-1 - tenth])
    yield "  the worker's peak memory, MB", peak / 1024
    yield "  Redis memory a page, KB", status["memory_used"] / pages / 1024


def latency(times: int) -> Iterator[Row]:
    """With the default delay and concurrency, from one seed on each host."""
    hosts, rates = 5 * HOSTS, []
    for seconds in (0, 0.2):
        with bench() as work, serving(*_WEB, hosts, PAGES_PER_HOST, "--latency", seconds) as web:
            (seeds := work.folder / "seeds.txt").write_text("\n".join(map(url_of, range(hosts))))
            work.run("crawl", seeds, *_BROAD, "--max-pages", times * hosts, "--proxy", web.url)
            rates.append(web.rate_until_now())
    yield "broad crawl, default delay: pages/s", rates[0]
    yield "  with 200 ms of latency, against that", rates[1] / rates[0]


def queue(times: int) -> Iterator[Row]:
    """What a URL of 70 characters costs while it waits."""
    for per_host in (PAGES_PER_HOST, 10_000):
        hosts = times * HOSTS * PAGES_PER_HOST // per_host
        yield f"Redis bytes a queued URL, at {per_host:,} to a host", _bytes_a_url(hosts, per_host)


def _bytes_a_url(hosts: int, per_host: int) -> float:
    urls = [
        f"http://www.host-number-{host}.test/articles/2026/an-ordinary-title-{page}.html"
        for host in range(hosts)
        for page in range(per_host)
    ]
    with bench() as work, serving(*_WEB, 1, 1) as web:
        options = ("--max-pages", 1, "--proxy", web.url)
        work.run("crawl", url_of(0), *options)
        before = work.memory()
        (seeds := work.folder / "seeds.txt").write_text("\n".join([url_of(0), *urls]))
        work.run("crawl", seeds, *options)
        return (work.memory() - before) / work.status()["crawl"]["queued"]


def _resident_kilobytes(pid: int) -> int:
    return int(subprocess.run(["ps", "-o", "rss=", "-p", str(pid)], capture_output=True).stdout or 0)
