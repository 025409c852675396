"""Focused crawls of schools, each in a fresh workspace with an imported model: python -m benchmarks.focus

The model learns from three quarters of the labelled pages. For each of 20 categories of 25 to 230 pages, the figure is
the share of its other pages that 500 fetches find. Those pages were stored, without labels, when the model was trained,
or with --unseen were not.
"""

import argparse
from collections import Counter
from contextlib import closing
from pathlib import Path
from statistics import mean

import xxhash

from benchmarks.datasets import DEFAULT_DATA_FOLDER, Dataset
from benchmarks.labels import Bench, split
from benchmarks.rig import REPLAY, SCHOOLS, bench, serving
from catalog.catalog import Catalog
from categorizer.encoder import load_encoder

FETCHES, CATEGORIES = 500, 20


def wanted_pages(dataset: Dataset) -> dict[str, set[str]]:
    sizes = Counter(id_ for ids in dataset.labels.values() for id_ in ids)
    eligible = [id_ for id_, size in sizes.items() if 25 <= size <= 230 and dataset.taxonomy.is_leaf(id_)]
    chosen = sorted(eligible, key=lambda id_: xxhash.xxh3_64_intdigest(id_.encode()))[:CATEGORIES]
    test = split(dataset)[1]
    return {id_: {url for url in test if id_ in dataset.labels[url]} for id_ in chosen}


def fetched(model: Path, proxy: str, *options: str) -> set[str]:
    with bench() as work:
        work.run("model", "import", model)
        work.run("crawl", SCHOOLS / "seeds.txt", "--max-pages", FETCHES, "--delay", 0, "--proxy", proxy, *options)
        return {record["url"] for record in work.records()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--unseen", action="store_true")
    parser.add_argument("--vectors", type=Path, default=Path("build/vectors"), help="where vectors are cached")
    given = parser.parse_args()
    trainer = Bench(DEFAULT_DATA_FOLDER, load_encoder(cache=given.vectors))
    dataset = trainer.dataset("schools")
    (learn, test), wanted = split(dataset), wanted_pages(dataset)
    labeller = trainer.train(dataset, learn, set(test) if given.unseen else ())
    with bench() as work, serving(REPLAY, SCHOOLS / "pages.warc.gz") as web:
        with closing(Catalog(work.location)) as catalog:
            versions = catalog.versions
            versions.publish(versions.current(), labeller.taxonomy, labeller.model, author="", note="", trained=True)
        work.run("model", "export", model := work.folder / "model.zip")
        plain = fetched(model, web.url)
        print(f"breadth first: {mean(len(urls & plain) / len(urls) for urls in wanted.values()):.3f}")
        shares = [len(urls & fetched(model, web.url, "--focus", id_)) / len(urls) for id_, urls in wanted.items()]
        print(f"focused: {mean(shares):.3f}, from {min(shares):.2f} to {max(shares):.2f}")


if __name__ == "__main__":
    main()
