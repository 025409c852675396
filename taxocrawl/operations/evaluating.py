"""Measuring methods on the workspace's examples, each held out in turn. Nothing is published."""

from collections.abc import Mapping, Sequence

import msgspec

from categorizer import evaluation
from categorizer.folds import FOLDS, Grouping, assign_folds
from categorizer.methods import DEFAULT_METHOD
from categorizer.model import Example
from categorizer.quality import Confusion, Counts, Quality
from taxocrawl.operations.corpus import read_corpus
from taxocrawl.operations.training import chosen_method, current_model
from taxocrawl.workspace import Workspace
from taxonomy.errors import UserError
from taxonomy.graph import Taxonomy


class Figures(msgspec.Struct):
    """A page counts for a category when it is in that category or below it."""

    examples: int
    labelled: int
    precision: float
    recall: float
    f1: float


class CategoryFigures(Figures):
    id: str
    name: str


class Evaluation(msgspec.Struct):
    method: str
    examples: int  # that were held out
    folds: int
    by: str  # what a fold keeps together: "group", "site" or "page"
    refusal: str = ""  # why the method could not be trained; it then has no figures
    top1: float | None = None
    macro_f1: float | None = None
    overall: Figures | None = None  # all categories' counts, summed
    categories: list[CategoryFigures] = []  # each straight after a parent
    confusions: list[Confusion] = []


def evaluate(
    workspace: Workspace,
    methods: Sequence[str] = (),
    options: Mapping[str, str] | None = None,
    folds: int = FOLDS,
    by: Grouping = "auto",
    rounds: int | None = None,
) -> list[Evaluation]:
    """All on the same folds, or the first `rounds` of them. With no methods, the one that `train` would use."""
    if options and len(set(methods)) > 1:
        raise UserError("an option belongs to one method; evaluate that one alone")
    taxonomy = workspace.catalog.versions.taxonomy()
    named = [chosen_method(None, method, options) for method in methods]
    chosen = dict(named or [chosen_method(current_model(workspace), None, options)])
    if len(workspace.catalog.examples) < 2 or not taxonomy:
        raise UserError("an evaluation needs examples; add some with `taxocrawl examples add`")
    corpus = read_corpus(workspace, taxonomy, with_encoder=DEFAULT_METHOD in chosen)
    if len(corpus.examples) < 2:
        raise UserError("fewer than two of the examples' pages are stored; crawl or ingest them first")
    used, grouping = _folds_used(corpus.examples, folds, by)
    results = []
    for method, parsed in chosen.items():
        result = Evaluation(method, 0, used, grouping)
        try:
            _fill(result, taxonomy, evaluation.evaluate(taxonomy, corpus, method, parsed, folds, by, rounds))
        except UserError as error:
            if len(chosen) == 1:
                raise
            result.refusal = str(error)
        results.append(result)
    if all(result.refusal for result in results):
        raise UserError(results[0].refusal)
    return results


def _folds_used(examples: Sequence[Example], folds: int, by: Grouping) -> tuple[int, str]:
    if folds < 2:
        raise UserError("an evaluation needs two folds or more")
    assigned = assign_folds(examples, folds, by).tolist()
    if by == "auto":
        is_by_page = assigned == assign_folds(examples, folds, "page").tolist()
        by = "page" if is_by_page else "group" if any(example.group for example in examples) else "site"
    return len(set(assigned)), by


def _fill(result: Evaluation, taxonomy: Taxonomy, quality: Quality) -> None:
    result.examples, result.top1, result.macro_f1 = quality.examples, round(quality.top1, 4), round(quality.macro_f1, 4)
    result.overall = Figures(*_figures(quality.overall))
    result.categories = [
        CategoryFigures(*_figures(quality.categories[id_]), id_, taxonomy[id_].name)
        for id_ in sorted(quality.categories, key=lambda id_: [taxonomy[step].name for step in taxonomy.paths(id_)[0]])
    ]
    result.confusions = quality.confusions


def _figures(counts: Counts) -> tuple[int, int, float, float, float]:
    return counts.examples, counts.labelled, round(counts.precision, 4), round(counts.recall, 4), round(counts.f1, 4)
