"""The splits of the labelled sets into pages to learn from and pages to test on."""

import hashlib
from typing import NamedTuple

from benchmarks.datasets import Dataset
from categorizer.model import Corpus, Example

UNLABELLED = {"other"}  # webkb's pages outside its six classes, which supply links only


class Fold(NamedTuple):
    corpus: Corpus  # the test pages are among its stored pages, without their labels
    test: list[Example]


def examples_of(dataset: Dataset) -> list[Example]:
    return [
        Example(dataset.documents[url], frozenset(categories - UNLABELLED), dataset.groups.get(url, ""))
        for url, categories in dataset.labels.items()
        if categories - UNLABELLED
    ]


def folds(dataset: Dataset) -> list[Fold]:
    """Each group held out in turn if the set has groups, or else the quarter of the pages that a hash picks."""
    examples = examples_of(dataset)
    if dataset.groups:
        tests = [[e for e in examples if e.group == group] for group in sorted({e.group for e in examples})]
    else:
        tests = [[e for e in examples if hashlib.md5(e.document.url.encode()).digest()[0] % 4 == 0]]
    return [Fold(_corpus(dataset, examples, test), test) for test in tests]


def _corpus(dataset: Dataset, examples: list[Example], test: list[Example]) -> Corpus:
    held_out = {example.document.url for example in test}
    learned = {example.document.url: example for example in examples if example.document.url not in held_out}
    return Corpus(list(learned.values()), [page for url, page in dataset.documents.items() if url not in learned])
