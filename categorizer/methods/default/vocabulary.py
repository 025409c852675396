"""The terms that a model knows, and documents as TF-IDF vectors over them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from categorizer.document import Document
from categorizer.methods.default.fields import FIELDS, field_texts
from categorizer.methods.default.terms import Keys, Terms
from categorizer.text import STOP_WORDS

Floats = NDArray[np.float32]

BATCH = 64  # documents at a time, so that the arrays stay in the processor's cache
MAX_TERMS = 100_000
STOP_KEYS = np.unique(Terms(sorted(STOP_WORDS)).keys)
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing
_ABSENT, _CROWDED = -1, -2
_FIELD_BITS, _TERM_BITS = 4, 21  # with the 6 bits of BATCH, a (document, term, field) fits an int32


class Entries(NamedTuple):
    """A batch's distinct (document, term, field), in that order. Each field of a document is a unit vector."""

    documents: NDArray[np.int32]
    terms: NDArray[np.int32]  # from len(vocabulary) up, terms that it lacks
    fields: NDArray[np.int32]
    values: Floats


class Vocabulary:
    """A term's index never changes. Terms that it lacks still count in a vector's length, at the highest rarity."""

    def __init__(self, keys: Keys, words: list[str], rarity: Floats) -> None:
        if not len(keys) == len(words) == len(rarity) or len(keys) > 1 << _TERM_BITS - 1:
            raise ValueError("the vocabulary's parts do not fit each other")
        self.keys, self.words, self.rarity = keys, words, rarity  # rarity: inverse document frequency, from 0 to 1
        self._order = np.argsort(keys).astype(np.int32)
        self._sorted = keys[self._order]
        self._bits = min(len(keys).bit_length() + 4, _TERM_BITS - 1) if len(keys) > 4096 else 17
        slots = self._slots(keys)
        self._table = np.full(1 << self._bits, _ABSENT, np.int32)
        self._table[slots] = np.arange(len(keys))
        self._table[np.bincount(slots, minlength=len(self._table)) > 1] = _CROWDED
        self._rarity = np.append(rarity, np.float32(1))

    def __len__(self) -> int:
        return len(self.keys)

    @classmethod
    def of_stop_words(cls) -> Self:
        return cls(STOP_KEYS, [""] * len(STOP_KEYS), np.zeros(len(STOP_KEYS), np.float32))

    @classmethod
    def learn(cls, documents: Sequence[Document], least: int = 2) -> Self:
        """The terms that are in `least` documents or more."""
        found, spellings = [np.empty(0, np.uint64)], {}
        for terms in map(Terms, map(field_texts, batches(documents))):
            keys, first, index = np.unique(terms.keys, return_index=True, return_inverse=True)
            pairs = np.unique(index * BATCH + terms.owners // len(FIELDS))
            found.append(keys[pairs // BATCH])
            for key, occurrence in zip(keys.tolist(), first.tolist(), strict=True):
                if key not in spellings:
                    spellings[key] = terms.spelling(occurrence)
        keys, counts = np.unique(np.concatenate(found), return_counts=True)
        kept = np.argsort(-counts, kind="stable")[: min(MAX_TERMS, int((counts >= least).sum()))]
        rarity = (1 + np.log((len(documents) + 1) / (counts[kept] + 1))) / (1 + np.log((len(documents) + 1) / 2))
        return cls(keys[kept], [spellings[key] for key in keys[kept].tolist()], rarity.astype(np.float32))

    def extended(self, texts: Sequence[str]) -> Self:
        """With every term of `texts`. Documents keep their vectors, as the new terms are as rare as they were."""
        terms = Terms(texts)
        keys, first = np.unique(terms.keys, return_index=True)
        new = self.indices(keys) >= len(self)
        words = [*self.words, *map(terms.spelling, first[new].tolist())]
        return type(self)(
            np.append(self.keys, keys[new]), words, np.append(self.rarity, np.ones(new.sum(), np.float32))
        )

    def indices(self, keys: Keys) -> NDArray[np.int32]:
        """A term that the vocabulary lacks gets an index beyond it, by hash."""
        slots = self._slots(keys)
        if not len(self):
            return slots.astype(np.int32)
        indices = self._table.take(slots)
        crowded = np.flatnonzero(indices == _CROWDED)
        indices[crowded] = self._order.take(np.searchsorted(self._sorted, keys[crowded]), mode="clip")
        lacking = np.flatnonzero(self.keys.take(indices) != keys)
        indices[lacking] = len(self) + slots[lacking]
        return indices

    def entries(self, documents: Sequence[Document]) -> Entries:
        """For BATCH documents at most."""
        terms = Terms(field_texts(documents))
        document, field = np.divmod(np.arange(len(documents) * len(FIELDS), dtype=np.int32), len(FIELDS))
        places = document << _TERM_BITS + _FIELD_BITS | field
        codes = places.take(terms.owners) | self.indices(terms.keys) << _FIELD_BITS
        codes.sort()
        firsts = run_starts(codes)
        counts = np.diff(firsts, append=len(codes)).astype(np.float32)
        codes = codes.take(firsts)
        document, field = codes >> _TERM_BITS + _FIELD_BITS, codes & (1 << _FIELD_BITS) - 1
        term = codes >> _FIELD_BITS & (1 << _TERM_BITS) - 1
        values = (1 + np.log(counts)) * self._rarity.take(term, mode="clip")
        return Entries(document, term, field, unit(values, document * len(FIELDS) + field))

    def _slots(self, keys: Keys) -> NDArray[np.int64]:
        return (keys * _MIXER >> np.uint64(64 - self._bits)).view(np.int64)


def batches(documents: Sequence[Document]) -> Iterator[Sequence[Document]]:
    return (documents[start : start + BATCH] for start in range(0, len(documents), BATCH))


def run_starts(values: NDArray[np.int32]) -> NDArray[np.intp]:
    """Where each run of equal values begins."""
    changes = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=changes[1:])
    return np.flatnonzero(changes)


def unit(values: Floats, owners: NDArray[np.int32]) -> Floats:
    """`values` scaled so that those of each owner make a unit vector."""
    owners = owners.astype(np.intp)
    lengths = np.sqrt(np.bincount(owners, values * values)) + 1e-9
    return values * (1 / lengths).astype(np.float32).take(owners)
