"""Giving a plan its model, with as little learning as will do."""

from collections.abc import Collection, Iterable
from functools import cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from catalog.record import under
from taxocrawl.operations.curating.plan import Plan, in_use
from taxonomy.graph import Taxonomy

if TYPE_CHECKING:
    from categorizer.model import Corpus, Model


def fit_names(plan: Plan) -> None:
    plan.model, plan.trained = _from_names(plan.taxonomy), False


def revise(plan: Plan, start: "tuple[Taxonomy, Model] | None" = None, relearn: Iterable[str] = ()) -> None:
    """Suit the current model, or `start`, to the plan's taxonomy and examples."""
    if start is None:
        versions = plan.catalog.versions
        start = plan.before, versions.model(plan.parent) if plan.parent.number else _from_names(plan.before)
    (old, model), stale = start, in_use(plan.taxonomy, relearn)
    if not stale and _templates_hold(plan, old):
        plan.model = model
        return
    wanted = stale | {id_ for id_ in plan.taxonomy.ids if id_ not in old}
    plan.model = model.revise(old, plan.taxonomy, cache(lambda: _corpus(plan, model.method, wanted)), sorted(stale))


def _from_names(taxonomy: Taxonomy) -> "Model":
    from categorizer.methods import DEFAULT_METHOD, model_class
    from categorizer.model import Corpus

    return model_class(DEFAULT_METHOD).fit(taxonomy, Corpus())


def _templates_hold(plan: Plan, old: Taxonomy) -> bool:
    """Thresholds are the labeller's to apply, and a trained template that finds pages needs no new name."""
    if set(old.ids) != set(plan.taxonomy.ids):
        return False
    for now in plan.taxonomy:
        was = old[now.id]
        if replace(now, name=was.name, uri=was.uri, threshold=was.threshold) != was:
            return False
        if now.name != was.name and not (plan.trained and plan.catalog.records.count(under(now.id))):
            return False
    return True


def _corpus(plan: Plan, method: str, wanted: Collection[str]) -> "Corpus":
    from categorizer.methods import DEFAULT_METHOD
    from categorizer.model import Corpus
    from taxocrawl.operations.corpus import Said, examples_by_record, read_corpus

    said, written = examples_by_record(plan.workspace, plan.taxonomy), plan.effects.examples
    ids = plan.catalog.records.resolve(list(written))
    for rewritten in filter(None, ids):
        said.pop(rewritten, None)
    for id_, (_, example) in zip(ids, written.values(), strict=True):
        if id_ and example and ((categories := in_use(plan.taxonomy, example.categories)) or not example.categories):
            said[id_] = Said(categories, example.group, example.listed)
    if method == DEFAULT_METHOD and all(one.categories.isdisjoint(wanted) for one in said.values()):
        return Corpus()  # it learns a category from its examples or not at all, so spare the reading
    plan.trained = True
    return read_corpus(plan.workspace, plan.taxonomy, said)
