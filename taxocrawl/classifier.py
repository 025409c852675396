"""The Python API's classifier, which needs no Redis once it has its model."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice, repeat
from os import PathLike
from pathlib import Path
from typing import Any

from categorizer.labeller import BATCH, Labeller
from taxocrawl.operations.classifying import Classification, classify_html, classify_texts, file_labeller
from taxonomy.graph import Taxonomy


class Classifier:
    """One version of a taxonomy and its model. There is a result for each input, in order, and nothing is stored."""

    def __init__(self, labeller: Labeller) -> None:
        self._labeller = labeller

    @property
    def taxonomy(self) -> Taxonomy:
        return self._labeller.taxonomy

    def classify(self, texts: Iterable[str], titles: Iterable[str] | None = None) -> list[Classification]:
        return list(self._in_batches(classify_texts, texts, titles))

    def classify_html(self, pages: Iterable[str | bytes], urls: Iterable[str] | None = None) -> list[Classification]:
        """Read as a crawl reads them: menus and footers are left out, and bytes are decoded as they declare."""
        return list(self._in_batches(classify_html, pages, urls))

    def _in_batches(
        self, classify: Callable[..., list[Classification]], inputs: Iterable[Any], extras: Iterable[str] | None
    ) -> Iterator[Classification]:
        if isinstance(inputs, str | bytes) or isinstance(extras, str):
            raise TypeError("give a list, even of one")
        pairs = zip(inputs, repeat("") if extras is None else extras, strict=extras is not None)
        while batch := list(islice(pairs, BATCH)):
            yield from classify(self._labeller, *zip(*batch, strict=True))


def load_classifier(path: str | PathLike[str]) -> Classifier:
    """From a file that `taxocrawl model export` wrote."""
    return Classifier(file_labeller(Path(path)))
