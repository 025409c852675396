"""Graphs for the categories that a curator gave none, from their keywords, their examples and the stored pages."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from categorizer.document import Document
from categorizer.entropy import gain_from_counts
from categorizer.methods.semantic_graph.graphs import Domain, Graph, connect
from categorizer.methods.semantic_graph.options import SemanticGraphOptions
from categorizer.methods.terms import page_words
from categorizer.methods.weights import strongest
from categorizer.phrases import BREAK, PhraseIndex, find_phrases
from categorizer.text import STOP_WORDS

LEAST_WEIGHT = 0.1  # lighter edges are left out: it would take more than four of them to reach the paper's threshold

Pages = NDArray[np.bool_]


class GraphBuilder:
    """Counts which words and phrases occur together in `documents`. `key_phrases` are counted however rare."""

    def __init__(self, documents: Sequence[Document], key_phrases: set[str], options: SemanticGraphOptions) -> None:
        self._options = options
        pages = [page_words(document) for document in documents]
        content = [[BREAK if word in STOP_WORDS else word for word in page] for page in pages]
        self._terms, self._by_page = find_phrases(content, options.phrase_words)
        self._by_term, self._totals = self._by_page.tocsc(), self._by_page.sum(axis=0)
        self._key_columns = {phrase: column for column, phrase in enumerate(sorted(key_phrases))}
        self._key_counts = PhraseIndex(self._key_columns).counts(pages).tocsc()
        self._lengths = np.array([len(page) for page in pages])

    def search(self, key_phrases: list[str], among: Pages) -> Pages:
        """The pages in which the key phrases are densest: they stand in for examples."""
        counts = self._key_counts[:, [self._key_columns[phrase] for phrase in key_phrases]].sum(axis=1)
        hits = np.zeros(len(among), bool)
        hits[strongest(among * counts / np.sqrt(self._lengths), self._options.search_hits)] = True
        return hits

    def build(self, key_phrases: list[str], inside: Pages, outside: Pages) -> Domain:
        """`inside` are pages of the domain, and `outside` pages that are not."""
        options = self._options
        in_inside = self._counts(inside)
        in_outside = self._totals - self._counts(~outside)
        typical = self._typical(in_inside, inside, in_outside, outside, options.short_list + options.inside_terms)
        typical = [term for term in typical if self._terms[term] not in key_phrases]
        room = max(options.short_list - len(key_phrases), 0)
        added = [term for term in typical if " " not in self._terms[term]][:room]
        inside_terms = [term for term in typical if term not in added][: options.inside_terms]
        short_list = [*key_phrases, *(self._terms[term] for term in added)]

        keys = self._key_counts[:, [self._key_columns[phrase] for phrase in key_phrases]].sign()
        has_word = np.hstack([keys.toarray(), self._by_term[:, added].toarray()])
        # The outside graph is for the other senses of the short list, so it comes from the pages that use those.
        confusable = outside & has_word.any(axis=1)
        foreign = self._typical(self._counts(confusable), confusable, in_inside, inside, options.outside_terms)
        taken = {*short_list, *(self._terms[term] for term in inside_terms)}
        outside_terms = [term for term in foreign if self._terms[term] not in taken]
        return Domain(
            short_list,
            self._graph(short_list, has_word, inside_terms, inside),
            self._graph(short_list, has_word, outside_terms, confusable),
        )

    def _counts(self, pages: Pages) -> NDArray[np.intp]:
        return np.bincount(self._by_page[pages].indices, minlength=len(self._terms))

    def _typical(
        self, counts: NDArray[np.intp], pages: Pages, other_counts: NDArray[np.intp], others: Pages, limit: int
    ) -> list[int]:
        """The terms that best tell `pages` from `others`, among those that are commoner in `pages`."""
        sizes = np.array([pages.sum(), others.sum()])
        terms = np.flatnonzero(counts * sizes[1] > other_counts * sizes[0])
        gain = gain_from_counts(np.column_stack([counts[terms], other_counts[terms]]), sizes)
        return terms[strongest(gain, limit)].tolist()

    def _graph(self, short_list: list[str], has_word: NDArray[np.float32], terms: list[int], pages: Pages) -> Graph:
        """An edge weighs as many pages as have both its ends, scaled so that each word's heaviest edge is 1."""
        has_term = self._by_term[:, terms].toarray()[pages]
        together = has_word[pages].T @ has_term
        shares = together / together.max(axis=1, keepdims=True, initial=1)
        graph: Graph = {}
        for word, term in np.argwhere(shares >= LEAST_WEIGHT).tolist():
            connect(graph, short_list[word], self._terms[terms[term]], round(float(shares[word, term]), 2))
        return graph
