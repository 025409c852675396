"""What the encoder makes of pages from the categories' names, with few examples or none."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax

from categorizer.encoder import Encoder
from categorizer.methods.default.columns import Columns
from categorizer.methods.default.solver import weightiest
from categorizer.methods.default.vocabulary import Floats
from taxonomy.graph import Category, Taxonomy

# These were set by the accuracy from names alone on schools and dmoz, where they move it by a point or less.
SHARPNESS = 25  # of the softmax over closeness
ROUNDS = 3
KEYWORD_SHARE, PARENT_SHARE, NAME_SHARE = 0.25, 0.2, 0.35
HANDICAP = 0.05  # of an internal category against the leaves
EXAMPLE_IN_NAME, EXAMPLE_IN_CENTRE = 0.5, 4  # an example's weight beside the name, and beside a stored page
MOST_FEATURES, MOST_WEIGHTS = 40_000, 20_000_000  # of the centres in words
NEAR_NAME = (0.16, 0.28)  # MiniLM's cosine between a page and the nearest name: unrelated below, related above


class Prototypes:
    """A category starts at its name, and moves towards the centre of the pages nearest to it, in meaning and words."""

    def __init__(
        self, encoder: Encoder, columns: Columns, embeddings: Floats, vectors: csr_array, keyword_margins: Floats
    ) -> None:
        taxonomy = columns.taxonomy
        wordings = [wording for id_ in columns.owners for wording in _wordings(taxonomy, taxonomy[id_])]
        names = _unit_rows(encoder.encode(wordings).reshape(len(columns), -1, embeddings.shape[1]).sum(axis=1))
        self._columns, self._keyword_margins = columns, np.minimum(keyword_margins, 1)
        self.near_name = np.interp((embeddings @ names.T).max(axis=1), NEAR_NAME, (0, 1))
        # What all pages share, or all names, tells no category from another.
        self._pages = _unit_rows(embeddings - embeddings.sum(axis=0) / (len(embeddings) + 10))
        self._names = _unit_rows(names - names.sum(axis=0) / (len(names) + 1))
        # Nor should the few directions in which pages differ most, such as genre, drown the rest.
        variances, directions = np.linalg.eigh(self._pages.T @ self._pages)
        self._whitened = _unit_rows(self._pages @ directions / np.sqrt(variances + variances.mean() + 1e-6))
        self._vectors = vectors[:, weightiest(vectors, min(MOST_FEATURES, MOST_WEIGHTS // len(columns)))[0]]
        self._handicap = HANDICAP * np.array([not taxonomy.is_leaf(id_) for id_ in columns.filing], np.float32)

    def closeness(self, known: NDArray[np.intp], targets: Floats) -> Floats:
        """(pages, filing columns), given the `targets` of the rows `known`."""
        filing = self._columns.groups[0]
        seeds = _unit_rows(self._names + EXAMPLE_IN_NAME * targets.T @ self._pages[known])
        first = self._pages @ seeds.T + KEYWORD_SHARE * self._keyword_margins
        closeness = first = first[:, filing] + PARENT_SHARE * (self._columns.parents @ first.T).T - self._handicap
        for _ in range(ROUNDS):
            members = softmax(SHARPNESS * closeness, axis=1)
            members[known] = EXAMPLE_IN_CENTRE * targets[:, filing]
            centres = members.T @ self._whitened
            centres /= np.linalg.norm(centres, axis=1, keepdims=True) + 0.5  # a centre of no pages stays near zero
            closeness = NAME_SHARE * first + (1 - NAME_SHARE) * (self._whitened @ centres.T) + self._in_words(members)
        return closeness

    def chances(self, closeness: Floats) -> Floats:
        """(pages, columns), if each page belongs somewhere."""
        return np.minimum(softmax(SHARPNESS * closeness, axis=1) @ self._columns.above, 1)

    def _in_words(self, members: Floats) -> Floats:
        """Each page's cosine to each centre of the other pages' term vectors, both less the mean of all."""
        vectors = self._vectors
        mean = vectors.sum(axis=0) / vectors.shape[0]
        centres = vectors.T @ members - mean[:, None] * members.sum(axis=0)
        own = vectors.power(2).sum(axis=1)[:, None] * members
        return (vectors @ centres - own - mean @ centres) / (np.linalg.norm(centres, axis=0) + 1)


def _unit_rows(rows: Floats) -> Floats:
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)


def _wordings(taxonomy: Taxonomy, category: Category) -> tuple[str, str, str]:
    parents = " and ".join(taxonomy[parent].name for parent in category.parents)
    details = f"{category.description} {', '.join(category.keywords)}".strip()
    return category.name, f"{parents}: {category.name}".lstrip(": "), f"This page is about {category.name}. {details}"
