"""Learns how much each field should count on its own, beside the page as a whole."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from categorizer.document import Document
from categorizer.methods.default.vectors import BLOCKS, Vectorizer
from categorizer.methods.default.vocabulary import Floats, Vocabulary

UNFITTED = np.array([1, 0.25, 0.35, 0, 0.25, 0.2, 0.15, 0.25, 0.3, 0.15], np.float32)  # the body is most of the page
LEAST_EXAMPLES, MOST_EXAMPLES = 100, 1000
NOISE = 0.3
STRIDES = (0.9, 0.7, 0.5, 0.3, 0.15)  # on the logarithm of each share; few and shrinking, so as not to overfit
NEGLIGIBLE = 0.14  # a field that counts less is not kept apart, which saves time on every page


def learn_field_weights(
    vocabulary: Vocabulary, documents: Sequence[Document], targets: Floats, folds: NDArray[np.intp]
) -> Floats:
    """Descends the held-out squared error of a kernel ridge regression, which has a closed form."""
    weights = UNFITTED
    if len(documents) >= LEAST_EXAMPLES:
        documents, targets, folds = documents[:MOST_EXAMPLES], targets[:MOST_EXAMPLES], folds[:MOST_EXAMPLES]
        vectors = Vectorizer(vocabulary, np.ones(len(BLOCKS), np.float32)).vectors(documents)
        blocks = np.flatnonzero(UNFITTED)
        kernels = np.array([_cosines(vectors[:, block :: len(BLOCKS)]) for block in blocks])
        shares = UNFITTED[blocks] ** 2 * kernels.any(axis=(1, 2))
        for stride in STRIDES:
            shares /= shares.sum() + 1e-9
            slopes = np.tensordot(kernels, _kernel_slope(np.tensordot(shares, kernels, 1), targets, folds))
            slopes -= shares @ slopes
            shares *= np.exp(-stride * np.clip(slopes / (np.sqrt(shares @ slopes**2) + 1e-9), -1, 1))
        weights = np.zeros_like(UNFITTED)
        weights[blocks] = np.sqrt(shares / (shares.max() + 1e-9))
    weights = np.where(weights >= NEGLIGIBLE, weights, 0).astype(np.float32)
    weights[0] = max(weights[0], 0.5)  # keywords and corrections act through the whole page
    return weights


def _cosines(vectors: csr_array) -> Floats:
    products = (vectors @ vectors.T).toarray()
    scale = 1 / np.sqrt(products.diagonal() + 1e-9)
    return products * scale * scale[:, None]


def _kernel_slope(kernel: Floats, targets: Floats, folds: NDArray[np.intp]) -> Floats:
    """The gradient, by the kernel, of the squared error of predicting each fold from the others."""
    inverse = np.linalg.inv(kernel + NOISE * np.eye(len(kernel), dtype=np.float32))
    duals = inverse @ targets
    backward, spread = np.zeros_like(duals), np.zeros_like(inverse)
    for fold in np.unique(folds):
        rows = np.flatnonzero(folds == fold)
        block = np.linalg.inv(inverse[np.ix_(rows, rows)])
        errors = block @ duals[rows]
        backward[rows] = block @ errors
        spread += (inverse[:, rows] @ backward[rows]) @ (errors.T @ inverse[rows])
    return (spread - inverse @ backward @ duals.T).astype(np.float32)
