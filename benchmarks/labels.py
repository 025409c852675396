"""The default method's accuracy and speed, without Redis: python -m benchmarks.labels [MEASUREMENT...] [--data FOLDER]

A quarter of each set's labelled pages, chosen by the hash of the URL, are tested on. They are stored, without their
labels, while the model is trained, except where a measurement says otherwise.
"""

import argparse
import hashlib
import time
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import Path

from benchmarks.datasets import DEFAULT_DATA_FOLDER, Dataset, load
from categorizer.encoder import Encoder, load_encoder
from categorizer.labeller import Labeller
from categorizer.methods.default import TemplateModel
from categorizer.model import Corpus, Example
from categorizer.model_file import dump_model
from categorizer.quality import Quality, measure
from taxonomy.graph import Category, Taxonomy

Rows = Iterator[tuple[str, dict[str, float]]]
TOPICAL = ("schools", "dmoz")


class Bench:
    def __init__(self, data: Path, encoder: Encoder | None) -> None:
        self.encoder = encoder
        self.dataset = cache(lambda name: load(name, data))

    def train(self, dataset: Dataset, examples: Iterable[str], unseen: Collection[str] = ()) -> Labeller:
        chosen = {url: Example(dataset.documents[url], frozenset(dataset.labels[url])) for url in examples}
        pages = [page for url, page in dataset.documents.items() if url not in chosen and url not in unseen]
        corpus = Corpus(list(chosen.values()), pages, self.encoder)
        return Labeller(dataset.taxonomy, TemplateModel.fit(dataset.taxonomy, corpus))

    def labels(self, names: Iterable[str] = TOPICAL) -> Rows:
        for name in names:
            dataset = self.dataset(name)
            learn, test = split(dataset)
            started = time.process_time()
            labeller = self.train(dataset, learn)
            cost = {"train s": time.process_time() - started, "MB": len(dump_model(labeller.model)) / 1e6}
            yield name, figures(judge(labeller, dataset, test)) | cost | {"ms/page": pace(labeller, dataset)}

    def later(self, names: Iterable[str] = TOPICAL) -> Rows:
        """The test pages are crawled after training."""
        for name in names:
            dataset = self.dataset(name)
            learn, test = split(dataset)
            yield name, figures(judge(self.train(dataset, learn, set(test)), dataset, test))

    def names(self, names: Iterable[str] = TOPICAL) -> Rows:
        for name in names:
            dataset = self.dataset(name)
            yield name, figures(judge(self.train(dataset, ()), dataset, split(dataset)[1]))

    def untrained(self, names: Iterable[str] = TOPICAL) -> Rows:
        for name in names:
            dataset = self.dataset(name)
            labeller = Labeller(dataset.taxonomy, TemplateModel.fit(dataset.taxonomy, Corpus()))
            yield name, figures(judge(labeller, dataset, split(dataset)[1])) | {"ms/page": pace(labeller, dataset)}

    def curve(self, names: Iterable[str] = TOPICAL, sizes: Iterable[int] = (1, 5, 50)) -> Rows:
        """At most so many examples a category."""
        for name in names:
            dataset = self.dataset(name)
            learn, test = split(dataset)
            for size in sizes:
                labeller = self.train(dataset, first_of_each(dataset, learn, size))
                yield f"{name} {size}", figures(judge(labeller, dataset, test))

    def webkb(self) -> Rows:
        """Leave one university out. Pages of the class "other" are stored but not tested."""
        dataset = self.dataset("webkb")
        dataset = dataset._replace(labels={url: ids - {"other"} for url, ids in dataset.labels.items()})
        urls = [url for url, ids in dataset.labels.items() if ids]
        labellings, truths = [], []
        for group in sorted({dataset.groups[url] for url in urls}):
            labeller = self.train(dataset, [url for url in urls if dataset.groups[url] != group])
            test = [url for url in urls if dataset.groups[url] == group]
            labellings += labeller.label([dataset.documents[url] for url in test])
            truths += [frozenset(dataset.labels[url]) for url in test]
        yield "webkb", figures(measure(dataset.taxonomy, truths, labellings))

    def strangers(self) -> Rows:
        """Trained on dmoz Sports alone: the share of Computers pages that get a leaf, stored or crawled later."""
        whole = self.dataset("dmoz")
        kept = {"sports", *whole.taxonomy.descendants("sports")}
        dataset = whole._replace(taxonomy=Taxonomy(category for category in whole.taxonomy if category.id in kept))
        learn, test = ([url for url in part if whole.labels[url] <= kept] for part in split(whole))
        strangers = {url: page for url, page in whole.documents.items() if not whole.labels[url] <= kept}
        for name, unseen in (("stored", {}), ("later", strangers)):
            labeller = self.train(dataset, learn, unseen)
            found = labeller.label(list(strangers.values()))
            leaves = sum(any(dataset.taxonomy.is_leaf(label.id) for label in one.labels) for one in found)
            unlabelled = sum(not one.labels for one in found)
            shares = {"given a leaf": leaves / len(found), "unlabelled": unlabelled / len(found)}
            yield name, figures(judge(labeller, dataset, test)) | shares

    def wide(self) -> Rows:
        """Labelling time with thousands of categories, named after the pages themselves so that many match."""
        dataset = self.dataset("schools")
        titles = [page.title for page in dataset.documents.values()]
        for size in (143, 4000):
            parents = [(str(index // 8 - 1),) if index >= 8 else () for index in range(size)]
            taxonomy = Taxonomy(Category(str(index), titles[index], parents[index]) for index in range(size))
            labeller = Labeller(taxonomy, TemplateModel.fit(taxonomy, Corpus()))
            yield f"{size} categories", {"ms/page": pace(labeller, dataset)}


def split(dataset: Dataset) -> tuple[list[str], list[str]]:
    """The URLs to learn from and those to test on."""
    urls = sorted(dataset.labels, key=lambda url: hashlib.md5(url.encode()).digest()[::-1])
    tested = {url: hashlib.md5(url.encode()).digest()[0] % 4 == 0 for url in urls}
    return [url for url in urls if not tested[url]], [url for url in urls if tested[url]]


def first_of_each(dataset: Dataset, urls: Iterable[str], size: int) -> list[str]:
    taken, chosen = Counter[str](), []
    for url in urls:
        if any(taken[id_] < size for id_ in dataset.labels[url]):
            taken.update(dataset.labels[url])
            chosen.append(url)
    return chosen


def judge(labeller: Labeller, dataset: Dataset, urls: list[str]) -> Quality:
    labellings = labeller.label([dataset.documents[url] for url in urls])
    return measure(dataset.taxonomy, [frozenset(dataset.labels[url]) for url in urls], labellings)


def figures(quality: Quality) -> dict[str, float]:
    overall = quality.overall
    return {"top1": quality.top1, "hF1": overall.f1, "precision": overall.precision, "recall": overall.recall}


def pace(labeller: Labeller, dataset: Dataset, batch: int = 64) -> float:
    """Milliseconds of processor time to label a page."""
    pages = list(dataset.documents.values())[:4000]
    labeller.label(pages[:batch])
    started = time.process_time()
    for start in range(0, len(pages), batch):
        labeller.label(pages[start : start + batch])
    return 1000 * (time.process_time() - started) / len(pages)


def main() -> None:
    measurements = ["labels", "later", "names", "untrained", "curve", "webkb", "strangers", "wide"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measurements", nargs="*", help=f"any of {', '.join(measurements)}; all by default")
    parser.add_argument("--data", type=Path, default=DEFAULT_DATA_FOLDER)
    parser.add_argument("--vectors", type=Path, default=Path("build/vectors"), help="where vectors are cached")
    parser.add_argument("--no-encoder", action="store_true")
    arguments = parser.parse_args()
    if unknown := set(arguments.measurements) - set(measurements):
        parser.error(f"there is no measurement {min(unknown)!r}")
    bench = Bench(arguments.data, None if arguments.no_encoder else load_encoder(cache=arguments.vectors))
    for measurement in arguments.measurements or measurements:
        for name, row in getattr(bench, measurement)():
            print(f"{measurement} {name}:", ", ".join(f"{key} {value:.3f}" for key, value in row.items()), flush=True)


if __name__ == "__main__":
    main()
