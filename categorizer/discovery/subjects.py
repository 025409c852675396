"""Find the subjects among pages that nothing accounts for.

Seeds come from the tree of communities. Then, by turns, each group's edge is redrawn by a classifier, and groups that
are less distinct than the present categories are joined. So the taxonomy sets the resolution, and nobody has to.
"""

import numpy as np
from sklearn.preprocessing import normalize

from categorizer.discovery.coverage import Coverage
from categorizer.discovery.hierarchy import Rows, community_tree, membership
from categorizer.discovery.proposal import MIN_PAGES
from categorizer.discovery.space import Space, Vectors

# These were set on leaves withheld from the two labelled sets, and each holds over a wide range: see docs/discovery.md.
_ROUNDS = 5
_SEED_PAGES = 8  # a seed may yet grow to MIN_PAGES
_SEED_COVERAGE = 0.6
_ONE_SUBJECT = 0.65  # the cosine between the centres of a seed's halves, at least
_ALWAYS_JOINED = 0.7  # the cosine from which two groups are one, whatever their size...
_RELATED = 0.3  # ...and below which they are never joined
_SAME_WORDS = 0.5  # the cosine between the terms of two pieces of one subject, at least
_POROUS = 0.75  # a group that keeps less than this share of its links to groups may be such a piece
_GRAIN = 0.85  # groups stay apart if joining them costs this many times what it would for typical categories
_GRAIN_QUANTILE = 0.8
_RIDGE = 1.5
_UNDECIDED_WEIGHT = 0.1  # of a page that is in no group and no category, as evidence against a group
_NEIGHBOURS_SAY = 0.3
_MIN_FIT = 0.3  # of a page to its group, where the group's mean is 1
_EDGE_COVERAGE = 0.6  # a group ends where half of the pages are accounted for


def find_subjects(space: Space, coverage: Coverage) -> list[Rows]:
    """Groups that share no page. Each includes the settled pages that lie within it, to be judged by."""
    groups = _seeds(space, coverage)
    limit = _GRAIN * _grain(space, coverage)
    for _ in range(_ROUNDS):
        if groups:
            groups = _redraw(space, coverage, groups)
        if groups:
            groups = _join(space, groups, limit)
    return groups


def _seeds(space: Space, coverage: Coverage) -> list[Rows]:
    """The largest communities that are little covered, and whose two halves are on one subject."""
    free = np.flatnonzero(~coverage.settled)
    if len(free) < MIN_PAGES:
        return []
    tree = community_tree((space if len(free) == len(space) else space.part(free)).graph)
    covered = space.around(coverage.claims)
    sums = np.vstack([np.zeros_like(space.vectors[:1]), space.vectors[free[tree.order]].cumsum(axis=0)])
    seeds, waiting = [], [tree.root]
    while waiting:
        node = waiting.pop()
        if tree.size[node] < MIN_PAGES:
            continue
        rows, halves = free[tree.rows(node)], list(tree.split(node))
        a, b = normalize(sums[tree.start[halves] + tree.size[halves]] - sums[tree.start[halves]])
        if covered[rows].mean() < _SEED_COVERAGE and (a @ b >= _ONE_SUBJECT or tree.size[halves].max() < MIN_PAGES):
            seeds.append(rows)
        else:
            waiting += halves
    return seeds


def _redraw(space: Space, coverage: Coverage, groups: list[Rows]) -> list[Rows]:
    """Give each page to the group that it fits best, down to where the group runs into known pages."""
    fits = _fits(space, coverage, [rows[~coverage.settled[rows]] for rows in groups])
    best, fit = fits.argmax(axis=1), fits.max(axis=1)
    order = np.argsort(-fit, kind="stable")
    order = order[fit[order] >= _MIN_FIT]
    redrawn = []
    for group in np.unique(best[order]):
        rows = order[best[order] == group]
        rows = rows[: np.cumsum(_EDGE_COVERAGE - coverage.claims[rows]).argmax() + 1]
        if np.count_nonzero(~coverage.settled[rows]) >= _SEED_PAGES:
            redrawn.append(rows)
    return redrawn


