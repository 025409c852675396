"""How long searches take among many stored pages: `python -m benchmarks.search [--pages N] [--workspace DIR]`."""

import argparse
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from catalog.catalog import Location
from catalog.page import Page
from catalog.pages.entries import Arrival, Visit
from taxocrawl.operations.curating import ImportTaxonomy, apply
from taxocrawl.operations.searching import Query, search, update_index
from taxocrawl.operations.searching.index import index_path
from taxocrawl.workspace import Workspace
from taxonomy.graph import Category, Taxonomy

VOCABULARY, WORDS, SITES, TOPICS = 30_000, 100, 500, 20


def word(rank: int) -> str:
    return "".join("bdfgkmnprt"[int(digit)] + "o" for digit in str(rank))


QUERIES = {
    "a rare word": Query(word(5000)),
    "a word in a twentieth of the pages": Query(word(180)),
    "a word in every page": Query(word(0)),
    "two common words": Query(f"{word(1)} {word(2)}"),
    "a phrase of common words": Query(f'"{word(1)} {word(2)}"'),
    "a word in every page, in a category and a language, by date": Query(word(0), "all", language="en", order="date"),
    "no words, all pages by date": Query(),
    "no words, a category on one site by score": Query(category="all", site="s7.test"),
}


def made_up_pages(count: int) -> Iterator[list[Arrival]]:
    """Their words follow Zipf's law, and nine in ten name one topic."""
    chance, words = np.random.default_rng(0), np.array([word(rank) for rank in range(VOCABULARY)])
    shares = 1 / np.arange(1, VOCABULARY + 1)
    for start in range(0, count, 500):
        arrivals = []
        drawn = chance.choice(words, (min(500, count - start), WORDS), p=shares / shares.sum()).tolist()
        for n, row in enumerate(drawn, start):
            topic = [word(VOCABULARY + n % TOPICS)] * (n % 10 > 0)
            title, text = " ".join(topic + row[:2]), " ".join(topic * 5 + row)
            page = Page(f"http://s{n % SITES}.test/{n}", title, text, language="en")
            arrivals.append(Arrival.of(page, Visit(1_700_000_000 + n)))
        yield arrivals


def run(workspace: Workspace, pages: int) -> None:
    if not workspace.catalog.records.count():
        topics = [Category(f"t{n}", word(VOCABULARY + n), ("all",)) for n in range(TOPICS)]
        apply(workspace, ImportTaxonomy.of(Taxonomy([Category("all", "All"), *topics]), "made up"))
        for arrivals in made_up_pages(pages):
            workspace.catalog.settler.admit(arrivals)
        workspace.settle()
    started = time.process_time()
    update_index(workspace)
    size = index_path(workspace).stat().st_size / 1e6
    print(
        f"{workspace.catalog.records.count():,} pages indexed in {time.process_time() - started:.1f} s; {size:.0f} MB"
    )
    for name, query in QUERIES.items():
        ask, seconds = partial(search, workspace, query), []
        for _ in range(5):
            started = time.process_time()
            total = ask().total
            seconds.append(time.process_time() - started)
        print(f"{1000 * median(seconds):5.0f} ms of CPU  {total:>7,} hits  {name}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=100_000)
    parser.add_argument("--workspace", type=Path, help="keep the pages here for the next run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        location = Location(arguments.workspace or Path(scratch))
        try:
            with Workspace(location, encoder="none") as workspace:
                run(workspace, arguments.pages)
        finally:
            if server := location.server:
                server.stop()


if __name__ == "__main__":
    main()
