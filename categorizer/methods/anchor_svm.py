"""Glover et al. (2002): for each category, an SVM on the words around a page's inbound links, and one on its text."""

from collections.abc import Sequence
from typing import Annotated, Literal
from warnings import catch_warnings

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array
from scipy.special import expit, logit

from categorizer.document import CONTEXT_WORDS, Document, LinkContext
from categorizer.entropy import gain_from_counts
from categorizer.methods.per_category import (
    Count,
    Fraction,
    PerCategoryModel,
    PhraseLength,
    PositiveFraction,
    membership,
)
from categorizer.methods.terms import page_words, phrase_terms, separate_words
from categorizer.methods.weights import corrected, strongest, weight_matrix, weightiest_first
from categorizer.model import Corpus, Reason, Scores
from categorizer.phrases import PhraseIndex, find_phrases
from taxonomy.errors import UserError
from taxonomy.graph import Taxonomy

LINKS, TEXT = "links", "text"  # the two views of a page: its virtual document, and its own words
SLOPE = 3  # of the logistic curve from outputs to scores: the margins, -1 and 1, score 0.05 and 0.95
UNLEARNED = -8.0  # the output of an SVM without positive examples: far below the uncertain band, and any real output


class AnchorSvmOptions(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    source: Literal["combined", "links", "text"] = "combined"
    context_words: Annotated[int, msgspec.Meta(ge=0, le=CONTEXT_WORDS)] = CONTEXT_WORDS  # 0 is the anchor alone
    phrase_words: PhraseLength = 3
    positive_share: Fraction = 0.02  # T+
    negative_share: Fraction = 0.02  # T-
    features: Count = 1000
    cost: Annotated[float, msgspec.Meta(gt=0, le=1000)] = 0.05  # the SVM's C
    loss: Literal["squared_hinge", "hinge"] = "squared_hinge"  # ranks the categories better than the textbook hinge
    band: Annotated[float, msgspec.Meta(gt=0, le=4)] = 1.0  # an output between -band and band is uncertain
    threshold: PositiveFraction = 0.5  # an output of 0


class Svm(msgspec.Struct, frozen=True):
    weights: dict[str, float]  # phrase -> weight
    bias: float


class AnchorSvm(PerCategoryModel[dict[str, Svm]]):
    """A category's part is an SVM for each view. The views in use are common to all."""

    method = "anchor-svm"
    Options = AnchorSvmOptions
    PartType = dict[str, Svm]
    CommonType = list[str]

    def score(self, documents: Sequence[Document]) -> Scores:
        return expit(SLOPE * self.outputs(documents)).astype(np.float32)

    def outputs(self, documents: Sequence[Document], view: str | None = None) -> NDArray[np.float32]:
        """(documents, categories): the SVMs' outputs for one view, or as the options combine them."""
        if view is None and len(self.common) > 1:
            links, text = self.outputs(documents, LINKS), self.outputs(documents, TEXT)
            return np.where(self._text_decides(documents, links, text), text, links)
        index, weights, biases = self._views[view or self.common[0]]
        presence = index.presence([_view_words(d, view or self.common[0], self.options) for d in documents])
        return (presence @ weights).toarray() + biases

    def uncertainty(self, scores: Scores, thresholds: Scores) -> Scores:
        """Above 0 just when an output is in the uncertain band, and 1 at its middle."""
        distances = np.abs(logit(scores) - logit(thresholds.clip(1e-6, 1 - 1e-6)))
        return (1 - distances / (SLOPE * self.options.band)).max(axis=1, initial=0)

    def explain(self, document: Document, category: str) -> list[Reason]:
        view = self.common[0]
        if len(self.common) > 1:
            decides = self._text_decides([document], self.outputs([document], LINKS), self.outputs([document], TEXT))
            view = TEXT if decides[0, self.categories.index(category)] else LINKS
        weights = self._weights(category, view)
        index = PhraseIndex(weights)
        found = index.presence([_view_words(document, view, self.options)]).indices
        return weightiest_first(Reason(index.phrases[i], view, weights[index.phrases[i]]) for i in found)

    def template(self, category: str, limit: int = 50) -> list[Reason]:
        return weightiest_first(
            Reason(phrase, view, weight)
            for view in self.common
            for phrase, weight in self._weights(category, view).items()
        )[:limit]

    @classmethod
    def _prepare(cls, taxonomy: Taxonomy, corpus: Corpus, options: AnchorSvmOptions) -> list[str]:
        cls._require_examples(corpus)
        if options.source == "text":
            return [TEXT]
        if any(example.document.inbound for example in corpus.examples):
            return [LINKS] if options.source == "links" else [LINKS, TEXT]
        if options.source == "links":
            raise UserError(
                "anchor-svm with source=links needs inbound links, and no example has any; "
                "crawl the pages that link to them, or pass --option source=text"
            )
        corpus.report("No example has inbound links, so anchor-svm learns from the full text alone.")
        return [TEXT]

    @classmethod
    def _learn(
        cls, ids: list[str], taxonomy: Taxonomy, corpus: Corpus, options: AnchorSvmOptions, common: list[str]
    ) -> list[dict[str, Svm]]:
        parts: list[dict[str, Svm]] = [{} for _ in ids]
        for view in common:
            examples = [example for example in corpus.examples if view == TEXT or example.document.inbound]
            found = [_view_words(example.document, view, options) for example in examples]
            phrases, presence = find_phrases(found, options.phrase_words)
            by_phrase, totals = presence.tocsc(), presence.sum(axis=0)
            for part, positive in zip(parts, membership(examples, ids, taxonomy).T, strict=True):
                features = select_features(presence, totals, positive, options)
                part[view] = _train([phrases[i] for i in features], by_phrase[:, features], positive, options)
        return parts

    def _compile(self) -> None:
        self._views = {}
        for view in self.common:
            phrases, weights = weight_matrix([self._weights(id_, view) for id_ in self.categories])
            biases = np.array([part[view].bias for part in self.parts.values()], np.float32)
            self._views[view] = PhraseIndex(phrases), weights, biases

    def _weights(self, id_: str, view: str) -> dict[str, float]:
        svm = self.parts[id_][view]
        return corrected(svm.weights, phrase_terms(self.taxonomy[id_]), least=0 if svm.weights else 1 - svm.bias)

    def _text_decides(
        self, documents: Sequence[Document], links: NDArray[np.float32], text: NDArray[np.float32]
    ) -> NDArray[np.bool_]:
        """Where a stronger positive overturns an uncertain negative, or there are no links to go by."""
        unlinked = np.array([not document.inbound for document in documents], bool)[:, None]
        return overturned(links, text, self.options.band) | unlinked | (links == UNLEARNED)


def overturned(links: NDArray[np.float32], text: NDArray[np.float32], band: float) -> NDArray[np.bool_]:
    return (-band < links) & (links < 0) & (text > -links)


def select_features(
    presence: csr_array, totals: NDArray[np.float32], positive: NDArray[np.bool_], options: AnchorSvmOptions
) -> NDArray[np.intp]:
    """Drop the phrases that are rare among both the positives and the negatives; rank the rest by entropy loss."""
    sizes = np.array([positive.sum(), (~positive).sum()])
    in_positives = np.bincount(presence[positive].indices, minlength=len(totals))
    in_negatives = totals - in_positives
    frequent = np.flatnonzero(
        (in_positives >= options.positive_share * sizes[0]) | (in_negatives >= options.negative_share * sizes[1])
    )
    loss = gain_from_counts(np.column_stack([in_positives[frequent], in_negatives[frequent]]), sizes)
    return frequent[strongest(loss, options.features)]


def _train(phrases: list[str], presence: csc_array, positive: NDArray[np.bool_], options: AnchorSvmOptions) -> Svm:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    if not positive.any():
        return Svm({}, UNLEARNED)
    if not phrases:  # nothing tells the two sides apart, or there is only one
        return Svm({}, float(2 * positive.mean() - 1))
    rows = presence.tocsr()
    rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)  # as liblinear wants them
    # liblinear penalizes the bias like a weight; scaling it lets the many negatives lie outside the uncertain band.
    svm = LinearSVC(C=options.cost, loss=options.loss, intercept_scaling=10, tol=0.01, max_iter=5000, random_state=0)
    with catch_warnings(action="ignore", category=ConvergenceWarning):  # an SVM stopped early is still of use
        svm.fit(rows, positive)
    weights = zip(phrases, svm.coef_[0].round(5).tolist(), strict=True)
    return Svm({phrase: weight for phrase, weight in weights if weight}, float(svm.intercept_[0]))


def _view_words(document: Document, view: str, options: AnchorSvmOptions) -> list[str]:
    if view == TEXT:
        return page_words(document)
    return separate_words(_extended_anchor(link, options.context_words) for link in document.inbound)


def _extended_anchor(link: LinkContext, reach: int) -> str:
    if reach == CONTEXT_WORDS:
        return link.extended_anchor
    return " ".join((*link.before.split()[::-1][:reach][::-1], link.anchor, *link.after.split()[:reach]))
