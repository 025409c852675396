"""The model: templates, and the calibration that turns a cosine into a probability."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg

from categorizer.document import Document
from categorizer.methods.default.terms import Terms
from categorizer.methods.default.vectors import BLOCKS, PAGE_ONLY, Vectorizer
from categorizer.methods.default.vocabulary import Vocabulary
from categorizer.model import Corpus, Model, Reason, Scores
from categorizer.quality import with_ancestors
from taxonomy.graph import Taxonomy


class TemplateModel(Model):
    method = "default"

    class Options(msgspec.Struct, frozen=True):
        pass

    def __init__(self, categories: list[str], vectorizer: Vectorizer, weights: csr_array) -> None:
        self.categories, self.vectorizer, self.weights = categories, vectorizer, weights
        self.thresholds = np.full(len(categories), 0.5, np.float32)

    @classmethod
    def fit(cls, taxonomy: Taxonomy, corpus: Corpus, options: Any = None) -> Self:
        documents = [example.document for example in corpus.examples]
        texts = [" ".join((c.name, *c.keywords)) for c in taxonomy]
        vocabulary = (Vocabulary.learn(documents) if documents else Vocabulary.of_stop_words()).extended(texts)
        vectorizer = Vectorizer(vocabulary, PAGE_ONLY)
        terms = Terms(texts)
        places = (vocabulary.indices(terms.keys) * len(BLOCKS), terms.owners)
        shape = (vectorizer.width, len(taxonomy))
        weights = csr_array((np.full(len(terms.keys), 0.3 if documents else 2, np.float32), places), shape=shape)
        if documents:
            vectors = vectorizer.vectors(documents)
            closed = [with_ancestors(taxonomy, example.categories) for example in corpus.examples]
            targets = np.array([[id_ in ids for id_ in taxonomy.ids] for ids in closed]) - (vectors @ weights)
            used = np.unique(vectors.indices)
            narrow, count = vectors[:, used], len(documents)

            def multiply(flat: NDArray[Any]) -> NDArray[Any]:
                return (narrow @ (narrow.T @ flat.reshape(count, -1))).ravel() + 0.5 * flat

            system = LinearOperator((targets.size, targets.size), multiply, dtype=np.float32)
            learned = narrow.T @ cg(system, targets.astype(np.float32).ravel(), maxiter=25)[0].reshape(count, -1)
            rows, columns = np.nonzero(abs(learned) > 0.02)
            weights = weights + csr_array((learned[rows, columns], (used[rows], columns)), shape=shape)
        return cls(taxonomy.ids, vectorizer, weights)

    def score(self, documents: Sequence[Document]) -> Scores:
        margins = (self.vectorizer.vectors(documents) @ self.weights).toarray()
        return (0.5 + 0.5 * np.tanh(6 * (margins - 0.3))).astype(np.float32)

    def explain(self, document: Document, category: str) -> list[Reason]:
        return self._reasons(self.vectorizer.vectors([document]).toarray()[0] * self._column(category), 50)

    def template(self, category: str, limit: int = 50) -> list[Reason]:
        return self._reasons(self._column(category), limit)

    def _column(self, category: str) -> Scores:
        return self.weights[:, [self.categories.index(category)]].toarray()[:, 0]

    def _reasons(self, weights: Scores, limit: int) -> list[Reason]:
        words = self.vectorizer.vocabulary.words
        best = [index for index in np.argsort(-weights)[:limit] if weights[index] > 0]
        return [Reason(words[i // len(BLOCKS)], BLOCKS[i % len(BLOCKS)], float(weights[i])) for i in best]

    def state(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        vocabulary, weights = self.vectorizer.vocabulary, self.weights
        arrays = {"keys": vocabulary.keys, "rarity": vocabulary.rarity}
        arrays |= {"data": weights.data, "indices": weights.indices, "edges": weights.indptr}
        return {"categories": self.categories, "words": vocabulary.words}, arrays

    @classmethod
    def from_state(cls, values: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> Self:
        vectorizer = Vectorizer(Vocabulary(arrays["keys"], values["words"], arrays["rarity"]), PAGE_ONLY)
        shape = (vectorizer.width, len(values["categories"]))
        return cls(
            values["categories"], vectorizer, csr_array((arrays["data"], arrays["indices"], arrays["edges"]), shape)
        )
