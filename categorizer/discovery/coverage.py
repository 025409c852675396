"""How far the present categories account for each part of the space.

Labels alone cannot say: the pages of a missing category are often given a sibling's. Examples can. Where a category
has them, they lie among its pages at some rate, so each stands for so many pages, and a region with far fewer than
its size predicts is one that no category covers. For a category with few examples or none, its labels must do.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import rel_entr

from categorizer.discovery.hierarchy import Rows
from categorizer.discovery.proposal import FiledPage
from categorizer.discovery.space import Space
from taxonomy.graph import Taxonomy

_MIN_RATE = 0.08  # where examples are rarer, a group needs 150 pages before their absence means anything
_MAX_RATE = 0.75  # nothing is certain, so one stray example does not undo a group
_PRIOR_EXAMPLES = 20  # a category with fewer leans on the rate of all


@dataclass(frozen=True)
class Filing:
    known: dict[str, Rows]  # the pages that show where each leaf lies
    taught: list[str]  # the leaves that have enough examples to be known by those alone
    settled: NDArray[np.bool_]  # examples of a leaf, which no new category may take

    @classmethod
    def of(cls, taxonomy: Taxonomy, pages: Sequence[FiledPage]) -> "Filing":
        examples: dict[str, list[int]] = defaultdict(list)
        labelled: dict[str, list[int]] = defaultdict(list)
        settled = np.zeros(len(pages), bool)
        for row, page in enumerate(pages):
            for leaf in leaves_of(taxonomy, page):
                settled[row] = page.example_of is not None
                (examples if settled[row] else labelled)[leaf].append(row)
        filed = {leaf: examples[leaf] + labelled[leaf] for leaf in sorted({*examples, *labelled})}
        taught = [leaf for leaf, rows in filed.items() if len(examples[leaf]) >= _MIN_RATE * len(rows)]
        if 2 * len(taught) > len(filed):  # then a leaf with far more labels than examples holds another's pages
            taught = [leaf for leaf in filed if examples[leaf]]
        known = filed | {leaf: examples[leaf] for leaf in taught}
        return cls({leaf: np.array(rows) for leaf, rows in known.items()}, taught, settled)


@dataclass(frozen=True)
class Coverage:
    claims: NDArray[np.float64]  # how many pages each one accounts for; the mean is 1 in a known region
    settled: NDArray[np.bool_]
    known: dict[str, Rows]
    rate: float  # the share of a known region's pages that make a claim

    @classmethod
    def none(cls, count: int) -> "Coverage":
        return cls(np.zeros(count), np.zeros(count, bool), {}, _MAX_RATE)

    def surprise(self, rows: Rows, other_examples: int) -> float:
        """In nats, how unlikely it is that so many pages of known categories would make so few claims.

        `other_examples` are those of internal categories. They claim nothing, but show that examples reach here.
        """
        seen = min(self.claims[rows].mean() * self.rate + other_examples / len(rows), self.rate)
        return len(rows) * float(rel_entr(seen, self.rate) + rel_entr(1 - seen, 1 - self.rate))


def measure_coverage(filing: Filing, space: Space) -> Coverage:
    claims = np.zeros(len(space))
    for rows in filing.known.values():
        claims[rows] = 1
    density = space.around(filing.settled.astype(float))
    rate = max(float(density[filing.settled].mean()), _MIN_RATE) if filing.taught else _MAX_RATE
    for rows in map(filing.known.__getitem__, filing.taught):
        claims[rows] = (len(rows) + _PRIOR_EXAMPLES) / (density[rows].sum() + _PRIOR_EXAMPLES * rate)
    return Coverage(claims, filing.settled, filing.known, min(rate, _MAX_RATE))


def leaves_of(taxonomy: Taxonomy, page: FiledPage) -> list[str]:
    """The leaves that a person gave the page, or else the model."""
    ids = [id_ for id_, _ in page.labels] if page.example_of is None else sorted(page.example_of)
    return [id_ for id_ in map(taxonomy.current, ids) if id_ and taxonomy.is_leaf(id_)]
