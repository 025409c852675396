"""Lee and Shin's method: cluster each category's negative examples apart, and keep the large clusters."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, ward
from scipy.sparse import csr_array, vstack
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

from categorizer.discovery.group import Group
from categorizer.discovery.hierarchy import Rows
from categorizer.discovery.proposal import MIN_PAGES, FiledPage
from categorizer.methods.lee_shin import page_vectors
from taxonomy.graph import ROOT, Taxonomy

WARD_LIMIT = 500  # the paper uses single link above this many pages
# The paper does not say where it cuts either tree.
PAGES_PER_WARD_CLUSTER = 10  # its runs of Ward's method made 20 clusters of 196 pages
LINK_COSINE = 0.4
MAX_PAGES = 20_000  # of one category, as single link compares every pair that shares a stem
_CENTROID_WORDS = 7
_BLOCK = 1000


def find_groups(taxonomy: Taxonomy, pages: Sequence[FiledPage]) -> list[Group]:
    negatives = defaultdict(list)
    for row, page in enumerate(pages):
        for id_ in () if page.example_of else page.negative_of:
            if id_ == ROOT or id_ in taxonomy:
                negatives[id_].append(row)
    return [
        group
        for id_, rows in sorted(negatives.items())
        if len(rows) >= MIN_PAGES
        for group in _groups(pages, np.array(rows[:MAX_PAGES]), () if id_ == ROOT else (id_,))
    ]


def _groups(pages: Sequence[FiledPage], rows: Rows, parents: tuple[str, ...]) -> Iterator[Group]:
    vectors, words = page_vectors([pages[row].document for row in rows])
    clusters = _single_link(vectors) if len(rows) > WARD_LIMIT else _ward(vectors)
    for cluster in np.flatnonzero(np.bincount(clusters) >= MIN_PAGES):
        members = np.flatnonzero(clusters == cluster)
        having = vectors[members].sign().sum(axis=0)
        commonest = [column for column in np.argsort(-having, kind="stable")[:_CENTROID_WORDS] if having[column]]
        if commonest:
            closeness = vectors[members][:, commonest] @ having[commonest]
            yield Group(
                rows[members[np.argsort(-closeness, kind="stable")]],
                "new",
                parents,
                score=len(members) / (len(members) + MIN_PAGES),  # size is the paper's only measure of worth
                words=tuple(words[column] for column in commonest),
            )


def _single_link(vectors: csr_array) -> Rows:
    """Cutting the single-link tree at a similarity leaves the components of the graph of pairs at least so similar."""
    turned = vectors.T.tocsr()
    blocks = [vectors[start : start + _BLOCK] @ turned >= LINK_COSINE for start in range(0, vectors.shape[0], _BLOCK)]
    return connected_components(vstack(blocks), directed=False)[1]


def _ward(vectors: csr_array) -> Rows:
    distances = np.sqrt(np.maximum(2 - 2 * (vectors @ vectors.T).toarray().astype(float), 0))
    tree = ward(squareform(distances, checks=False))
    return fcluster(tree, max(vectors.shape[0] // PAGES_PER_WARD_CLUSTER, 1), "maxclust")
