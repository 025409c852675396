"""Accuracy and speed of each method on each labelled set, as a Markdown table.

python -m benchmarks.methods [DATA_FOLDER] [--method NAME[:OPTION=VALUE...]]... [--set NAME]...
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

from benchmarks import datasets
from benchmarks.datasets import Dataset
from benchmarks.folds import folds
from categorizer.encoder import Encoder, load_encoder
from categorizer.labeller import Labeller
from categorizer.methods import DEFAULT_METHOD, METHODS, model_class, parse_options
from categorizer.model_file import dump_model, load_model
from categorizer.quality import measure
from taxonomy.errors import UserError

BATCH = 32  # pages labelled at once, as in a crawl


def figures(dataset: Dataset, method: str, settings: dict[str, str], encoder: Encoder | None) -> list[str]:
    """Top-1 accuracy, hierarchical F1, the share of pages with a label, pages a CPU second, and seconds to train."""
    splits, options = folds(dataset), parse_options(method, settings)
    truths, labellings, training, labelling = [], [], 0.0, 0.0
    for corpus, test in splits:
        start = time.process_time()
        model = model_class(method).fit(dataset.taxonomy, replace(corpus, encoder=encoder), options)
        training += time.process_time() - start
        labeller = Labeller(dataset.taxonomy, load_model(dump_model(model)))
        start = time.process_time()
        for first in range(0, len(test), BATCH):
            labellings += labeller.label([example.document for example in test[first : first + BATCH]])
        labelling += time.process_time() - start
        truths += [example.categories for example in test]
    quality = measure(dataset.taxonomy, truths, labellings)
    labelled = sum(bool(found.labels) for found in labellings) / len(labellings)
    speed = float(f"{len(labellings) / labelling:.2g}")
    seconds = training / len(splits)
    return [f"{quality.top1:.3f}", f"{quality.overall.f1:.3f}", f"{labelled:.1%}", f"{speed:,.0f}", f"{seconds:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data_folder", nargs="?", type=Path, default=datasets.DEFAULT_DATA_FOLDER)
    parser.add_argument("--method", action="append", help="all six by default")
    parser.add_argument("--set", action="append", choices=datasets.NAMES, help="all three by default")
    parser.add_argument("--vectors", type=Path, help="a folder in which to keep the encoder's vectors between runs")
    args = parser.parse_args()

    print("| Set | Method | Top 1 | hF1 | Labelled | Pages/s | Training, s |\n|---|---|--:|--:|--:|--:|--:|")
    for name in args.set or datasets.NAMES:
        dataset = datasets.load(name, args.data_folder)
        for choice in args.method or METHODS:
            method, *settings = choice.split(":")
            encoder = load_encoder(cache=args.vectors) if method == DEFAULT_METHOD else None
            try:
                cells = figures(dataset, method, dict(setting.split("=", 1) for setting in settings), encoder)
            except UserError as error:
                cells = [str(error)]
            print("|", " | ".join([name, f"`{choice}`", *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
