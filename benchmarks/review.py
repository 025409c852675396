"""Whether answering `review` teaches more than answering for random pages: `python -m benchmarks.review [DATA]`.

A set's own labels play the curator. The default method learns from words alone, and is trained after each batch.
"""

import argparse
import random
from collections.abc import Callable
from pathlib import Path
from statistics import mean, stdev

from benchmarks import datasets
from benchmarks.folds import folds
from categorizer.labeller import Labeller
from categorizer.methods import DEFAULT_METHOD, model_class
from categorizer.model import Corpus, Example
from categorizer.quality import Quality, measure
from taxocrawl.operations.covering import cover, doubt, opening
from taxocrawl.operations.reviewing import LEADERS, SAMPLE
from taxonomy.graph import Taxonomy

STORED, TESTED, BATCH, BATCHES = 3000, 1500, 50, 6
Choice = Callable[[list[Example], list[Example], Labeller], list[int]]


def at_random(pages: list[Example], *_: object) -> list[int]:
    return list(range(BATCH))  # they are shuffled


def most_doubtful(pages: list[Example], _: list[Example], labeller: Labeller) -> list[int]:
    found = labeller.label([page.document for page in pages])
    return sorted(range(len(pages)), key=lambda n: -found[n].uncertainty)[:BATCH]


def as_review_does(pages: list[Example], answered: list[Example], labeller: Labeller) -> list[int]:
    found = labeller.label([page.document for page in pages])
    leaders = sorted(range(len(pages)), key=lambda n: -found[n].uncertainty)[:LEADERS]
    pool = sorted({*leaders, *range(min(SAMPLE, len(pages)))})
    doubts = [doubt(found[n].uncertainty, found[n].candidates) for n in pool]
    return [pool[place] for place in cover(_openings([pages[n] for n in pool]), doubts, _openings(answered), BATCH)]


def _openings(pages: list[Example]) -> list[str]:
    return [opening(page.document.title, page.document.text) for page in pages]


def simulate(taxonomy: Taxonomy, pages: list[Example], test: list[Example], choose: Choice) -> Quality:
    answered: list[Example] = []
    labeller = Labeller(taxonomy, model_class(DEFAULT_METHOD).fit(taxonomy, Corpus()))
    for _ in range(BATCHES):
        chosen = set(choose(pages, answered, labeller))
        answered += [pages[n] for n in chosen]
        pages = [page for n, page in enumerate(pages) if n not in chosen]
        corpus = Corpus(answered, [page.document for page in pages])
        labeller = Labeller(taxonomy, model_class(DEFAULT_METHOD).fit(taxonomy, corpus))
    return measure(taxonomy, [e.categories for e in test], labeller.label([e.document for e in test]))


def compare(dataset: datasets.Dataset, runs: int, choices: tuple[Choice, ...]) -> None:
    corpus, test = folds(dataset)[0]
    for choose in choices:
        qualities = []
        for seed in range(runs):
            pages = random.Random(seed).sample(list(corpus.examples), min(STORED, len(corpus.examples)))
            tested = random.Random(seed).sample(test, min(TESTED, len(test)))
            qualities.append(simulate(dataset.taxonomy, pages, tested, choose))
        columns = zip(*((q.top1, q.overall.f1, q.macro_f1) for q in qualities), strict=True)
        top1, f1, macro = (f"{mean(column):.3f} ± {stdev(column):.3f}" for column in columns)
        print(f"{choose.__name__:16} top1 {top1}  F1 {f1}  macro F1 {macro}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--set", choices=datasets.NAMES, default="dmoz")
    parser.add_argument("--runs", type=int, choices=range(2, 21), default=3, metavar="N")
    arguments = parser.parse_args()
    print(f"{arguments.set}, after {BATCHES} batches of {BATCH} answers; mean and deviation of {arguments.runs} runs")
    compare(datasets.load(arguments.set, arguments.data), arguments.runs, (at_random, most_doubtful, as_review_does))


if __name__ == "__main__":
    main()
