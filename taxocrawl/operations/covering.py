"""Choosing the few pages whose labels would speak for the most doubtful ones.

This is greedy facility location, weighted by doubt. Doubt alone picks oddities and near copies, and in
`benchmarks.review` teaches no more than pages picked at random.
"""

import heapq
from collections import Counter
from collections.abc import Sequence
from math import sqrt

import numpy as np
from scipy.sparse import csr_array

from categorizer.label import Label
from categorizer.text import content_words

_CHARS_READ = 1000
_OWN_SHARE = 0.01  # what a page gains by speaking for itself, which orders those that are like no other


def doubt(uncertainty: float, candidates: Sequence[Label]) -> float:
    """Highest when a score is near its threshold and no category is likely. A page far from all is in no doubt."""
    return sqrt(uncertainty * (1 - candidates[0].score if candidates else 1))


def opening(title: str, text: str) -> str:
    return f"{title} {text[:_CHARS_READ]}"


def cover(texts: Sequence[str], doubts: Sequence[float], answered: Sequence[str], limit: int) -> list[int]:
    """The places of the texts to ask about, best first. What is like an `answered` one is spoken for already."""
    vectors, weights = _vectors([*texts, *answered]), np.array(doubts, np.float32)
    likeness = (vectors @ vectors[: len(texts)].T).toarray()
    np.fill_diagonal(likeness, 0)
    covered = likeness[len(texts) :].max(axis=0, initial=0)

    def gain(n: int) -> float:
        return float((np.maximum(likeness[n] - covered, 0) @ weights + _OWN_SHARE) * weights[n])

    # Gains only fall, so a page that still leads once its own is brought up to date is the best.
    queue = sorted((-gain(n), n) for n in np.flatnonzero(weights).tolist())
    chosen: list[int] = []
    while queue and len(chosen) < limit:
        _, n = heapq.heappop(queue)
        if (now := gain(n)) and queue and now < -queue[0][0]:
            heapq.heappush(queue, (-now, n))
        else:
            chosen.append(n)
            covered, weights[n] = np.maximum(covered, likeness[n]), 0
    return chosen


def _vectors(texts: Sequence[str]) -> csr_array:
    """Unit rows of TF-IDF, over the words that texts share."""
    counted = [Counter(content_words(text)) for text in texts]
    columns: dict[str, int] = {}
    indices = np.array([columns.setdefault(word, len(columns)) for counts in counted for word in counts], np.int32)
    rows = np.repeat(np.arange(len(texts)), list(map(len, counted)))
    spread = np.bincount(indices)[indices]
    values = (1 + np.log([n for counts in counted for n in counts.values()])) * (1 + np.log(len(texts) / spread))
    shared = spread > 1
    values, rows, indices = values[shared], rows[shared], indices[shared]
    values /= np.sqrt(np.bincount(rows, values**2))[rows]
    return csr_array((values.astype(np.float32), (rows, indices)), shape=(len(texts), len(columns) + 1))
