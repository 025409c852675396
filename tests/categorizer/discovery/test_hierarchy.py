import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import block_diag
from scipy.sparse import csr_array

from categorizer.discovery.hierarchy import community_tree


@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11), st.sampled_from([0.5, 1.0]))))
def test_any_graph_gives_one_tree_whose_nodes_are_the_unions_of_their_halves(edges):
    graph = np.zeros((12, 12))
    for a, b, weight in edges:
        graph[a, b] = graph[b, a] = weight * (a != b)
    tree = community_tree(csr_array(graph))
    assert sorted(tree.rows(tree.root)) == list(range(12))
    for node in range(12, tree.root + 1):
        assert sorted(tree.rows(node)) == sorted(np.concatenate([tree.rows(half) for half in tree.split(node)]))


def test_the_top_of_the_tree_parts_two_cliques():
    graph = block_diag(np.ones((4, 4)), np.ones((7, 7))) - np.eye(11)
    graph[0, 10] = graph[10, 0] = 1
    tree = community_tree(csr_array(graph))
    assert sorted(sorted(tree.rows(half)) for half in tree.split(tree.root)) == [[0, 1, 2, 3], list(range(4, 11))]
