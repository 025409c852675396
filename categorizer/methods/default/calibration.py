"""Turns margins into probabilities, by a logistic curve over each margin and its distance from its rivals."""

import numpy as np

from categorizer.methods.default.columns import Columns
from categorizer.methods.default.vocabulary import Floats

# For filing columns, then branch columns: the weights of the margin, of how far it trails the best, of the best
# one's lead, and the bias. These serve when there are too few examples to fit them.
UNFITTED = np.array([[12, -6, 1, -4], [12, -4, 1, -4]], np.float32)
STEADINESS = np.array([0.05, 0.05, 0.2, 0.2])  # the pull of UNFITTED on a fit
# Held-out pages also stand in for pages on unknown subjects: with their own columns hidden, none should match.
STRANGERS = 0.5
# The weight of background rows, for filing and branch columns. At 1, F1 on dmoz falls by two points.
OFF_TOPIC = (0.15, 0.5)
RIVALS = 12  # of each page's columns, the best few are enough to fit on
# Templates fit a teacher's guesses as firmly as facts, but on schools and dmoz a fifth of the surest guesses are wrong.
UNTESTED = 0.3


def chances(margins: Floats, columns: Columns, curves: Floats, confidence: float = 1) -> Floats:
    """(pages, columns). `confidence` scales the log odds of those above a half."""
    logits = np.empty_like(margins)
    for group, (slope, trailing, leading, bias) in zip(columns.groups, curves, strict=True):
        if (part := margins[:, group]).size:
            best, top, lead = _leaders(part)
            np.multiply(part, slope - trailing, out=logits[:, group])
            logits[:, group] += (trailing * top + bias)[:, None]
            logits[np.arange(len(part)), group.start + best] += leading * lead
    if confidence < 1:
        np.minimum(logits, confidence * logits, out=logits)
    np.exp(np.minimum(np.negative(logits, out=logits), 60, out=logits), out=logits)
    logits += 1
    return np.reciprocal(logits, out=logits)


def fit_curves(margins: Floats, targets: Floats, columns: Columns, off_topic: Floats | None = None) -> Floats:
    """From the margins of held-out examples, and those of rows that belong nowhere."""
    off_topic = margins[:0] if off_topic is None else off_topic
    curves = UNFITTED.copy()
    for index, group in enumerate(columns.groups):
        if (part := margins[:, group]).size:
            truth = targets[:, group]
            real, real_truth = _cases(part, truth)
            strange, _ = _cases(np.where(truth > 0, -1, part), truth)
            outside, _ = _cases(off_topic[:, group], off_topic[:, group])
            cases = np.vstack((real, strange, outside))
            outcomes = np.pad(real_truth, (0, len(cases) - len(real)))
            weights = np.repeat([1, STRANGERS, OFF_TOPIC[index]], [len(real), len(strange), len(outside)])
            curves[index] = _fit_logistic(cases, outcomes, weights, UNFITTED[index])
    return curves


def _leaders(margins: Floats) -> tuple[np.ndarray, Floats, Floats]:
    """Each row's best column, its margin, and its lead over the next or over zero."""
    rows, best = np.arange(len(margins)), margins.argmax(axis=1)
    top = margins[rows, best]
    margins[rows, best] = 0
    lead = np.maximum(top - margins.max(axis=1), 0)
    margins[rows, best] = top
    return best, top, lead


def _cases(margins: Floats, truth: Floats) -> tuple[Floats, Floats]:
    _, top, lead = _leaders(margins)
    order = np.argsort(-margins, axis=1, kind="stable")[:, :RIVALS]
    chosen = np.take_along_axis(margins, order, axis=1)
    leads = np.zeros_like(chosen)
    leads[:, 0] = lead
    cases = np.stack((chosen, top[:, None] - chosen, leads, np.ones_like(chosen)), axis=2)
    return cases.reshape(-1, 4), np.take_along_axis(truth, order, axis=1).ravel()


def _fit_logistic(cases: Floats, outcomes: Floats, weights: Floats, start: Floats) -> Floats:
    from scipy.optimize import minimize
    from scipy.special import expit

    def loss(curve: np.ndarray) -> tuple[float, np.ndarray]:
        logits, drift = cases @ curve, curve - start
        value = weights @ (np.logaddexp(0, logits) - outcomes * logits) + STEADINESS @ drift**2 / 2
        return value, (weights * (expit(logits) - outcomes)) @ cases + STEADINESS * drift

    # The bounds keep the order of the margins, and keep a page with no known term from matching.
    return minimize(loss, start, jac=True, bounds=[(1, None), (None, 0), (0, None), (None, -2)]).x
