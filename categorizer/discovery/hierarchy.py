"""Groups within groups: a tree of a graph's communities at every scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Rows = NDArray[np.intp]


def membership(groups: Sequence[Rows], pages: int) -> csr_array:
    """(groups, pages) of 0 and 1."""
    rows = np.concatenate([np.empty(0, np.intp), *groups]).astype(np.int32)  # wider ones would widen a product's
    ends = np.cumsum([0, *map(len, groups)], dtype=np.int32)
    return csr_array((np.ones(len(rows), np.float32), rows, ends), shape=(len(groups), pages))


@dataclass(frozen=True)
class Tree:
    """Nodes are numbered with the pages first, and children before their parents."""

    children: list[tuple[int, int]]  # of the nodes after the pages
    order: Rows  # the pages, so that each node's are side by side
    start: Rows
    size: Rows

    def rows(self, node: int) -> Rows:
        return self.order[self.start[node] : self.start[node] + self.size[node]]

    def split(self, node: int) -> tuple[int, ...]:
        return self.children[node - len(self.order)] if node >= len(self.order) else ()

    @property
    def root(self) -> int:
        return len(self.size) - 1


def community_tree(graph: csr_array) -> Tree:
    """Join the two communities whose link is strongest for their weights, until one is left.

    This is the Paris algorithm of Bonald et al. (2018), by nearest-neighbour chains. It has no resolution to set.
    """
    count = graph.shape[0]
    targets, strengths, ends = graph.indices.tolist(), graph.data.tolist(), graph.indptr.tolist()
    links = {i: dict(zip(targets[a:b], strengths[a:b], strict=True)) for i, (a, b) in enumerate(pairwise(ends))}
    weight = [sum(links[i].values()) for i in range(count)]
    children: list[tuple[int, int]] = []
    islands: list[int] = []
    chain: list[int] = []
    while links:
        if not chain:
            chain.append(next(reversed(links)))
        last = chain[-1]
        if not links[last]:
            del links[last]
            islands.append(chain.pop())
            continue
        nearest = max((strength / weight[other], other) for other, strength in links[last].items())[1]
        if nearest not in chain:
            chain.append(nearest)
            continue
        nearest = chain[-2]
        del chain[-2:]
        _join(links, last, nearest, len(weight))
        weight.append(weight[last] + weight[nearest])
        children.append((last, nearest))
    top = islands.pop()
    for island in islands:
        children.append((top, island))
        top = count + len(children) - 1
    return _tree(count, children)


def _join(links: dict[int, dict[int, float]], a: int, b: int, joined: int) -> None:
    merged: dict[int, float] = {}
    for part in (a, b):
        for other, strength in links.pop(part).items():
            if other != a and other != b:
                merged[other] = merged.get(other, 0) + strength
                del links[other][part]
    for other, strength in merged.items():
        links[other][joined] = strength
    links[joined] = merged


def _tree(count: int, children: list[tuple[int, int]]) -> Tree:
    size = [1] * count
    for a, b in children:
        size.append(size[a] + size[b])
    start = [0] * len(size)
    for node, (a, b) in reversed(list(enumerate(children, count))):
        start[a], start[b] = start[node], start[node] + size[a]
    return Tree(children, np.argsort(start[:count]), np.array(start), np.array(size))
