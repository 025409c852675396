"""Pages as sparse unit vectors of stems, cheap enough to make for every page."""

from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from categorizer.discovery.hierarchy import Rows, membership
from categorizer.document import Document
from categorizer.entropy import gain_from_counts
from categorizer.text import content_words, stems, words

# A small collection may be all on one subject. Counting in some pages on none lets that subject's words keep a weight.
UNSEEN_PAGES = 100
_BEST_WORDS = np.array([0.5, 0.25, 0.25])  # what each counts towards distinctness
_SHARED = 0.15  # of a group's pages, for a word to be one of the group's


@dataclass(frozen=True)
class Terms:
    vectors: csr_array  # (pages, stems)
    columns: dict[str, int]  # by stem
    frequency: NDArray[np.intp]  # how many pages have each stem

    def counts(self, rows: Rows) -> NDArray[np.intp]:
        """How many of these pages have each stem."""
        return np.bincount(self.vectors[rows].indices, minlength=self.vectors.shape[1])

    def columns_of(self, text: str) -> list[int]:
        """The columns of the stems of `text`, or none if it has a stem that no page has."""
        found = [self.columns.get(stem, -1) for stem in dict.fromkeys(stems(content_words(text)))]
        return [] if -1 in found else found

    def centres(self, groups: Sequence[Rows]) -> csr_array:
        """(groups, stems), of unit length."""
        sums = membership(groups, self.vectors.shape[0]) @ self.vectors
        return normalize(sums) if groups else sums

    def distinctness(self, rows: Rows, among: Rows | None = None) -> float:
        """In nats, how well the three best words tell these pages from the rest of `among`, or of all pages."""
        counts = self.counts(rows)
        columns = np.flatnonzero(counts >= _SHARED * len(rows))
        frequency, total = (
            (self.frequency, self.vectors.shape[0]) if among is None else (self.counts(among), len(among))
        )
        sizes = np.array([len(rows), max(total - len(rows), UNSEEN_PAGES if among is None else 1)])
        present = np.column_stack([counts[columns], frequency[columns] - counts[columns]])
        if (unseen := sizes.sum() - total) > 0:
            # With few pages to compare, a word may be common anywhere, unless nearly all of the group has it.
            rates = np.minimum(frequency[columns] / total, 1 - (counts[columns] / len(rows)) ** 3)
            present[:, 1] += np.round(unseen * rates).astype(int)
        gains = gain_from_counts(present, sizes)[present[:, 0] / sizes[0] > 2 * present[:, 1] / sizes[1]]
        return float(np.sort(gains)[::-1][:3] @ _BEST_WORDS[: len(gains)] * sizes.sum() * np.log(2))

    def top_words(self, vectors: csr_array, documents: Sequence[Document], count: int) -> list[str]:
        """The heaviest stems of these rows, each as `documents` most often write it."""
        found = Counter(word for document in documents for word in content_words(_text(document)))
        rising = sorted(found, key=found.__getitem__)
        spellings = dict(zip(map(self.columns.get, stems(rising)), rising, strict=True))
        return [
            spellings[column] for column in np.argsort(-vectors.sum(axis=0))[:count].tolist() if column in spellings
        ]

    def by_closeness(self, rows: Rows, to: Rows) -> Rows:
        """`rows`, those most like the pages `to` first."""
        return rows[np.argsort(-(self.vectors[rows] @ self.vectors[to].sum(axis=0)), kind="stable")]


class _Columns(dict[str, int]):
    """The column of each word, which it shares with the others of its stem. Column 0 takes the stop words."""

    def __init__(self) -> None:
        self.by_stem: dict[str, int] = {"": 0}

    def __missing__(self, word: str) -> int:
        self[word] = self.by_stem.setdefault("".join(stems(content_words(word))), len(self.by_stem))
        return self[word]


def read_terms(documents: Sequence[Document]) -> Terms:
    """Weights are TF-IDF. A stem that one page alone has links it to nothing, and is left out."""
    columns = _Columns()
    indices, counts, ends = array("i"), array("f"), array("i", [0])
    for document in documents:
        found = Counter(map(columns.__getitem__, words(_text(document))))
        found.pop(0, None)
        indices.extend(found)
        counts.extend(found.values())
        ends.append(len(indices))
    shape = (len(documents), len(columns.by_stem))
    vectors = csr_array((np.asarray(counts), np.asarray(indices), np.asarray(ends)), shape)
    frequency = np.bincount(vectors.indices, minlength=shape[1])
    rarity = np.log((len(documents) + UNSEEN_PAGES) / np.maximum(frequency, 1)) * (frequency > 1)
    vectors.data[:] = (1 + np.log(vectors.data)) * rarity.astype(np.float32)[vectors.indices]
    vectors.eliminate_zeros()
    return Terms(normalize(vectors, copy=False), columns.by_stem, frequency)


def _text(document: Document) -> str:
    return f"{document.title} {document.title} {document.description} {document.text}"
