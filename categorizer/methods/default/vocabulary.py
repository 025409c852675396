"""The terms that a model knows, and documents as TF-IDF vectors over them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from categorizer.document import Document
from categorizer.methods.default.fields import FIELDS, field_texts
from categorizer.methods.default.terms import MIXER, Keys, Terms
from categorizer.text import STOP_WORDS

Floats = NDArray[np.float32]

BATCH = 64  # documents at a time, so that the arrays stay in the processor's cache
MAX_TERMS = 60_000
SPELLINGS_COMPARED = 7
RARITY_POWER = 0.65  # of the inverse document frequency; 1 loses a point on schools, 0.5 half a point on dmoz
_STOP_WORDS = Terms(sorted(STOP_WORDS))
STOP_KEYS, _FIRST_STOPS = np.unique(_STOP_WORDS.keys, return_index=True)
_SLOT_BITS = 19
_ABSENT, _CROWDED = -1, -2
_FIELD_BITS, TERM_BITS = 4, 21  # with the 6 bits of BATCH, a (document, term, field) fits an int32


class Entries(NamedTuple):
    """A batch's distinct (document, term, field), in that order. Each field of a document is a unit vector."""

    documents: NDArray[np.int32]
    terms: NDArray[np.int32]  # from len(vocabulary) up, terms that it lacks
    fields: NDArray[np.int32]
    values: Floats


class Vocabulary:
    """A term's index never changes. Terms that it lacks still count in a vector's length, at the highest rarity."""

    def __init__(self, keys: Keys, words: list[str], rarity: Floats, openers: NDArray[np.int32] | None = None) -> None:
        """`openers` are the indices of the words that begin a two-word phrase which is a term itself."""
        if not len(keys) == len(words) == len(rarity) or len(keys) > 1 << TERM_BITS - 1:
            raise ValueError("the vocabulary's parts do not fit each other")
        self.keys, self.words, self.rarity = keys, words, rarity  # rarity: inverse document frequency, from 0 to 1
        self._order = np.argsort(keys).astype(np.int32)
        self._sorted = keys[self._order]
        slots = self._slots(keys)
        self._table = np.full(1 << _SLOT_BITS, _ABSENT, np.int32)
        self._table[slots] = np.arange(len(keys))
        self._table[slots[self._table[slots] != np.arange(len(keys))]] = _CROWDED
        self._rarity = np.append(rarity, np.float32(1))
        self.openers = np.empty(0, np.int32) if openers is None else openers
        self._opens = np.zeros(len(keys) + 1, bool)
        self._opens[self.openers] = True

    def __len__(self) -> int:
        return len(self.keys)

    @classmethod
    def of_stop_words(cls) -> Self:
        return cls(STOP_KEYS, [_STOP_WORDS.spelling(i) for i in _FIRST_STOPS], np.zeros(len(STOP_KEYS), np.float32))

    @classmethod
    def learn(cls, documents: Sequence[Document]) -> Self:
        """The terms that are in most documents, each with its commonest spelling."""
        found = [np.empty(0, np.uint64)]
        spellings: dict[int, list[str]] = {}
        for terms in map(Terms, map(field_texts, batches(documents))):
            keys, first, index = np.unique(terms.keys, return_index=True, return_inverse=True)
            pairs = np.sort(index * BATCH + terms.owners // len(FIELDS))
            found.append(keys[pairs[run_starts(pairs)] // BATCH])
            for key, occurrence in zip(keys.tolist(), first.tolist(), strict=True):
                if len(seen := spellings.setdefault(key, [])) < SPELLINGS_COMPARED:
                    seen.append(terms.spelling(occurrence))
        keys, counts = np.unique(np.concatenate(found), return_counts=True)
        kept = np.argsort(-counts, kind="stable")[:MAX_TERMS]
        rarity = (1 + np.log((len(documents) + 1) / (counts[kept] + 1))) / (1 + np.log((len(documents) + 1) / 2))
        words = [max(seen, key=seen.count) for seen in map(spellings.__getitem__, keys[kept].tolist())]
        return cls(keys[kept], words, (rarity**RARITY_POWER).astype(np.float32))

    def extended(self, keys: Keys, words: Sequence[str], openers: Keys) -> Self:
        """With more terms. Documents keep their vectors, as the new terms are as rare as they were."""
        keys, first = np.unique(keys, return_index=True)
        new = self.indices(keys) >= len(self)
        parts = (
            np.append(self.keys, keys[new]),
            [*self.words, *(words[index] for index in first[new].tolist())],
            np.append(self.rarity, np.ones(new.sum(), np.float32)),
        )
        return type(self)(*parts, np.union1d(self.openers, type(self)(*parts).indices(openers)))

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
        places = document << TERM_BITS + _FIELD_BITS | field
        indices = self.indices(terms.keys)
        phrases, firsts = terms.phrases(np.flatnonzero(self._opens.take(indices, mode="clip")))
        phrase_codes = places.take(terms.owners[firsts]) | (known := self.indices(phrases)) << _FIELD_BITS
        codes = np.append(places.take(terms.owners) | indices << _FIELD_BITS, phrase_codes[known < len(self)])
        codes.sort()
        firsts = run_starts(codes)
        counts = np.diff(firsts, append=len(codes)).astype(np.float32)
        codes = codes.take(firsts)
        document, field = codes >> TERM_BITS + _FIELD_BITS, codes & (1 << _FIELD_BITS) - 1
        term = codes >> _FIELD_BITS & (1 << TERM_BITS) - 1
        values = (1 + np.log(counts)) * self._rarity.take(term, mode="clip")
        return Entries(document, term, field, unit(values, document * len(FIELDS) + field))

    def _slots(self, keys: Keys) -> NDArray[np.int64]:
        return (keys * MIXER >> np.uint64(64 - _SLOT_BITS)).view(np.int64)


def batches(documents: Sequence[Document]) -> Iterator[Sequence[Document]]:
    return (documents[start : start + BATCH] for start in range(0, len(documents), BATCH))


def run_starts(values: NDArray[np.integer]) -> NDArray[np.intp]:
    """Where each run of equal values begins."""
    changes = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=changes[1:])
    return np.flatnonzero(changes)


def unit(values: Floats, owners: NDArray[np.int32]) -> Floats:
    """`values` scaled so that those of each owner make a unit vector."""
    owners = owners.astype(np.intp)
    lengths = np.sqrt(np.bincount(owners, values * values)) + 1e-9
    return values * (1 / lengths).astype(np.float32).take(owners)
