"""Which pages a new version can change."""

from hashlib import sha256

from taxocrawl.operations.curating.plan import Plan


def affected_categories(plan: Plan) -> set[str] | None:
    """Only records under these categories, or with one of them as a candidate, can change. None means any record.

    Any page can take a new label or candidate when a template changes or a threshold falls. So it can when a
    category moves or goes, since a parent's score, and its rank as a candidate, rest on its children's.
    """
    from categorizer.model_file import dump_model

    old, new = plan.before, plan.taxonomy
    if plan.model is None:
        return set()
    if set(old.ids) != set(new.ids) or old.retired != new.retired:
        return None
    learned = dict(zip(plan.model.categories, plan.model.thresholds.tolist(), strict=True))
    affected: set[str] = set()
    for now in new:
        was = old[now.id]
        before, after = (learned.get(c.id, 1.0) if c.threshold is None else c.threshold for c in (was, now))
        if after < before or set(was.parents) != set(now.parents):
            return None
        if after > before or now.name != was.name:
            affected.add(now.id)
    return affected if sha256(dump_model(plan.model)).hexdigest() == plan.parent.model else None
