"""The `lee-shin` method: templates are centroids of examples, or of the stored pages that a search finds."""

from collections.abc import Iterable, Sequence
from typing import Annotated

import msgspec
import numpy as np

from categorizer.document import Document
from categorizer.methods.lee_shin.vectors import Frequencies, Vector, Vectorizer, VectorOptions, top_terms, unit
from categorizer.methods.per_category import Count, PerCategoryModel, PositiveFraction, membership
from categorizer.methods.weights import corrected, strongest, weight_matrix, weightiest_first
from categorizer.model import Corpus, Reason, Scores
from taxonomy.errors import UserError
from taxonomy.graph import Category, Taxonomy

WordList = dict[str, float]  # word -> weight. The words are as people spell them, and are stemmed when compiled.


class LeeShinOptions(VectorOptions, frozen=True):
    template_terms: Count = 20
    search_hits: Annotated[int, msgspec.Meta(ge=0)] = 20  # pages that stand in for examples where there are none
    threshold: PositiveFraction = 0.6
    leaf_cancels_internal: bool = True


class LeeShin(PerCategoryModel[WordList]):
    method = "lee-shin"
    Options = LeeShinOptions
    PartType = WordList
    CommonType = Frequencies
    leaf_cancels_internal = True

    def score(self, documents: Sequence[Document]) -> Scores:
        cosines = np.zeros((len(documents), len(self.categories)), np.float32)
        starts, columns, weights = self._weights.indptr, self._weights.indices, self._weights.data
        for row, document in zip(cosines, documents, strict=True):
            for stem, weight in self._vector(document).items():
                if (place := self._places.get(stem)) is not None:
                    span = slice(starts[place], starts[place + 1])
                    row[columns[span]] += weight * weights[span]
        return cosines.clip(0, 1)

    def explain(self, document: Document, category: str) -> list[Reason]:
        template, in_title = (
            self._templates[category],
            set(map(self._vectorizer.stem, self._vectorizer.words(document.title))),
        )
        return weightiest_first(
            Reason(self._spellings[stem], "title" if stem in in_title else "text", weight * template[stem])
            for stem, weight in self._vector(document).items()
            if stem in template
        )

    def template(self, category: str, limit: int = 50) -> list[Reason]:
        template = self._templates[category]
        return weightiest_first(Reason(self._spellings[stem], "text", template[stem]) for stem in template)[:limit]

    @classmethod
    def _prepare(cls, taxonomy: Taxonomy, corpus: Corpus, options: LeeShinOptions) -> Frequencies:
        if not (options.body_weight or options.title_weight or options.emphasis_weight):
            raise UserError("lee-shin needs body_weight, title_weight or emphasis_weight to be above 0")
        vectorizer = Vectorizer(options)
        documents = [*(example.document for example in corpus.examples), *corpus.pages]
        return vectorizer.frequencies([vectorizer.word_weights(document) for document in documents])

    @classmethod
    def _learn(
        cls, ids: list[str], taxonomy: Taxonomy, corpus: Corpus, options: LeeShinOptions, common: Frequencies
    ) -> list[WordList]:
        vectorizer, member = Vectorizer(options), membership(corpus.examples, ids, taxonomy)
        examples = [vectorizer.word_weights(example.document) for example in corpus.examples]
        pages = [] if member.any(axis=0).all() else [vectorizer.word_weights(page) for page in corpus.pages]
        queries = [vectorizer.word_weights(_query(taxonomy[id_])) for id_ in ids]
        spellings = vectorizer.spellings([*examples, *pages, *queries])
        example_vectors, page_vectors, query_vectors = (
            [vectorizer.vector(weights, common) for weights in group] for group in (examples, pages, queries)
        )
        _, matrix = weight_matrix([*query_vectors, *page_vectors])
        relevance = (matrix[:, : len(ids)].T @ matrix[:, len(ids) :]).tocsr()

        word_lists = []
        for column, query in enumerate(query_vectors):
            members = [example_vectors[row] for row in np.flatnonzero(member[:, column])]
            if not members:
                hits = strongest(relevance[[column]].toarray()[0], options.search_hits)
                members = [query, *(page_vectors[row] for row in hits)]
            centroid = top_terms(_total(members), options.template_terms)
            word_lists.append({spellings[stem]: weight for stem, weight in centroid.items()})
        return word_lists

    def _compile(self) -> None:
        self.leaf_cancels_internal = self.options.leaf_cancels_internal  # type: ignore[misc]
        self._vectorizer = vectorizer = Vectorizer(self.options)
        self._spellings: dict[str, str] = {}
        self._templates: dict[str, Vector] = {}
        for category in self.taxonomy:
            word_list = self.parts[category.id]
            learned = {vectorizer.stem(word): weight for word, weight in word_list.items()}
            terms = {word: weight for term, weight in category.terms.items() for word in vectorizer.words(term)}
            self._spellings |= vectorizer.spellings([terms, word_list])
            stemmed_terms = {vectorizer.stem(word): weight for word, weight in terms.items()}
            self._templates[category.id] = unit(corrected(learned, stemmed_terms))
        stems, self._weights = weight_matrix(list(self._templates.values()))
        self._places = {stem: place for place, stem in enumerate(stems)}

    def _vector(self, document: Document) -> Vector:
        return self._vectorizer.vector(self._vectorizer.word_weights(document), self.common)


def _query(category: Category) -> Document:
    return Document(title=category.name, text="\n".join(category.keywords))


def _total(vectors: Iterable[Vector]) -> Vector:
    total: Vector = {}
    for vector in vectors:
        for stem, weight in vector.items():
            total[stem] = total.get(stem, 0) + weight
    return total
