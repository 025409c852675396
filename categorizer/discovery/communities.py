"""The default method: communities of similar pages that no category accounts for."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from categorizer.discovery.group import Group
from categorizer.discovery.hierarchy import community_tree, neighbour_graph
from categorizer.discovery.proposal import MIN_PAGES, FiledPage
from taxonomy.graph import ROOT, Taxonomy

if TYPE_CHECKING:
    from categorizer.encoder import Encoder


def find_groups(
    taxonomy: Taxonomy,
    pages: Sequence[FiledPage],
    terms: csr_array,
    encoder: "Encoder | None",
    report: Callable[[str], None],
) -> list[Group]:
    sample = terms[:8000]
    similarity = (sample @ sample.T).toarray()
    np.fill_diagonal(similarity, -1)
    graph = neighbour_graph(np.argsort(-similarity, axis=1)[:, :10])
    tree = community_tree(graph)
    negative = tree.totals(np.array([bool(page.negative_of) and not page.example_of for page in pages[:8000]], float))
    groups, waiting = [], [tree.root]
    while waiting:
        node = waiting.pop()
        rows = tree.rows(node)
        if len(rows) < MIN_PAGES:
            continue
        inside = graph[rows][:, rows].sum() / graph[rows].sum()
        if negative[node] < 0.6 * len(rows) or inside < 0.6 or 2 * len(rows) > len(tree.order):
            waiting.extend(tree.split(node))
            continue
        rows = rows[np.argsort(-(terms[rows] @ terms[rows].sum(axis=0)), kind="stable")]
        parent = Counter(id_ for row in rows for id_ in pages[row].negative_of).most_common(1)[0][0]
        groups.append(Group(rows, "new", () if parent == ROOT else (parent,), float(inside)))
    return groups
