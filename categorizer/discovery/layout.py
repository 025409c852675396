"""A small flat map of a group's pages among the pages nearest to it."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array

from categorizer.discovery.hierarchy import Rows
from categorizer.discovery.proposal import FiledPage, MapPoint
from taxonomy.graph import ROOT


def flat_map(pages: Sequence[FiledPage], terms: csr_array, own: Rows, around: Rows) -> tuple[MapPoint, ...]:
    """Classical scaling of the pages, each described by how similar it is to the others."""
    rows = np.concatenate([own, around])
    similarity = (terms[rows] @ terms[rows].T).toarray()
    np.fill_diagonal(similarity, 0)
    np.fill_diagonal(similarity, similarity.max(axis=1))  # a page's likeness to itself would drown the rest
    profiles = similarity / np.maximum(np.linalg.norm(similarity, axis=1, keepdims=True), 1e-9)
    profiles -= profiles.mean(axis=0)
    places = eigh(profiles @ profiles.T, subset_by_index=(len(rows) - 2, len(rows) - 1))[1][:, ::-1]
    places = places * np.where(places[: len(own)].sum(axis=0) < 0, -1, 1)  # the sign of an axis is arbitrary
    places = (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)
    categories = [""] * len(own) + [pages[row].filed_under or ROOT for row in around]
    return tuple(
        MapPoint(pages[row].document.url, round(x, 3), round(y, 3), category)
        for row, (x, y), category in zip(rows, places.tolist(), categories, strict=True)
    )
