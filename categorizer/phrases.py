"""Words and phrases of up to three words, counted without making a string for each occurrence."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

LONGEST = 3
BREAK = ""  # put between two words, it keeps a phrase from spanning them

_WORD_BITS = 21  # a phrase's key packs the numbers of its words, and three of these fit an int64
_MAX_WORDS = 2**_WORD_BITS - 1
_BATCH = 256  # documents whose keys are in memory at once

Words = Sequence[str]


class PhraseIndex:
    """Gives each of `phrases` a column. They are distinct, and each is one to three words joined by single spaces."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self.phrases = list(phrases)
        self._numbers: dict[str, int] = {}
        keys = np.fromiter(map(self._add, self.phrases), np.int64, len(self.phrases))
        self._columns = np.argsort(keys).astype(np.int32)
        self._keys = np.append(keys[self._columns], np.iinfo(np.int64).max)  # so that every search lands on a key
        self._longest = max((phrase.count(" ") + 1 for phrase in self.phrases), default=1)

    def __len__(self) -> int:
        return len(self.phrases)

    def counts(self, documents: Sequence[Words]) -> csr_array:
        """(documents, phrases): how often each occurs."""
        return _count(documents, self._numbers, self._longest, self._keys, self._columns)

    def presence(self, documents: Sequence[Words]) -> csr_array:
        """(documents, phrases): 1 where it occurs."""
        return self.counts(documents).sign()

    def _add(self, phrase: str) -> int:
        key = 0
        for word in phrase.split(" "):
            key = key << _WORD_BITS | self._numbers.setdefault(word, len(self._numbers) + 1)
        return key


def find_phrases(
    documents: Sequence[Words], longest: int = LONGEST, min_documents: int = 2
) -> tuple[list[str], csr_array]:
    """The phrases that `min_documents` or more of the documents hold, and their (documents, phrases) presence.

    Shorter phrases come first, then by alphabet, so the columns do not depend on the order of the documents.
    """
    frequency = Counter(chain.from_iterable(documents))
    del frequency[BREAK]
    words = [BREAK, *sorted(word for word, count in frequency.most_common(_MAX_WORDS) if count >= min_documents)]
    numbers = {word: number for number, word in enumerate(words)}

    found = [_occurrences(batch, numbers, longest)[1] for batch in _batches(documents)]
    keys, occurrences = np.unique(np.concatenate(found), return_counts=True)
    keys = keys[occurrences >= min_documents]
    columns = np.arange(len(keys), dtype=np.int32)
    presence = _count(documents, numbers, longest, np.append(keys, np.iinfo(np.int64).max), columns).sign()
    common = np.flatnonzero(presence.sum(axis=0) >= min_documents)

    parts = (keys[common, None] >> _WORD_BITS * np.arange(LONGEST)[::-1]) & _MAX_WORDS
    return [f"{words[a]} {words[b]} {words[c]}".lstrip(" ") for a, b, c in parts.tolist()], presence[:, common]


def _count(
    documents: Sequence[Words],
    numbers: Mapping[str, int],
    longest: int,
    known: NDArray[np.int64],
    columns: NDArray[np.int32],
) -> csr_array:
    blocks = []
    for batch in _batches(documents):
        rows, keys = _occurrences(batch, numbers, longest)
        order = np.argsort(keys)  # sorted keys are found several times faster
        rows, keys = rows[order], keys[order]
        places = np.searchsorted(known, keys)
        hit = known[places] == keys
        entries = np.ones(hit.sum(), np.float32), (rows[hit], columns[places[hit]])
        blocks.append(csr_array(entries, shape=(len(batch), len(columns))))
    return blocks[0] if len(blocks) == 1 else vstack(blocks, format="csr")


def _batches(documents: Sequence[Words]) -> Iterator[Sequence[Words]]:
    return (documents[start : start + _BATCH] for start in range(0, max(len(documents), 1), _BATCH))


def _occurrences(
    documents: Sequence[Words], numbers: Mapping[str, int], longest: int
) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """The row and the key of every run of up to `longest` numbered words."""
    words = chain.from_iterable((*document, BREAK) for document in documents)
    stream = np.fromiter(map(numbers.get, words, repeat(0)), np.int64)
    row_at = np.repeat(np.arange(len(documents), dtype=np.int32), [len(document) + 1 for document in documents])
    starts = np.flatnonzero(stream)
    rows, keys = [row_at[starts]], [stream[starts]]
    for offset in range(1, longest):
        goes_on = stream[starts + offset] > 0
        starts = starts[goes_on]
        rows.append(row_at[starts])
        keys.append(keys[-1][goes_on] << _WORD_BITS | stream[starts + offset])
    return np.concatenate(rows), np.concatenate(keys)
