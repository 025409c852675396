"""Planning what curators say of single pages: pins, forbidden labels, answers and examples."""

from msgspec.structs import replace

from catalog.decisions import read_decisions, united
from catalog.examples import StoredExample
from catalog.record import Record
from categorizer.label import Decisions
from taxocrawl.operations.curating.changes import Answer, Forbid, Pin, SetExamples, Unpin
from taxocrawl.operations.curating.plan import Plan, in_use, urls_of
from taxocrawl.workspace import Workspace, typed_url
from taxonomy.graph import Taxonomy


def decisions_of(workspace: Workspace, record: Record) -> Decisions:
    """What is pinned and forbidden on a page, in today's ids."""
    stored = united(read_decisions(workspace.catalog.store, urls_of(record)).values())
    taxonomy = workspace.catalog.versions.taxonomy()
    return Decisions(in_use(taxonomy, stored.pinned), in_use(taxonomy, stored.forbidden))


def lineage(taxonomy: Taxonomy, id_: str) -> set[str]:
    return {id_, *taxonomy.ancestors(id_), *taxonomy.descendants(id_)}


def with_pin(taxonomy: Taxonomy, decisions: Decisions, id_: str) -> Decisions:
    """A pin above or below the new one would hide it or be hidden, so it goes."""
    pinned = _without(taxonomy, decisions.pinned, lineage(taxonomy, id_))
    return Decisions(pinned | {id_}, _without(taxonomy, decisions.forbidden, {id_}))


def with_ban(taxonomy: Taxonomy, decisions: Decisions, id_: str) -> Decisions:
    pinned = _without(taxonomy, decisions.pinned, {id_, *taxonomy.descendants(id_)})
    return Decisions(pinned, decisions.forbidden | {id_})


def plan_decision(plan: Plan, change: Pin | Forbid | Unpin) -> None:
    taxonomy, record = plan.taxonomy, plan.record(change.url)
    [was] = plan.decisions([record])
    ids = [] if change.category is None else [taxonomy.find(change.category)]
    if isinstance(change, Pin):
        verb, decisions = "pin", with_pin(taxonomy, was, ids[0])
    elif isinstance(change, Forbid):
        verb, decisions = "forbid", with_ban(taxonomy, was, ids[0])
    elif ids:
        kept = (_without(taxonomy, old, {*ids}) for old in (was.pinned, was.forbidden))
        verb, decisions = "clear the decision about", Decisions(*kept)
    else:
        verb, decisions = "clear", Decisions()
    if decisions != was:
        plan.write_decisions([(record, decisions)])
    plan.describe("decision", f"{verb} {taxonomy.names(ids) if ids else 'all decisions'} on {record.url}", ids)


def plan_answer(plan: Plan, change: Answer) -> None:
    taxonomy, record = plan.taxonomy, plan.record(change.url)
    ids = taxonomy.most_specific(sorted({taxonomy.find(category) for category in change.categories}))
    [was] = plan.decisions([record])
    right = {relative for id_ in ids for relative in lineage(taxonomy, id_)}
    # A parent that also matched would take a forbidden label's place, so the whole wrong branch is forbidden.
    wrong = in_use(taxonomy, [*(label.id for label in record.labels), *record.ancestors]) - right
    tops = {id_ for id_ in wrong if not taxonomy.ancestors(id_) & wrong}
    plan.write_decisions([(record, Decisions(frozenset(ids), _without(taxonomy, was.forbidden, {*ids}) | tops))])
    group = next((old.group for old in plan.catalog.examples.get(urls_of(record)) if old and old.group), "")
    plan.write_examples(dict.fromkeys(record.aliases) | {record.url: StoredExample(record.url, tuple(ids), group)})
    plan.describe("decision", f"answer {taxonomy.names(ids) if ids else 'no category'} for {record.url}", ids)


def plan_examples(plan: Plan, change: SetExamples) -> None:
    records = plan.catalog.records
    found = {text: plan.taxonomy.find(text) for text in {text for e in change.examples for text in e.categories}}
    given: dict[str, StoredExample | None] = dict.fromkeys(map(typed_url, change.remove))
    for example in change.examples:
        url = typed_url(example.url)
        given[url] = replace(example, url=url, categories=tuple(sorted({found[text] for text in example.categories})))
    stored = records.load([id_ for id_ in records.resolve(list(given)) if id_], with_text=False)
    plan.write_examples(dict.fromkeys(url for record in stored if record for url in urls_of(record)) | given)
    counts = (("add", len(change.examples)), ("remove", len(change.remove)))
    parts = [f"{verb} {count:,} example{'s' * (count != 1)}" for verb, count in counts if count]
    plan.describe("examples", " and ".join(parts) or "add no examples")


def _without(taxonomy: Taxonomy, stored: frozenset[str], ids: set[str]) -> frozenset[str]:
    """Stored ids are left as they were written, so that undoing a merge also parts the decisions again."""
    return frozenset(id_ for id_ in stored if taxonomy.current(id_) not in ids)
