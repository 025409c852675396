"""Which pages a new version can change."""

from hashlib import sha256

from taxocrawl.operations.curating.plan import Plan
from taxonomy.graph import Category, Taxonomy


def affected_categories(plan: Plan) -> set[str] | None:
    """Only records under these categories, or with one of them as a candidate, can change. None means any record.

    A page can take a new label or candidate whenever a score rises or a threshold falls. That includes a parent that
    loses a child, since a parent is ranked as a candidate by the score that its children leave.
    """
    from categorizer.model_file import dump_model

    old, new = plan.before, plan.taxonomy
    if plan.model is None:
        return set()
    if set(old.ids) != set(new.ids) or old.retired != new.retired:
        return None
    if sha256(dump_model(plan.model)).hexdigest() != plan.parent.model:
        return None
    learned = dict(zip(plan.model.categories, plan.model.thresholds.tolist(), strict=True))
    affected: set[str] = set()
    for category in new:
        if category != old[category.id]:
            reached = _reach(old[category.id], category, new, learned.get(category.id, 1.0))
            if reached is None:
                return None
            affected |= reached
    return affected


def _reach(was: Category, now: Category, taxonomy: Taxonomy, learned: float) -> set[str] | None:
    before, after = (learned if category.threshold is None else category.threshold for category in (was, now))
    if after < before or not set(was.parents) <= set(now.parents):
        return None
    reached = {now.id} if after > before or now.name != was.name else set()
    if gained := set(now.parents) - set(was.parents):
        reached |= {now.id, *gained, *taxonomy.descendants(now.id)}
    return reached
