"""What the encoder makes of pages from the categories' names, with few examples or none."""

import numpy as np
from scipy.special import softmax

from categorizer.encoder import Encoder
from categorizer.methods.default.columns import Columns
from categorizer.methods.default.vocabulary import Floats
from taxonomy.graph import Category, Taxonomy

SHARPNESS = 30
ROUNDS = 2
KEYWORD_SHARE = 0.25
EXAMPLE_WEIGHT = 10
PARENT = 0.2
HANDICAP = 0.05
BALANCE = 0.0
NAME_SHARE = 0.5
SEED_EXAMPLE = 0.5
# MiniLM's cosine between a page and the nearest name, or the nearest example: unrelated below, related above.
NEAR_NAME, NEAR_EXAMPLE = (0.12, 0.28), (0.25, 0.5)


class Prototypes:
    """Each category is a direction among the pages: first its name's, then that of the pages nearest to it."""

    def __init__(self, encoder: Encoder, columns: Columns, embeddings: Floats, keyword_margins: Floats) -> None:
        taxonomy = columns.taxonomy
        wordings = [wording for id_ in columns.owners for wording in _wordings(taxonomy, taxonomy[id_])]
        names = unit_rows(encoder.encode(wordings).reshape(len(columns), -1, embeddings.shape[1]).sum(axis=1))
        self._columns, self._embeddings, self._keyword_margins = columns, embeddings, keyword_margins
        self._near_name = np.interp((embeddings @ names.T).max(axis=1), NEAR_NAME, (0, 1))
        # What all pages share, or all names, tells no category from another.
        self._pages = unit_rows(embeddings - embeddings.sum(axis=0) / (len(embeddings) + 10))
        self._names = unit_rows(names - names.sum(axis=0) / (len(names) + 1))
        self._handicap = HANDICAP * np.array([not taxonomy.is_leaf(id_) for id_ in columns.filing], np.float32)

    def closeness(self, known: np.ndarray, targets: Floats) -> Floats:
        """(pages, filing columns), given the `targets` of the rows `known`."""
        filing = self._columns.groups[0]
        seeds = unit_rows(self._names + SEED_EXAMPLE * targets.T @ self._pages[known])
        first = self._pages @ seeds.T + KEYWORD_SHARE * np.minimum(self._keyword_margins, 1)
        first = first[:, filing] + PARENT * (self._columns.parents @ first.T).T - self._handicap
        closeness = first
        for _ in range(ROUNDS):
            members = softmax(SHARPNESS * closeness, axis=1)
            members[known] = EXAMPLE_WEIGHT * targets[:, filing]
            centres = unit_rows(members.T @ self._pages + self._names[filing])
            closeness = NAME_SHARE * first + (1 - NAME_SHARE) * (self._pages @ centres.T)
            closeness -= (
                BALANCE / SHARPNESS * np.log(softmax(SHARPNESS * closeness, axis=1).mean(axis=0) * len(centres) + 0.2)
            )
        return closeness

    def chances(self, closeness: Floats, rows: np.ndarray, nearest_example: Floats) -> Floats:
        """(rows, columns), low throughout for a page that is near no name and no example."""
        related = np.maximum(self._near_name[rows], np.interp(nearest_example, NEAR_EXAMPLE, (0, 1)))
        filed = softmax(SHARPNESS * closeness[rows], axis=1) * related[:, None].astype(np.float32)
        return np.minimum(filed @ self._columns.above, 1)


def unit_rows(rows: Floats) -> Floats:
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)


def _wordings(taxonomy: Taxonomy, category: Category) -> tuple[str, str, str]:
    parents = " and ".join(taxonomy[parent].name for parent in category.parents)
    details = f"{category.description} {', '.join(category.keywords)}".strip()
    return category.name, f"{parents}: {category.name}".lstrip(": "), f"This page is about {category.name}. {details}"
