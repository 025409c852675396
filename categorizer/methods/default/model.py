"""Scores pages against the templates, and explains the scores."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, Self

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from categorizer.document import Document
from categorizer.methods.default import calibration
from categorizer.methods.default.columns import Columns
from categorizer.methods.default.product import Product
from categorizer.methods.default.templates import Templates
from categorizer.methods.default.vectors import BLOCKS, PAGE_ONLY, Vectorizer
from categorizer.methods.default.vocabulary import Floats, Vocabulary
from categorizer.model import Corpus, Model, Reason, Scores
from taxonomy.graph import Taxonomy

# How the part of an internal category's score that no child explains counts when candidates are ranked. Once
# templates are learned, a category in which pages are filed has a column that says so.
STOPPING_ODDS_WRITTEN, STOPPING_ODDS_LEARNED = 0.5, 0.02


class Options(msgspec.Struct, frozen=True):
    threshold: Annotated[float, msgspec.Meta(gt=0, lt=1)] = 0.4  # F1 peaks where the probability is half of it
    teach: bool = True  # let the encoder label stored pages to learn from


class TemplateModel(Model):
    """A margin is the cosine between a page and a template, times the template's length; a score is its probability."""

    method = "default"
    Options = Options

    def __init__(self, templates: Templates, options: Any) -> None:
        self.templates, self.options = templates, options
        self.categories = templates.columns.taxonomy.ids
        self.thresholds = np.full(len(self.categories), options.threshold, np.float32)
        self._focused: dict[str, csr_array] = {}

    @classmethod
    def fit(cls, taxonomy: Taxonomy, corpus: Corpus, options: Any = None) -> Self:
        options = options or Options()
        if taxonomy and (corpus.examples or (corpus.pages and corpus.encoder and options.teach)):
            from categorizer.methods.default.training import train

            templates, quality = train(taxonomy, corpus, options.teach, lambda templates: cls(templates, options))
            model = cls(templates, options)
            model.quality = quality
            return model
        columns, vectorizer = Columns.of(taxonomy), Vectorizer(Vocabulary.of_stop_words(), PAGE_ONLY)
        trust = np.ones(len(columns), np.float32)
        return cls(Templates.assemble(columns, vectorizer, None, trust, calibration.UNFITTED), options)

    def revise(self, old: Taxonomy, new: Taxonomy, corpus: Callable[[], Corpus], relearn: Collection[str] = ()) -> Self:
        from categorizer.methods.default.revision import revise

        model = type(self)(revise(self.templates, new, corpus, relearn), self.options)
        model.quality = self.quality
        return model

    def score(self, documents: Sequence[Document]) -> Scores:
        return self.assess(documents)[0]

    def assess(self, documents: Sequence[Document]) -> tuple[Scores, Scores]:
        templates = self.templates
        odds = STOPPING_ODDS_LEARNED if templates.learned.nnz else STOPPING_ODDS_WRITTEN
        return templates.columns.scores(self._chances(documents), odds)

    def margins(self, documents: Sequence[Document]) -> Floats:
        """(documents, columns)"""
        return self._product(self.templates.vectorizer.vectors(documents))

    def relevance(self, documents: Sequence[Document], category: str) -> Scores:
        """The margin, squashed: unlike a probability it still tells a faint sign from none."""
        if category not in self._focused:
            self._focused[category] = self._weights[:, self._columns_within(category)]
        margins = (self.templates.vectorizer.vectors(documents) @ self._focused[category]).toarray().max(axis=1)
        return (1 + np.tanh(2 * margins)) / 2

    def explain(self, document: Document, category: str) -> list[Reason]:
        """Each term's part in the margin of the template that gave the score, by the field that it was found in."""
        templates = self.templates
        chances = self._chances([document])[0]
        column = max(self._columns_within(category), key=lambda column: chances[column])
        return self._reasons(templates.vectorizer.contributions(document, self._template(column)), None)

    def template(self, category: str, limit: int = 50) -> list[Reason]:
        weights = np.max([self._template(column) for column in self.templates.columns.owned_by(category)], axis=0)
        return self._reasons(np.maximum(weights, 0), limit)

    def state(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        values, arrays = self.templates.state()
        return values | {"options": msgspec.to_builtins(self.options)}, arrays

    @classmethod
    def from_state(cls, values: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(Templates.from_state(values, arrays), msgspec.convert(values["options"], Options))

    @cached_property
    def _weights(self) -> csr_array:
        return self.templates.learned + self.templates.written

    @cached_property
    def _product(self) -> Product:
        return Product(self._weights)

    def _chances(self, documents: Sequence[Document]) -> Floats:
        templates = self.templates
        untested = templates.learned.nnz and np.array_equal(templates.curves, calibration.UNFITTED)
        confidence = calibration.UNTESTED if untested else 1
        return calibration.chances(self.margins(documents), templates.columns, templates.curves, confidence)

    def _columns_within(self, category: str) -> list[int]:
        columns = self.templates.columns
        within = {category, *columns.taxonomy.descendants(category)}
        return [column for column, id_ in enumerate(columns.owners) if id_ in within]

    def _template(self, column: int) -> Floats:
        """(terms, blocks)"""
        return self._weights[:, [column]].toarray().reshape(-1, len(BLOCKS))

    def _reasons(self, weights: Floats, limit: int | None) -> list[Reason]:
        words = self.templates.vectorizer.vocabulary.words
        terms, blocks = np.nonzero(np.abs(weights) > 1e-6)
        order = np.argsort(-weights[terms, blocks], kind="stable")[:limit]
        return [
            Reason(words[t], BLOCKS[b], float(weights[t, b])) for t, b in zip(terms[order], blocks[order], strict=True)
        ]
