"""Doubt the labels of a leaf that has no examples, where its name does not describe the pages.

A model that learned from names alone files a missing subject under the nearest name, and is sure of it: fencing
becomes Martial arts. Such pages form a community that one of its own words describes far better than that name does.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from categorizer.discovery.coverage import Coverage, Filing
from categorizer.discovery.hierarchy import Rows
from categorizer.discovery.proposal import MIN_PAGES
from categorizer.discovery.space import Space
from categorizer.discovery.subjects import find_subjects
from categorizer.discovery.terms import Terms
from categorizer.document import Document
from taxonomy.graph import Taxonomy

if TYPE_CHECKING:
    from categorizer.encoder import Encoder

_CLOSED = 0.8  # of a community's links stay within it
_DESCRIBED = 0.7  # a name's cosine to the pages over their best word's; it is about 1 where the name is right
_OWN_WORDS = 5
_PAGES_READ = 100
_NAMES_TRIED = 3  # of the leaves that hold most of the community


def without_misfits(
    filing: Filing, taxonomy: Taxonomy, documents: Sequence[Document], space: Space, terms: Terms, encoder: "Encoder"
) -> Filing:
    """`filing`, less the labels that are doubted. `documents` are those of the rows of `space`."""
    by_name = {leaf: rows for leaf, rows in filing.known.items() if leaf not in filing.taught}
    holder = {row: leaf for leaf, rows in by_name.items() for row in rows.tolist()}
    if len(holder) < MIN_PAGES:
        return filing

    def is_misfit(rows: Rows) -> bool:
        leaves = Counter(holder[row] for row in rows.tolist() if row in holder)
        if leaves.total() < MIN_PAGES or space.closedness(rows) < _CLOSED:
            return False
        read = [documents[row] for row in np.sort(rows)[:_PAGES_READ]]
        own = terms.top_words(space.terms[rows], read, _OWN_WORDS)
        categories = [taxonomy[leaf] for leaf, _ in leaves.most_common(_NAMES_TRIED)]
        names = [text for category in categories for text in (category.name, *category.keywords)]
        cosines = encoder.encode([*own, *names]) @ encoder.encode_documents(read).mean(axis=0)
        return bool(own) and cosines[len(own) :].max() < _DESCRIBED * cosines[: len(own)].max()

    unclaimed = replace(Coverage.none(len(space)), settled=filing.settled)
    doubted = np.concatenate([[], *filter(is_misfit, find_subjects(space, unclaimed))])
    known = filing.known | {leaf: np.setdiff1d(rows, doubted) for leaf, rows in by_name.items()}
    return replace(filing, known={leaf: rows for leaf, rows in known.items() if len(rows)})
