"""Each paper's experiment, as nearly as the labelled sets allow, as Markdown tables.

python -m benchmarks.papers [DATA_FOLDER] [--paper NAME]...
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import get_args

import numpy as np
from sklearn.naive_bayes import BernoulliNB

from benchmarks import datasets
from benchmarks.datasets import Dataset
from benchmarks.folds import examples_of, folds
from categorizer.methods.anchor_svm import LINKS, TEXT, AnchorSvm
from categorizer.methods.cmac import Cmac
from categorizer.methods.link_rules import LinkRules
from categorizer.methods.link_rules.model import TIE_BREAK
from categorizer.methods.link_rules.voting import Scheme
from categorizer.methods.per_category import membership
from categorizer.methods.semantic_graph import SemanticGraph
from categorizer.methods.terms import page_words
from categorizer.model import Corpus, Example
from categorizer.phrases import PhraseIndex
from categorizer.quality import with_ancestors
from taxonomy.graph import ROOT, Category, Taxonomy

Load = Callable[[str], Dataset]

SCHEMES = get_args(Scheme)
FIELDS = ("anchor", "headings", "paragraph")
SPORT_WORDS = ("sport", "football", "player", "field", "team", "play", "coach", "game")  # the paper's own example
LEAST_POSITIVES = 10  # a category with fewer test pages is left out of the averages
TRIALS, TRAINING_PAGES, TEST_PAGES = 40, 20, 200


def furnkranz(load: Load) -> None:
    """Tables 1, 3 and 4: page accuracy with each university held out in turn."""
    webkb = load("webkb")
    accuracy, precision = [], []
    for fields in (chosen for size in (1, 2, 3) for chosen in combinations(FIELDS, size)):
        right, covered = _rule_predictions(webkb, {field: field in fields for field in FIELDS})
        accuracy.append([" + ".join(fields), *right.mean(axis=0)])
        precision.append([" + ".join(fields), covered.mean(), *right[covered, 1:].mean(axis=0)])
    sizes = Counter(example.categories for example in examples_of(webkb))
    _table("Table 1", ["Features", *SCHEMES], [["none", *[max(sizes.values()) / sizes.total()] * 5], *accuracy])
    _table("Table 3", ["Features", "Recall", *SCHEMES[1:]], precision)
    weight = SCHEMES.index("weight")
    full_text = _rule_predictions(webkb, {"full_text": True})[0][:, weight].mean()
    _table("Table 4", ["Classifier", "Accuracy"], [["links", accuracy[-1][1 + weight]], ["full text", full_text]])


def _rule_predictions(dataset: Dataset, settings: dict[str, bool]) -> tuple[np.ndarray, np.ndarray]:
    """(pages, schemes): whether the prediction is right. (pages,): whether any rule covers one of its links."""
    right, covered = [], []
    for corpus, test in folds(dataset):
        model = LinkRules.fit(dataset.taxonomy, corpus, LinkRules.Options(**settings))
        truth = membership(test, model.categories, dataset.taxonomy)
        votes = {scheme: model.vote([example.document for example in test], scheme) for scheme in SCHEMES}
        right.append(np.column_stack([truth[np.arange(len(test)), v.argmax(axis=1)] for v in votes.values()]))
        covered.append(votes["max"].max(axis=1) > TIE_BREAK)
    return np.vstack(right), np.concatenate(covered)


def glover(load: Load) -> None:
    """Each top category against the rest, on the pages that have inbound links. Figures are means over categories."""
    for name in ("webkb", "schools"):
        dataset = _top_categories(load(name))
        truths, found = [], defaultdict(list)
        for corpus, test in folds(dataset):
            test = [example for example in test if example.document.inbound]
            pages = [example.document for example in test]
            both = AnchorSvm.fit(dataset.taxonomy, corpus, AnchorSvm.Options(loss="hinge"))
            anchors = AnchorSvm.fit(dataset.taxonomy, corpus, AnchorSvm.Options("links", context_words=0, loss="hinge"))
            truths.append(membership(test, both.categories, dataset.taxonomy))
            found["full text"].append(both.outputs(pages, TEXT))
            found["anchors"].append(anchors.outputs(pages))
            found["extended anchors"].append(both.outputs(pages, LINKS))
            found["combination"].append(both.outputs(pages))
        kept = np.vstack(truths).sum(axis=0) >= LEAST_POSITIVES
        truth, outputs = np.vstack(truths)[:, kept], {view: np.vstack(found[view])[:, kept] for view in found}
        uncertain = np.abs(outputs["extended anchors"]) < 1
        rows = [[view, *_accuracies(outputs[view] >= 0, truth), ""] for view in outputs]
        reviewed = np.where(uncertain, truth, outputs["extended anchors"] >= 0)
        rows.append(["review", *_accuracies(reviewed, truth), uncertain.mean()])
        _table(f"{name}, {kept.sum()} categories", ["Classifier", "Positive", "Negative", "Reviewed"], rows)


def _accuracies(said: np.ndarray, truth: np.ndarray) -> list[float]:
    return [((side & (said == truth)).sum(axis=0) / side.sum(axis=0)).mean() for side in (truth, ~truth)]


def dichiu(load: Load) -> None:
    """Sports against the rest of dmoz, with graphs built from more and more."""
    dmoz = _top_categories(load("dmoz"))
    [(corpus, test)] = folds(dmoz)
    examples = [replace(example, categories=example.categories & {"sports"}) for example in corpus.examples]
    taxonomy = Taxonomy([Category("sports", "Sports", keywords=SPORT_WORDS)])
    truth, rows = membership(test, ["sports"], dmoz.taxonomy)[:, 0], []
    for source, learned in (
        ("8 keywords and unlabelled pages", Corpus(pages=[example.document for example in examples])),
        ("8 keywords and 100 examples", Corpus(random.Random(0).sample(examples, 100))),
        (f"8 keywords and {len(examples):,} examples", Corpus(examples)),
    ):
        model = SemanticGraph.fit(taxonomy, learned, SemanticGraph.Options(wordnet=False))
        said = model.score([example.document for example in test])[:, 0] >= model.thresholds[0]
        rows.append([source, truth[said].mean(), said[truth].mean(), (said == truth).mean()])
    title = f"{len(test):,} pages, {truth.mean():.0%} of them Sports"
    _table(title, ["Graphs from", "Precision", "Recall", "Accuracy"], rows)


def cmac(load: Load) -> None:
    """Two-class tasks learned from 20 pages: in each set, the largest leaf against its largest sibling."""
    rows = []
    for name in datasets.NAMES:
        dataset = load(name)
        taxonomy, sizes = dataset.taxonomy, Counter(id_ for e in examples_of(dataset) for id_ in e.categories)
        first, *rest = (taxonomy[id_] for id_, _ in sizes.most_common() if taxonomy.is_leaf(id_))
        second = next(category for category in rest if category.parents == first.parents)
        pair = Taxonomy(Category(category.id, category.name) for category in (first, second))
        pages = [e for e in examples_of(dataset) if e.categories in ({first.id}, {second.id})]
        trials = np.array([_cmac_trial(pair, pages, random.Random(seed)) for seed in range(TRIALS)])
        error = (trials[:, 0] - trials[:, 1]).std(ddof=1) / TRIALS**0.5
        rows.append([f"{name}: {first.name}, {second.name}", *trials.mean(axis=0), error])
    _table(f"Means of {TRIALS} draws", ["Task", "CMAC", "Naive Bayes", "Majority", "Standard error of the gap"], rows)


def _cmac_trial(pair: Taxonomy, pages: list[Example], chance: random.Random) -> list[float]:
    """The accuracy of CMAC, of naive Bayes on the same features, and of always naming the larger class."""
    while True:
        drawn = chance.sample(pages, min(len(pages), TRAINING_PAGES + TEST_PAGES))
        second = membership(drawn, pair.ids, pair)[:, 1]
        known, truth = second[:TRAINING_PAGES], second[TRAINING_PAGES:]
        if 0 < known.sum() < TRAINING_PAGES:
            break
    model = Cmac.fit(pair, Corpus(drawn[:TRAINING_PAGES]))
    outputs, majority = model.outputs([e.document for e in drawn[TRAINING_PAGES:]]), known.mean() > 0.5
    by_cmac = np.where(outputs[:, 0] == outputs[:, 1], majority, outputs[:, 1] > outputs[:, 0])
    presence = PhraseIndex(model.parts[pair.ids[0]].memory).presence([page_words(e.document) for e in drawn])
    by_bayes = BernoulliNB().fit(presence[:TRAINING_PAGES], known).predict(presence[TRAINING_PAGES:])
    return [(said == truth).mean() for said in (by_cmac, by_bayes, majority)]


def _top_categories(dataset: Dataset) -> Dataset:
    taxonomy = dataset.taxonomy
    top = taxonomy.children(ROOT)
    labels = {e.document.url: with_ancestors(taxonomy, e.categories).intersection(top) for e in examples_of(dataset)}
    return dataset._replace(taxonomy=Taxonomy(taxonomy[id_] for id_ in top), labels=labels)


def _table(title: str, header: list[str], rows: Iterable[Sequence[str | float]]) -> None:
    """Shares are printed as percentages."""
    print(f"\n{title}\n\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print("|", " | ".join(cell if isinstance(cell, str) else f"{100 * cell:.1f}" for cell in row), "|", flush=True)


def main() -> None:
    papers = {experiment.__name__: experiment for experiment in (furnkranz, glover, dichiu, cmac)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data_folder", nargs="?", type=Path, default=datasets.DEFAULT_DATA_FOLDER)
    parser.add_argument("--paper", action="append", choices=papers, help="all four by default")
    args = parser.parse_args()
    load = cache(lambda name: datasets.load(name, args.data_folder))
    for name in args.paper or papers:
        print(f"\n## {name}")
        papers[name](load)


if __name__ == "__main__":
    main()
