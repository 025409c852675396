"""Withhold some leaves and their examples, train, and see whether discovery brings them back.

Usage: python -m benchmarks.discovery [DATA] [--run SET:LEAVES:SALT]... [--method NAME] [--no-encoder] [--no-examples]
"""

import argparse
import hashlib
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path

from benchmarks import datasets
from benchmarks.datasets import Dataset
from categorizer.discovery import METHODS, FiledPage, Proposal, discover
from categorizer.encoder import Encoder, load_encoder
from categorizer.labeller import Labeller
from categorizer.methods import DEFAULT_METHOD, model_class
from categorizer.model import Corpus, Example
from taxonomy.graph import Taxonomy

RUNS = ("schools:12:a", "schools:12:b", "dmoz:10:a")
MIN_LEAF_PAGES = 25
TRAINING_PAGES = 5000  # unlabelled ones


def digest(text: str) -> bytes:
    return hashlib.md5(text.encode()).digest()


def leaves_to_withhold(dataset: Dataset, count: int, salt: str) -> list[str]:
    taxonomy, sizes = dataset.taxonomy, Counter(id_ for ids in dataset.labels.values() for id_ in ids)
    leaves = [c.id for c in taxonomy if c.parents and taxonomy.is_leaf(c.id) and "general" not in c.id]
    return sorted((id_ for id_ in leaves if sizes[id_] >= MIN_LEAF_PAGES), key=lambda id_: digest(salt + id_))[:count]


def examples_of(name: str, dataset: Dataset, withheld: Collection[str]) -> dict[str, frozenset[str]]:
    """Three quarters of the labelled pages, or one quarter of the much larger dmoz."""
    return {
        url: frozenset(ids)
        for url, ids in dataset.labels.items()
        if (digest(url)[0] % 4 == 0) == (name == "dmoz") and ids.isdisjoint(withheld)
    }


def filed_pages(
    dataset: Dataset, taxonomy: Taxonomy, examples: dict[str, frozenset[str]], encoder: Encoder | None
) -> list[FiledPage]:
    """Every page, labelled by a model that is trained on `examples`."""
    documents = [dataset.documents[url] for url in sorted(dataset.documents, key=digest)]
    corpus = Corpus(
        [Example(document, examples[document.url]) for document in documents if document.url in examples],
        [document for document in documents if document.url not in examples][:TRAINING_PAGES],
        encoder,
    )
    labellings = Labeller(taxonomy, model_class(DEFAULT_METHOD).fit(taxonomy, corpus)).label(documents)
    return [
        FiledPage(
            document,
            [(label.id, label.score) for label in labelling.labels],
            [(label.id, label.score) for label in labelling.candidates],
            labelling.negative_of,
            examples.get(document.url),
        )
        for document, labelling in zip(documents, labellings, strict=True)
    ]


def tally(
    dataset: Dataset, withheld: Sequence[str], listed: Sequence[Proposal]
) -> tuple[Counter[str], dict[str, Proposal]]:
    """The counts, and the proposal that recovered each leaf.

    recovered: a proposal matches the leaf's pages at F1 >= 0.5.
    placed: and names at most two parents, one of them true.
    useful: half or more of a proposal belongs to one withheld leaf, counting one for each leaf.
    other: offers to extend a category, or to split one that was a leaf all along.
    """
    taxonomy = dataset.taxonomy
    proposals = [
        (proposal, dataset.labels.keys() & proposal.pages)
        for proposal in listed
        if proposal.kind == "new" or (proposal.kind == "split" and not all(map(taxonomy.is_leaf, proposal.parents)))
    ]
    counts = Counter(withheld=len(withheld), recovered=0, placed=0, useful=0, proposals=len(proposals))
    counts["other"] = len(listed) - len(proposals)
    found = {}
    for leaf in withheld:
        members = {url for url, ids in dataset.labels.items() if leaf in ids}
        matches = [p for p, pages in proposals if 4 * len(pages & members) >= len(pages) + len(members)]
        counts["recovered"] += bool(matches)
        counts["placed"] += any(len(p.parents) <= 2 and set(p.parents) & set(taxonomy[leaf].parents) for p in matches)
        counts["useful"] += any(2 * len(pages & members) >= len(pages) > 0 for _, pages in proposals)
        if matches:
            found[leaf] = matches[0]
    return counts, found


def measure(
    data: Path, runs: Sequence[str], encoder: Encoder | None, method: str = "default", with_examples: bool = True
) -> Counter[str]:
    """Print each run's counts and names, and return the totals."""
    load = cache(datasets.load)
    total: Counter[str] = Counter()
    for run in runs:
        name, count, salt = run.split(":")
        dataset = load(name, data)
        withheld = leaves_to_withhold(dataset, int(count), salt)
        taxonomy = Taxonomy(category for category in dataset.taxonomy if category.id not in withheld)
        pages = filed_pages(dataset, taxonomy, examples_of(name, dataset, withheld) if with_examples else {}, encoder)
        counts, found = tally(dataset, withheld, discover(taxonomy, pages, method=method, encoder=encoder).proposals)
        total.update(counts)
        print(f"{run}: {_line(counts)}", flush=True)
        for leaf, proposal in found.items():
            print(f"  {dataset.taxonomy[leaf].name}: {proposal.name!r} under {', '.join(proposal.parents) or 'root'}")
    print(f"total: {_line(total)}")
    return total


def _line(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", nargs="?", type=Path, default=datasets.DEFAULT_DATA_FOLDER)
    parser.add_argument("--run", action="append", help=f"by default {', '.join(RUNS)}")
    parser.add_argument("--method", choices=METHODS, default="default")
    parser.add_argument("--no-encoder", action="store_true")
    parser.add_argument("--no-examples", action="store_true")
    parser.add_argument("--vectors", type=Path, help="a folder in which to cache the encoder's vectors")
    args = parser.parse_args()
    encoder = None if args.no_encoder else load_encoder(cache=args.vectors)
    measure(args.data, args.run or RUNS, encoder, args.method, not args.no_examples)


if __name__ == "__main__":
    main()
