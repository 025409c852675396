"""Held-out figures for any method, and whether a new model is worse than the one that it would replace."""

from collections.abc import Sequence
from dataclasses import replace
from math import sqrt
from typing import Any

import numpy as np

from categorizer.folds import FOLDS, Grouping, assign_folds
from categorizer.label import Labelling
from categorizer.labeller import Labeller
from categorizer.methods import DEFAULT_METHOD, model_class
from categorizer.model import Corpus, Example, Model
from categorizer.quality import Quality, measure
from taxonomy.errors import UserError
from taxonomy.graph import Taxonomy

LEAST_COMPARED = 20  # held-out examples; fewer show nothing clearly
MOST_COMPARED = 2000
TOLERANCE = 0.03  # a smaller loss is within what another split of the same examples gives
STANDARD_ERRORS = 2


def evaluate(
    taxonomy: Taxonomy,
    corpus: Corpus,
    method: str = DEFAULT_METHOD,
    options: Any = None,
    folds: int = FOLDS,
    by: Grouping = "auto",
    rounds: int | None = None,
) -> Quality:
    """Train without each fold in turn, or only the first `rounds`, and label it as pages crawled later would be."""
    examples = corpus.examples_in(taxonomy)
    if folds < 2:
        raise UserError("an evaluation needs two folds or more")
    if len(examples) < 2:
        raise UserError("an evaluation needs two examples or more; add some with `taxocrawl examples add`")
    assigned = assign_folds(examples, folds, by)
    chosen = np.unique(assigned)[:rounds]
    truths: list[frozenset[str]] = []
    labellings: list[Labelling] = []
    for number, fold in enumerate(chosen, 1):
        corpus.report(f"Evaluating {method}: fold {number} of {len(chosen)}")
        known, held = ([examples[row] for row in np.flatnonzero(rows)] for rows in (assigned != fold, assigned == fold))
        model = model_class(method).fit(taxonomy, replace(corpus, examples=known, report=lambda _: None), options)
        truths += [example.categories for example in held]
        labellings += Labeller(taxonomy, model).label([example.document for example in held])
    return measure(taxonomy, truths, labellings)


def fit_and_measure(taxonomy: Taxonomy, corpus: Corpus, method: str = DEFAULT_METHOD, options: Any = None) -> Model:
    """A model that carries its `quality`. A method that does not measure itself is trained once more, less a fold."""
    model = model_class(method).fit(taxonomy, corpus, options)
    if model.quality is None and method != DEFAULT_METHOD and len(corpus.examples) >= FOLDS * LEAST_COMPARED:
        try:
            model.quality = evaluate(taxonomy, corpus, method, options, rounds=1)
        except UserError as error:  # the method needs something that was all in the fold
            corpus.report(f"No held-out figures: {error}")
    return model


def why_worse(new: Model, old: Model, taxonomy: Taxonomy, examples: Sequence[Example]) -> str | None:
    """A line that says how `new` is clearly worse than `old`, or None.

    The models' own held-out figures are compared, as `old` may have learned today's examples by heart. But those can
    be figures for an easier task, so `old` must also do that well on today's `examples`, seen or not.
    """
    if new.quality is None or old.quality is None or min(new.quality.examples, old.quality.examples) < LEAST_COMPARED:
        return None
    current = Corpus(examples).examples_in(taxonomy)
    sample = current[:: len(current) // MOST_COMPARED + 1]
    if len(sample) < LEAST_COMPARED:
        return None
    labellings = Labeller(taxonomy, old).label([example.document for example in sample])
    today = measure(taxonomy, [example.categories for example in sample], labellings)
    before, after = min(old.quality.overall.f1, today.overall.f1), new.quality.overall.f1
    error = sqrt(before * (1 - before) / old.quality.examples + after * (1 - after) / new.quality.examples)
    if before - after <= max(TOLERANCE, STANDARD_ERRORS * error):
        return None
    return f"its hierarchical F1 on held-out examples is {after:.2f}, against {before:.2f} for the current model"
