"""Every method as a scikit-learn classifier, for pipelines, `cross_val_score` and searches."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from categorizer.document import Document
from categorizer.encoder import Encoder
from categorizer.labeller import Labeller
from categorizer.methods import DEFAULT_METHOD, model_class, parse_options
from categorizer.model import Corpus, Example
from taxonomy.errors import UserError
from taxonomy.graph import Category, Taxonomy


class Categorizer(ClassifierMixin, BaseEstimator):
    """Samples are texts or Documents, and each has one class.

    With a `taxonomy`, the classes are ids in it; without one, they are the names of a flat one. `options` holds the
    method's options by name. An `encoder` teaches from the `unlabelled` samples given to `fit`.
    `labeller_` gives a fitted estimator's several labels a page, with their hierarchy.
    """

    def __init__(
        self,
        method: str = DEFAULT_METHOD,
        taxonomy: Taxonomy | None = None,
        options: Mapping[str, Any] | None = None,
        encoder: Encoder | None = None,
    ) -> None:
        self.method = method
        self.taxonomy = taxonomy
        self.options = options
        self.encoder = encoder

    def fit(self, X: Iterable[str | Document], y: Iterable[Any], unlabelled: Iterable[str | Document] = ()) -> Self:
        documents, classes = _documents(X), np.asarray(list(y))
        check_consistent_length(documents, classes)
        if classes.ndim != 1 or not len(classes):
            raise UserError("fit needs samples, and one class for each")
        self.classes_, indices = np.unique(classes, return_inverse=True)
        if self.taxonomy is None:
            ids = [f"class-{index}" for index in range(len(self.classes_))]
            taxonomy = Taxonomy(map(Category, ids, map(str, self.classes_)))
        else:
            ids, taxonomy = list(map(str, self.classes_)), self.taxonomy
        if unknown := [id_ for id_ in ids if id_ not in taxonomy]:
            raise UserError(f"the class {unknown[0]!r} is not in the taxonomy")
        examples = [Example(document, frozenset([ids[i]])) for document, i in zip(documents, indices, strict=True)]
        corpus = Corpus(examples, _documents(unlabelled), self.encoder)
        model = model_class(self.method).fit(taxonomy, corpus, parse_options(self.method, self.options or {}))
        self.labeller_ = Labeller(taxonomy, model)
        self.columns_ = [model.categories.index(id_) for id_ in ids]
        return self

    def predict_proba(self, X: Iterable[str | Document]) -> NDArray[np.float64]:
        """(samples, classes): how likely a sample is to be filed in each class, given that it is in one."""
        check_is_fitted(self)
        filing = self.labeller_.assess(_documents(X))[1][:, self.columns_].astype(np.float64) + 1e-12
        return filing / filing.sum(axis=1, keepdims=True)

    def predict(self, X: Iterable[str | Document]) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _documents(samples: Iterable[str | Document]) -> list[Document]:
    documents = [Document(text=str(sample)) if isinstance(sample, str) else sample for sample in samples]
    if isinstance(samples, str) or not all(isinstance(document, Document) for document in documents):
        raise UserError("samples must be a list of texts or Documents")
    return documents
