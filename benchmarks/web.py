"""How long each screen takes among many stored pages: `python -m benchmarks.web [--pages N] [--workspace DIR]`.

It starts `taxocrawl serve`, asks for every screen over HTTP, and fails if one takes 300 ms.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import httpx
import numpy as np

from benchmarks.search import VOCABULARY, word
from catalog.catalog import Location
from catalog.examples import StoredExample
from catalog.page import Link, Page
from catalog.pages.entries import Arrival, Visit
from categorizer.discovery.proposal import MapPoint, Proposal
from categorizer.document import LinkContext
from taxocrawl.operations.curating import ImportTaxonomy, apply
from taxocrawl.operations.searching import update_index
from taxocrawl.workspace import Workspace
from taxonomy.graph import Category, Taxonomy

TARGET_MS, REPEATS = 300, 7
CATEGORIES, TOPS, MIDDLES = 4000, 20, 200
SITES, WORDS, PROPOSALS, POPULAR = 500, 40, 50, 100


def url(n: int) -> str:
    return f"http://s{n % SITES}.test/{n}"


def made_up_taxonomy() -> Taxonomy:
    """Three levels. One leaf in ten has a second parent."""

    def parents(n: int) -> tuple[str, ...]:
        if n < MIDDLES:
            return (f"c{n % TOPS}",) if n >= TOPS else ()
        return tuple(f"c{TOPS + (n + step) % (MIDDLES - TOPS)}" for step in range(1 + (n % 10 == 0)))

    return Taxonomy(Category(f"c{n}", word(VOCABULARY + n).title(), parents(n)) for n in range(CATEGORIES))


def made_up_pages(count: int) -> Iterator[list[Arrival]]:
    """Their words follow Zipf's law, nine in ten name a category, and each links to one of a few popular pages."""
    chance, words = np.random.default_rng(0), np.array([word(rank) for rank in range(VOCABULARY)])
    shares = 1 / np.arange(1, VOCABULARY + 1)
    for start in range(0, count, 500):
        arrivals = []
        for n, row in enumerate(chance.choice(words, (min(500, count - start), WORDS), p=shares / shares.sum()), start):
            subject = [word(VOCABULARY + int(chance.integers(CATEGORIES)))] * (n % 10 != 9)
            links = [Link(url(n % POPULAR), LinkContext(str(row[0])))] if n >= POPULAR else []
            text = " ".join([*subject, *row, *subject])
            page = Page(url(n), " ".join([*subject, *row[:3]]), text, language="en", links=links)
            arrivals.append(Arrival.of(page, Visit(1_700_000_000 + n)))
        yield arrivals


def made_up_proposals(pages: int) -> Iterator[Proposal]:
    """The unlabelled pages, of which the first proposal has half."""
    unlabelled, chance = [url(n) for n in range(9, pages, 10)], np.random.default_rng(0)
    for n in range(PROPOSALS):
        own = tuple(unlabelled[n :: PROPOSALS * 2] if n else unlabelled[::2])
        shown = [(page, "") for page in own[:100]] + [(url(k), f"c{MIDDLES + k % 5}") for k in range(100)]
        yield Proposal(
            id=f"p{n}",
            kind="new",
            name=word(n + 100),
            terms=tuple(map(word, range(n, n + 10))),
            pages=own,
            typical=own[:5],
            borderline=own[-5:],
            page_count=len(own),
            score=1 - n / PROPOSALS,
            map=tuple(MapPoint(page, *chance.random(2).tolist(), category) for page, category in shown),
        )


def stock(workspace: Workspace, pages: int) -> None:
    catalog = workspace.catalog
    if not catalog.proposals.all():
        apply(workspace, ImportTaxonomy.of(made_up_taxonomy(), "made up"))
        for arrivals in made_up_pages(pages):
            catalog.settler.admit(arrivals, label=False)
        workspace.settle()
        catalog.examples.put(StoredExample(url(n), (f"c{n % CATEGORIES}",)) for n in range(1, pages, 10))
        catalog.proposals.replace_open(list(made_up_proposals(pages)))
    workspace.settle()
    update_index(workspace)


SCREENS = {
    "Overview": "/",
    "Proposals, the largest": "/proposals",
    "Taxonomy": "/taxonomy",
    "Taxonomy, a branch opened": f"/parts/branch?parent=c{TOPS}",
    "Taxonomy, searched": "/taxonomy?q=bo",
    "A top category": "/category?id=c0",
    "A leaf": f"/category?id=c{MIDDLES}",
    "Pages": "/pages",
    "Pages, a word in all of them": f"/pages?text={word(0)}",
    "Pages, unlabelled, far down": "/pages?unlabelled=true&offset=5000",
    "Pages, words in a category by date": f"/pages?text={word(1)}+{word(2)}&category=c0&order=date",
    "A page with many inbound links": f"/page?url={url(1)}",
    "Review": "/review",
    "History": "/history",
}


@contextmanager
def served(location: Location) -> Iterator[httpx.Client]:
    command = [sys.executable, "-m", "taxocrawl", "--encoder", "none", "serve", "--port", "0"]
    with subprocess.Popen(command, env=os.environ | location.to_environment(), stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            base, _, token = server.stdout.readline().decode().strip().partition("/?token=")
            headers = {"Authorization": f"Bearer {token}"}
            with httpx.Client(base_url=base, headers=headers, timeout=60, trust_env=False) as client:
                yield client
        finally:
            server.terminate()


def measure(client: httpx.Client) -> float:
    """Returns the slowest answer, in milliseconds."""
    slowest = 0.0
    print(" first  median  slowest  (ms)")
    for name, path in SCREENS.items():
        taken = []
        for _ in range(REPEATS):
            started = time.perf_counter()
            client.get(path).raise_for_status()
            taken.append(1000 * (time.perf_counter() - started))
        print(f"{taken[0]:6.0f}  {median(taken):6.0f}  {max(taken):7.0f}  {name}", flush=True)
        slowest = max(slowest, *taken)
    return slowest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=100_000)
    parser.add_argument("--workspace", type=Path, help="keep the pages here for the next run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        location = Location(arguments.workspace or Path(scratch))
        try:
            with Workspace(location, encoder="none") as workspace:
                stock(workspace, arguments.pages)
                print(f"{workspace.catalog.records.count():,} pages, {CATEGORIES:,} categories")
            with served(location) as client:
                slowest = measure(client)
        finally:
            if server := location.server:
                server.stop()
    sys.exit(f"A screen took {slowest:.0f} ms; the target is {TARGET_MS}." if slowest >= TARGET_MS else 0)


if __name__ == "__main__":
    main()
