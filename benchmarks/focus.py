"""Simulates focused crawls of schools: python -m benchmarks.focus [--data FOLDER]

The model learns from three quarters of the labelled pages. For each of 20 categories of 25 to 230 pages, the figure is
the share of its other pages that 500 fetches find, made 16 at a time from the site's home page.
"""

import argparse
import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from statistics import mean

import xxhash

from benchmarks.datasets import DEFAULT_DATA_FOLDER, Dataset, load_pages
from benchmarks.labels import Bench, split
from catalog.page import Page
from categorizer.encoder import load_encoder
from categorizer.focus import link_priorities
from categorizer.labeller import Labeller

FETCHES, AT_ONCE, CATEGORIES = 500, 16, 20
Prioritize = Callable[[list[Page]], Iterable[Iterable[float]]]


def crawl(pages: Mapping[str, Page], seed: str, prioritize: Prioritize) -> set[str]:
    """A URL keeps the highest priority that it is offered."""
    frontier, fetched = {seed: 1.0}, set[str]()
    while frontier and len(fetched) < FETCHES:
        urls = heapq.nlargest(min(AT_ONCE, FETCHES - len(fetched)), frontier, key=frontier.__getitem__)
        fetched.update(urls)
        for url in urls:
            del frontier[url]
        batch = [pages[url] for url in urls if url in pages]
        for page, priorities in zip(batch, prioritize(batch), strict=True):
            for link, priority in zip(page.links, priorities, strict=True):
                if link.url not in fetched:
                    frontier[link.url] = max(frontier.get(link.url, 0), priority)
    return fetched


def wanted_pages(dataset: Dataset) -> dict[str, set[str]]:
    sizes = Counter(id_ for ids in dataset.labels.values() for id_ in ids)
    eligible = [id_ for id_, size in sizes.items() if 25 <= size <= 230 and dataset.taxonomy.is_leaf(id_)]
    chosen = sorted(eligible, key=lambda id_: xxhash.xxh3_64_intdigest(id_.encode()))[:CATEGORIES]
    test = split(dataset)[1]
    return {id_: {url for url in test if id_ in dataset.labels[url]} for id_ in chosen}


def focused_on(labeller: Labeller, category: str) -> Prioritize:
    def prioritize(batch: list[Page]) -> Iterable[Iterable[float]]:
        links = [[(link.url, link.context) for link in page.links] for page in batch]
        return link_priorities(labeller, category, [page.document("") for page in batch], links)

    return prioritize


def simulate(data: Path, dataset: Dataset, labeller: Labeller) -> dict[str, float]:
    pages, seed = load_pages(data / "schools"), (data / "schools" / "seeds.txt").read_text().strip()
    wanted = wanted_pages(dataset)
    breadth_first = crawl(pages, seed, lambda batch: ([0] * len(page.links) for page in batch))
    focused = {id_: crawl(pages, seed, focused_on(labeller, id_)) for id_ in wanted}
    return {
        "focused": mean(len(urls & focused[id_]) / len(urls) for id_, urls in wanted.items()),
        "breadth-first": mean(len(urls & breadth_first) / len(urls) for urls in wanted.values()),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DEFAULT_DATA_FOLDER)
    parser.add_argument("--vectors", type=Path, default=Path("build/vectors"), help="where vectors are cached")
    arguments = parser.parse_args()
    bench = Bench(arguments.data, load_encoder(cache=arguments.vectors))
    dataset = bench.dataset("schools")
    learn, test = split(dataset)
    for name, share in simulate(arguments.data, dataset, bench.train(dataset, learn, set(test))).items():
        print(f"{name}: {share:.3f}")


if __name__ == "__main__":
    main()
