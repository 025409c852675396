"""The paper's page representation: the top stems by TF-IDF, with the title weighted above the body."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from math import hypot, log

import msgspec
from scipy.sparse import csr_array

from categorizer.document import Document
from categorizer.methods.per_category import Count, Fraction
from categorizer.methods.weights import weight_matrix
from categorizer.text import content_words, words

Vector = dict[str, float]  # stem -> weight


class VectorOptions(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    body_weight: Fraction = 0.3
    title_weight: Fraction = 0.7
    emphasis_weight: Fraction = 0.0  # the paper suggests weighting bold and large type, but does not try it
    page_terms: Count = 20
    stem: bool = True
    stop_words: bool = True


class Frequencies(msgspec.Struct, frozen=True):
    pages: int
    by_stem: dict[str, int]  # how many pages have the stem. One that is missing counts as on a single page.


class Vectorizer:
    def __init__(self, options: VectorOptions) -> None:
        self._options = options
        self.words = content_words if options.stop_words else words
        self.stem: Callable[[str], str] = _porter() if options.stem else str

    def word_weights(self, document: Document) -> dict[str, float]:
        """Each word's frequency, weighted by where it occurs."""
        options = self._options
        weights: dict[str, float] = {}
        for text, weight in (
            (document.text, options.body_weight),
            (document.title, options.title_weight),
            (document.emphasis, options.emphasis_weight),
        ):
            for word, count in Counter(self.words(text) if weight else ()).items():
                weights[word] = weights.get(word, 0) + weight * count
        return weights

    def vector(self, word_weights: Mapping[str, float], frequencies: Frequencies) -> Vector:
        """A unit vector of the top stems, by (c1 * body frequency + c2 * title frequency) * log((N + 1) / df)."""
        weights: Vector = {}
        for word, weight in word_weights.items():
            stem = self.stem(word)
            weights[stem] = weights.get(stem, 0) + weight
        pages, having = max(frequencies.pages, 1) + 1, frequencies.by_stem.get
        return top_terms({s: w * log(pages / having(s, 1)) for s, w in weights.items()}, self._options.page_terms)

    def frequencies(self, pages: Sequence[Iterable[str]]) -> Frequencies:
        counts = Counter(stem for page in pages for stem in set(map(self.stem, page)))
        return Frequencies(len(pages), {stem: counts[stem] for stem in sorted(counts) if counts[stem] > 1})

    def spellings(self, pages: Iterable[Iterable[str]]) -> dict[str, str]:
        """For each stem, its word that is on the most pages."""
        counts = Counter(word for page in pages for word in page)
        return {self.stem(word): word for word in sorted(counts, key=lambda word: (counts[word], -len(word), word))}


def page_vectors(documents: Sequence[Document], options: VectorOptions | None = None) -> tuple[csr_array, list[str]]:
    """(documents, stems) with rows of unit length, and a word for each stem. The IDF is that of these documents."""
    vectorizer = Vectorizer(options or VectorOptions())
    pages = [vectorizer.word_weights(document) for document in documents]
    frequencies, spellings = vectorizer.frequencies(pages), vectorizer.spellings(pages)
    stems, matrix = weight_matrix([vectorizer.vector(page, frequencies) for page in pages])
    return matrix.T.tocsr(), [spellings[stem] for stem in stems]


def top_terms(weights: Mapping[str, float], limit: int) -> Vector:
    """The heaviest terms, scaled to unit length."""
    top = heapq.nlargest(limit, zip(weights.values(), weights, strict=True))
    return unit({term: weight for weight, term in top})


def unit(weights: Mapping[str, float]) -> Vector:
    length = hypot(*weights.values())
    return {term: weight / length for term, weight in weights.items()}


@cache
def _porter() -> Callable[[str], str]:
    from nltk.stem.porter import PorterStemmer  # most of a second to import

    return lru_cache(maxsize=2**18)(PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM).stem)
