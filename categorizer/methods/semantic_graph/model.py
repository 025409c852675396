"""The `semantic-graph` method: of a category's two graphs, the one with more activated terms in the page wins."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import block_diag, csr_array

from categorizer.document import Document
from categorizer.methods.per_category import PerCategoryModel, membership
from categorizer.methods.semantic_graph.building import GraphBuilder
from categorizer.methods.semantic_graph.graph_file import read_graphs
from categorizer.methods.semantic_graph.graphs import Domain, nodes, spread, with_terms
from categorizer.methods.semantic_graph.options import MAX_SHORT_LIST, SemanticGraphOptions
from categorizer.methods.semantic_graph.wordnet import add_senses, load_wordnet
from categorizer.methods.terms import key_phrases, page_words, phrase_terms
from categorizer.methods.weights import weightiest_first
from categorizer.model import Corpus, Reason, Scores
from categorizer.phrases import PhraseIndex
from categorizer.text import words
from taxonomy.errors import UserError
from taxonomy.graph import Taxonomy

ROUNDING = 1e-6  # energies are sums of float32, and one that only equals the activation level must not pass it


class SemanticGraph(PerCategoryModel[Domain]):
    """What the categories have in common is the content of the curator's file."""

    method = "semantic-graph"
    Options = SemanticGraphOptions
    PartType = Domain
    CommonType = dict[str, Domain]

    def score(self, documents: Sequence[Document]) -> Scores:
        """inside / (inside + outside + 1), which reaches 0.5 just when the inside graph has more terms."""
        counts = (self._found(documents) @ self._graph_of).toarray()
        inside, outside = counts[:, 0::2], counts[:, 1::2]
        return inside / (inside + outside + 1)

    def explain(self, document: Document, category: str) -> list[Reason]:
        found, domain = set(self._found([document]).indices), self._domain(category)
        inside, outside = (
            {self._index.phrases[self._terms[node]] for node in self._nodes_of[category, side] if node in found}
            for side in ("inside", "outside")
        )
        return weightiest_first(
            [
                *(Reason(term, "inside", 1) for term in inside.difference(domain.short_list)),
                *(Reason(term, "short list", 0) for term in inside.intersection(domain.short_list)),
                *(Reason(term, "outside", -1) for term in outside.difference(domain.short_list)),
            ]
        )

    def template(self, category: str, limit: int = 50) -> list[Reason]:
        """The short list, then each other node with the most energy that one word of the short list gives it."""
        domain, reasons = self._domain(category), []
        for side, graph, sign in (("inside", domain.inside, 1), ("outside", domain.outside, -1)):
            names, energy = spread(graph, domain.short_list, self.options.updates)
            most = zip(names, np.minimum(energy.max(axis=0, initial=0), 1).tolist(), strict=True)
            reasons += [Reason(name, side, sign * weight) for name, weight in most if name not in domain.short_list]
        return [*(Reason(word, "short list", 1) for word in domain.short_list), *weightiest_first(reasons)][:limit]

    @classmethod
    def _prepare(cls, taxonomy: Taxonomy, corpus: Corpus, options: SemanticGraphOptions) -> dict[str, Domain]:
        if options.graphs:
            return read_graphs(Path(options.graphs), taxonomy)
        if not options.build or not (corpus.examples or corpus.pages or (options.wordnet and load_wordnet())):
            raise UserError(
                "semantic-graph needs a file of graphs (--option graphs=FILE), "
                "or stored pages, examples or WordNet to build them from"
            )
        return {}

    @classmethod
    def _learn(
        cls,
        ids: list[str],
        taxonomy: Taxonomy,
        corpus: Corpus,
        options: SemanticGraphOptions,
        common: dict[str, Domain],
    ) -> list[Domain]:
        missing = [id_ for id_ in ids if id_ not in common]
        built = _build(missing, taxonomy, corpus, options) if missing and options.build else {}
        return [common.get(id_) or built.get(id_) or Domain([], {}, {}) for id_ in ids]

    def _compile(self) -> None:
        """Spread once, and lay all graphs side by side: a batch is then scored with a few sparse products."""
        columns: dict[str, int] = {}
        seeds: list[int] = []
        self._terms: list[int] = []
        self._nodes_of: dict[tuple[str, str], range] = {}
        energies = [csr_array((0, 0))]
        for id_ in self.categories:
            domain = self._domain(id_)
            for side, graph in (("inside", domain.inside), ("outside", domain.outside)):
                names, energy = spread(graph, domain.short_list, self.options.updates)
                self._nodes_of[id_, side] = range(len(self._terms), len(self._terms) + len(names))
                self._terms += [columns.setdefault(name, len(columns)) for name in names]
                seeds += [columns[word] for word in domain.short_list]
                energies.append(csr_array(np.minimum(energy, 1)))
        self._index = PhraseIndex(columns)
        self._energy = (_one_hot(seeds, len(columns)).T @ block_diag(energies, "csr", np.float32)).tocsr()
        self._node_of = _one_hot(self._terms, len(columns)).T.tocsr()
        graphs = [graph for graph, span in enumerate(self._nodes_of.values()) for _ in span]
        self._graph_of = _one_hot(graphs, len(self._nodes_of))

    def _domain(self, id_: str) -> Domain:
        return with_terms(self.parts[id_], phrase_terms(self.taxonomy[id_]))

    def _found(self, documents: Sequence[Document]) -> csr_array:
        """(documents, nodes): 1 where the node is activated and its term is in the page."""
        presence = self._index.presence([page_words(document) for document in documents])
        energy = (presence @ self._energy).multiply(presence @ self._node_of)
        return (energy > self.options.activation + ROUNDING).astype(np.float32)


def _build(ids: list[str], taxonomy: Taxonomy, corpus: Corpus, options: SemanticGraphOptions) -> dict[str, Domain]:
    keys = {id_: key_phrases(taxonomy[id_])[:MAX_SHORT_LIST] for id_ in ids}
    member = membership(corpus.examples, ids, taxonomy)
    # Stored pages are needed only where examples of one side are missing.
    pages = [] if (member.any(axis=0) & ~member.all(axis=0)).all() else corpus.pages
    documents = [*(example.document for example in corpus.examples), *pages]
    builder = GraphBuilder(documents, set().union(*keys.values()), options)
    stored = np.arange(len(documents)) >= len(corpus.examples)
    wordnet = load_wordnet() if options.wordnet else None

    domains = {}
    for id_, inside in zip(ids, np.pad(member, ((0, len(pages)), (0, 0))).T, strict=True):
        outside = ~inside & ~stored
        if not inside.any() or not outside.any():
            inside = inside | builder.search(keys[id_], stored)
            outside = ~inside
        domains[id_] = domain = builder.build(keys[id_], inside, outside)
        if wordnet:
            above = (taxonomy[ancestor].name for ancestor in taxonomy.ancestors(id_))
            context = words(" ".join([*domain.short_list, *nodes(domain.inside), taxonomy[id_].description, *above]))
            add_senses(wordnet, domain, keys[id_], set(context))
    return domains


def _one_hot(places: Sequence[int], width: int) -> csr_array:
    entries = np.ones(len(places), np.float32), np.array(places, int), np.arange(len(places) + 1)
    return csr_array(entries, shape=(len(places), width))
