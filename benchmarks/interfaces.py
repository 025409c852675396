"""Time what users call, at a usual size and at ten times that: python -m benchmarks.interfaces

The usual size is the schools set. Ten times that is ten copies of it, each with a host and titles of its own.
"""

import argparse
import gzip
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from pathlib import Path
from statistics import median

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

import taxocrawl
from benchmarks import scale
from benchmarks.datasets import DEFAULT_DATA_FOLDER
from benchmarks.extraction import responses
from benchmarks.rig import ALL_CORES, FIRST_CORE, LAST_CORE, REPLAY, SCHOOLS, bench, serving
from benchmarks.scale import Row

TAXONOMIES = SCHOOLS.parent / "formats" / "taxonomies"
# How many cores the crawl and its Redis have, and which the test server has.
_PLACES = {"apart": (1, LAST_CORE), "together": (1, FIRST_CORE), "free": (None, ALL_CORES)}
_responses = cache(responses)
_scratch = tempfile.TemporaryDirectory()
_FOLDER = Path(_scratch.name)


@cache
def corpus(times: int) -> tuple[Path, Path]:
    """An archive of so many copies of the set, and their seeds."""
    archive, seeds = _FOLDER / f"{times}.warc.gz", _FOLDER / f"{times}.txt"
    hosts = ["schools.test", *(f"schools{copy}.test" for copy in range(1, times))]
    pages = _responses(SCHOOLS)
    with gzip.open(archive, "wb", compresslevel=1) as file:
        writer = WARCWriter(file, gzip=False)
        for copy, host in enumerate(hosts):
            for url, body, content_type in pages:
                body = body.replace(b"</title>", b" (copy %c)</title>" % (96 + copy)) if copy else body
                body = body.replace(hosts[0].encode(), host.encode())
                fields = [("Content-Type", content_type), ("Content-Length", str(len(body)))]
                head = StatusAndHeaders("200 OK", fields, protocol="HTTP/1.1")
                url = url.replace(hosts[0], host)
                writer.write_record(writer.create_warc_record(url, "response", BytesIO(body), http_headers=head))
    seeds.write_text("".join((SCHOOLS / "seeds.txt").read_text().replace(hosts[0], host) for host in hosts))
    return archive, seeds


@cache
def model(large: bool) -> Path:
    """Trained on the set's own taxonomy and examples, or on the names of PhySH's 3,925 concepts."""
    with bench() as work:
        work.run("taxonomy", "import", next(TAXONOMIES.glob("physh*")) if large else SCHOOLS / "taxonomy.yaml")
        work.run("ingest", corpus(1)[0])
        if not large:
            work.run("examples", "add", SCHOOLS / "labels.csv")
        work.run("train")
        work.run("model", "export", path := _FOLDER / f"model-{large}.zip")
    return path


@cache
def crawled(times: int, workers: int = 1, place: str = "apart", large: bool = False) -> tuple[float, float]:
    """Pages a second, and bytes of Redis memory a page."""
    (archive, seeds), (cores, servers_cores) = corpus(times), _PLACES[place]
    with bench(cores) as work, serving(REPLAY, archive, cores=servers_cores) as web:
        work.run("model", "import", model(large))
        before = work.memory()
        options = ("--scope", "site", "--depth", 99, "--max-pages", 10**6, "--delay", 0, "--per-host", 16 * workers)
        work.run("crawl", seeds, *options, "--workers", workers, "--proxy", web.url, "--no-discover")
        rate, pages = web.rate_until_now(), work.status()["pages"]
        assert pages == len(_responses(SCHOOLS)) * times, pages
        return rate, (work.memory() - before) / pages


def crawling(times: int) -> Iterator[Row]:
    rate, memory = crawled(times)
    yield "crawl on one core, Redis included: pages/s", rate
    yield "  Redis memory a page, KB", memory / 1024
    two = crawled(times, 2, "free")[0]
    yield "  two workers against one, on all cores", two / crawled(times, 1, "free")[0]
    yield "  the same, with one worker and its servers on one core", two / crawled(times, 1, "together")[0]
    yield "  3,925 categories against 143", crawled(times, large=True)[0] / rate


def through_scrapy(times: int) -> Iterator[Row]:
    archive, seeds = corpus(times)
    with bench() as work, serving(REPLAY, archive) as web:
        work.run("model", "import", model(False))
        options = {"seeds": seeds, "scope": "site", "depth": 99, "max_pages": 10**6, "delay": 0, "per_host": 16}
        given = [part for name, value in {**options, "proxy": web.url}.items() for part in ("-a", f"{name}={value}")]
        environment = {**os.environ, **work.location.to_environment()}
        subprocess.run([sys.executable, "-m", "scrapy", "crawl", "taxocrawl", *given], env=environment, check=True)
        rate = web.rate_until_now()
    yield "scrapy crawl against taxocrawl crawl", rate / crawled(times, 1, "free")[0]


def commands(times: int) -> Iterator[Row]:
    crawl_rate = crawled(times)[0]
    with bench() as work:
        work.run("model", "import", model(False))
        seconds = work.seconds("ingest", corpus(times)[0])
        pages = work.status()["pages"]
        yield "pages stored", pages
        yield "ingest, against the crawl's pages/s", pages / seconds / crawl_rate
        yield "--help, s", median(work.seconds("--help") for _ in range(5))
        yield "status, s", median(work.seconds("status") for _ in range(5))
        yield "export: pages/s", pages / work.seconds("export", "-o", work.folder / "pages.jsonl")
        yield "feed from the start: pages/s", pages / work.seconds("feed")
        with taxocrawl.open_workspace(work.location.folder) as workspace:
            texts, classifier = [record.text for record in workspace.records()], workspace.classifier()
            category = next(c.id for c in workspace.taxonomy if len(c.parents) == 1)
        started = time.monotonic()
        classifier.classify(texts)
        yield "classify from Python, against the crawl's pages/s", pages / (time.monotonic() - started) / crawl_rate
        yield "relabel after moving a category: pages/s", pages / work.seconds("category", "move", category, "root")
        work.run("examples", "add", SCHOOLS / "labels.csv")
        work.run("train", "--force")
        yield "train with 3,397 examples, vectors cached, s", work.seconds("train", "--force")


PARTS = {part.__name__: part for part in (commands, crawling, through_scrapy, scale.queue, scale.latency, scale.growth)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--sizes", nargs="+", type=int, default=[1, 10])
    given = parser.parse_args()
    os.environ.setdefault("TAXOCRAWL_CACHE", str(_FOLDER / "cache"))
    print(f"{'':58}" + "".join(f"{f'x {times}':>12}" for times in given.sizes))
    for name in given.only:
        if PARTS[name].__module__ == __name__ and not SCHOOLS.is_dir():
            print(f"({name} is skipped: the evaluation data is not at {DEFAULT_DATA_FOLDER})")
            continue
        rows = defaultdict(list)
        for times in given.sizes:
            for what, figure in PARTS[name](times):
                rows[what].append(f"{figure:12,.{0 if figure >= 100 else 1 if figure >= 10 else 2}f}")
        print("\n".join(f"{what:58}{''.join(figures)}" for what, figures in rows.items()), flush=True)


if __name__ == "__main__":
    main()
