"""Documents as unit vectors. A term has one column for the whole page, and one for each field."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from categorizer.document import Document
from categorizer.methods.default.fields import FIELDS
from categorizer.methods.default.vocabulary import TERM_BITS, Floats, Vocabulary, batches, run_starts, unit

BLOCKS = ("page", *FIELDS)  # a term's columns, which lie side by side
POOLED = np.array([0.17, 0.3, 1, 0.15, 0.1, 0.04, 0.12, 0.1, 0.08], np.float32)  # each field's part in "page"
PAGE_ONLY = np.eye(len(BLOCKS), dtype=np.float32)[0]


@dataclass(frozen=True)
class Vectorizer:
    vocabulary: Vocabulary
    weights: Floats  # for each of BLOCKS

    @property
    def width(self) -> int:
        return len(self.vocabulary) * len(BLOCKS)

    @property
    def page_share(self) -> np.float32:
        """The length of the "page" part of a vector that has every field."""
        return self.weights[0] / np.linalg.norm(self.weights)

    def vectors(self, documents: Sequence[Document]) -> csr_array:
        """(documents, width). A row is shorter than 1 by the terms that the vocabulary lacks."""
        parts = [self._batch(batch) for batch in batches(documents)] or [csr_array((0, self.width), dtype=np.float32)]
        return parts[0] if len(parts) == 1 else vstack(parts, "csr")

    def contributions(self, document: Document, template: Floats) -> Floats:
        """(terms, blocks): the parts of a margin. That of the whole page is shared among the fields that made it."""
        parts = self.vectors([document]).toarray().reshape(template.shape) * template
        _, terms, fields, values = self.vocabulary.entries([document])
        known = terms < len(template)
        shares = np.zeros((len(template), len(FIELDS)), np.float32)
        shares[terms[known], fields[known]] = (values * POOLED[fields])[known]
        parts[:, 1:] += parts[:, :1] * shares / (shares.sum(axis=1, keepdims=True) + 1e-9)
        parts[:, 0] = 0
        return parts

    def _batch(self, documents: Sequence[Document]) -> csr_array:
        rows, terms, fields, values = self.vocabulary.entries(documents)
        firsts = run_starts(rows << TERM_BITS | terms)
        pooled = unit(np.add.reduceat(values * POOLED.take(fields), firsts), rows.take(firsts))
        apart = np.flatnonzero(self.weights[1:].take(fields))
        rows = np.concatenate((rows.take(firsts), rows.take(apart)))
        columns = np.concatenate(
            (terms.take(firsts) * len(BLOCKS), terms.take(apart) * len(BLOCKS) + fields.take(apart) + 1)
        )
        values = unit(
            np.concatenate((pooled * self.weights[0], values.take(apart) * self.weights[1:].take(fields.take(apart)))),
            rows,
        )
        known = np.flatnonzero((columns < self.width) & (values > 0))
        known = known.take(np.argsort(rows.take(known), kind="stable"))
        edges = np.searchsorted(rows.take(known), np.arange(len(documents) + 1)).astype(np.int32)
        return csr_array((values.take(known), columns.take(known), edges), shape=(len(documents), self.width))
