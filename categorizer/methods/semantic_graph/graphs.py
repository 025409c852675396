"""A domain's two graphs, and the spreading of energy through them."""

from collections.abc import Mapping, Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray

Graph = dict[str, dict[str, float]]  # source -> destination -> weight. A node is a word or a phrase.


class Domain(msgspec.Struct, frozen=True):
    """The graphs have no node in common but those of the short list."""

    short_list: list[str]
    inside: Graph
    outside: Graph


def nodes(graph: Graph) -> set[str]:
    return set(graph).union(*graph.values())


def connect(graph: Graph, source: str, destination: str, weight: float) -> None:
    """Of two edges between the same nodes, the heavier stands."""
    edges = graph.setdefault(source, {})
    edges[destination] = max(weight, edges.get(destination, 0))


def connect_synonyms(graph: Graph, first: str, second: str) -> None:
    connect(graph, first, second, 1)
    connect(graph, second, first, 1)


def spread(graph: Graph, short_list: Sequence[str], updates: int) -> tuple[list[str], NDArray[np.float64]]:
    """The nodes, and as (short list, nodes) the energy that each gets when one word of the short list is given 1.

    In each round a node adds energy(source) * edge to its own, and then passes on what it has just gained, except to
    the node it came from. That is linear, so a page's energies are the sum of the rows of its short-list words.
    """
    names = [*short_list, *sorted(nodes(graph).difference(short_list))]
    place = {name: i for i, name in enumerate(names)}
    edges = {(place[a], place[b]): weight for a in graph for b, weight in graph[a].items()}
    number = {edge: i for i, edge in enumerate(edges)}
    sources, destinations = np.array(list(edges), int).reshape(-1, 2).T
    weights = np.array(list(edges.values()))[:, None]
    opposite = np.array([number.get((b, a), len(edges)) for a, b in edges], int)

    gained = np.eye(len(names), len(short_list))
    energy, carried = gained.copy(), np.zeros((len(edges) + 1, len(short_list)))  # the last row stands for no edge
    for _ in range(updates):
        carried[:-1] = (gained[sources] - carried[opposite]) * weights
        if not carried.any():
            break
        gained = np.zeros_like(gained)
        np.add.at(gained, destinations, carried[:-1])
        energy += gained
    return names, energy.T


def with_terms(domain: Domain, terms: Mapping[str, float]) -> Domain:
    """A curator's term joins the inside graph, or with a negative weight the outside one. A weight of 0 removes it."""
    if not terms:
        return domain
    short_list = [word for word in domain.short_list if terms.get(word, 1) > 0]
    moved = terms.keys() - short_list
    inside, outside = (
        {a: {b: weight for b, weight in graph[a].items() if b not in moved} for a in graph if a not in moved}
        for graph in (domain.inside, domain.outside)
    )
    for term in sorted(moved):
        for word in short_list if terms[term] else ():
            connect(inside if terms[term] > 0 else outside, word, term, abs(terms[term]))
    return Domain(short_list, inside, outside)