def _fits(space: Space, coverage: Coverage, groups: list[Rows]) -> Vectors:
    """(pages, groups), by ridge regression. Each page is scored as if it had been left out of the fit.

    That puts examples and other pages on equal terms, so the examples that fall in a group still measure its coverage.
    """
    vectors, members = space.vectors, membership(groups, len(space)).T.toarray()
    weights = np.where(members.any(axis=1) | (coverage.claims > 0), 1, _UNDECIDED_WEIGHT).astype(np.float32)
    weighted = vectors * np.sqrt(weights)[:, None]
    scatter = weighted.T @ weighted
    scatter[np.diag_indices_from(scatter)] += _RIDGE * weights.sum() / len(scatter)
    solved = vectors @ np.linalg.inv(scatter)
    leverage = (np.einsum("ij,ij->i", solved, vectors) * weights)[:, None]
    fits = (solved @ (vectors.T @ members) - leverage * members) / (1 - leverage)
    fits /= np.maximum((fits * members).sum(axis=0) / members.sum(axis=0), 0.05)
    return (1 - _NEIGHBOURS_SAY) * fits + _NEIGHBOURS_SAY * space.around(fits).astype(np.float32)


def _grain(space: Space, coverage: Coverage) -> float:
    """What it would cost to join the category of a typical page with its nearest."""
    known = [rows for rows in coverage.known.values() if len(rows) >= _SEED_PAGES // 2]
    if len(known) < 2:
        return np.sqrt(len(space)) / 4
    sizes = np.array([coverage.claims[rows].sum() for rows in known])
    centres = space.centres(known)
    cosines = centres @ centres.T
    np.fill_diagonal(cosines, -1)
    costs = _joining_costs(cosines, sizes)[np.arange(len(known)), cosines.argmax(axis=1)]
    return float(np.quantile(costs, _GRAIN_QUANTILE, weights=sizes, method="inverted_cdf"))


def _joining_costs(cosines: Vectors, sizes: np.ndarray) -> np.ndarray:
    """Ward's criterion: two large groups stand apart on less difference than two small ones."""
    return (1 - cosines) * np.outer(sizes, sizes) / np.add.outer(sizes, sizes)


def _join(space: Space, groups: list[Rows], limit: float) -> list[Rows]:
    groups = list(groups)
    members = membership(groups, len(space))
    sums, term_sums = members @ space.vectors, members @ space.terms
    links = members @ space.graph @ members.T
    products = np.stack([sums @ sums.T, (term_sums @ term_sums.T).toarray(), links.toarray()])
    while len(groups) > 1:
        lengths = np.sqrt(np.maximum(products.diagonal(axis1=1, axis2=2), 1e-9))
        cosines, term_cosines, _ = products / (lengths[:, :, None] * lengths[:, None, :])
        costs = np.where(cosines < _RELATED, np.inf, _joining_costs(cosines, np.array(list(map(len, groups)))))
        # One large subject may be cut into arbitrary pieces, which have many links to each other.
        porous = products[2].diagonal() < _POROUS * products[2].sum(axis=1)
        pieces = np.logical_or.outer(porous, porous) & (term_cosines > _SAME_WORDS)
        costs = np.where(pieces | (cosines > _ALWAYS_JOINED), -term_cosines, costs)
        np.fill_diagonal(costs, np.inf)
        a, b = sorted(np.unravel_index(costs.argmin(), costs.shape))
        if costs[a, b] > limit:
            break
        groups[a] = np.concatenate([groups[a], groups.pop(b)])
        products[:, a] += products[:, b]
        products[:, :, a] += products[:, :, b]
        products = np.delete(np.delete(products, b, axis=1), b, axis=2)
    return groups
