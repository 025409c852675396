"""The one path that every change takes."""

import time

from catalog.changes import LoggedChange
from catalog.versions import Conflict
from taxocrawl.operations.curating import categories, changes, pages, proposals
from taxocrawl.operations.curating.changes import Change, Undo
from taxocrawl.operations.curating.plan import Plan
from taxocrawl.operations.curating.previews import SAMPLE, Preview, preview_plan
from taxocrawl.operations.curating.reach import affected_categories
from taxocrawl.operations.curating.undoing import plan_undo
from taxocrawl.workspace import Workspace
from taxonomy.errors import UserError


def preview(workspace: Workspace, change: Change, limit: int = 20, sample: int = SAMPLE) -> Preview:
    """What `apply` would do, with up to `limit` of the pages. Past `sample` pages, the counts are estimates."""
    return preview_plan(plan_change(workspace, change), limit, sample)


def apply(workspace: Workspace, change: Change, seen: int | None = None, settle: bool = True) -> LoggedChange:
    """Make a change, whole or not at all. One that changes nothing is not logged, and has the number 0.

    `seen` is `latest` as it was when the curator looked. If anyone has since published a version when this change
    publishes one too, or has touched the same page or proposal, Conflict is raised. Without `settle`, the pages
    concerned stay marked for `Workspace.settle`. During a crawl, its workers relabel all but the pages named.
    """
    return commit(plan_change(workspace, change), seen, settle)


def undo(workspace: Workspace, number: int | None = None, seen: int | None = None, settle: bool = True) -> LoggedChange:
    return apply(workspace, Undo(number), seen, settle)


def latest(workspace: Workspace) -> int:
    """The number of the newest change."""
    return workspace.catalog.versions.changes.latest()


def history(workspace: Workspace, limit: int | None = None, category: str | None = None) -> list[LoggedChange]:
    """Newest first. `category` keeps the changes that are about that id."""
    start = 0 if limit is None or category else max(latest(workspace) - limit, 0)
    entries = reversed(workspace.catalog.versions.changes.since(start))
    return [entry for entry in entries if category is None or category in entry.categories][:limit]


def plan_change(workspace: Workspace, change: Change) -> Plan:
    plan = Plan(workspace)
    match change:
        case changes.ImportTaxonomy():
            categories.plan_import(plan, change)
        case changes.Approve():
            proposals.plan_approval(plan, change)
        case changes.Fold():
            proposals.plan_fold(plan, change)
        case changes.Reject() | changes.Reopen():
            proposals.plan_verdict(plan, change)
        case changes.Pin() | changes.Forbid() | changes.Unpin():
            pages.plan_decision(plan, change)
        case changes.Answer():
            pages.plan_answer(plan, change)
        case changes.SetExamples():
            pages.plan_examples(plan, change)
        case changes.Undo():
            plan_undo(plan, change)
        case _:
            categories.plan_edit(plan, change)
    return plan


def commit(plan: Plan, seen: int | None = None, settle: bool = True) -> LoggedChange:
    workspace, versions = plan.workspace, plan.catalog.versions
    if seen is not None and not 0 <= seen <= plan.seen:
        raise UserError(f"there is no change {seen}; the newest is {plan.seen}")
    entry = LoggedChange(plan.kind, workspace.author, time.time(), plan.summary, undoes=plan.undoes)
    entry.categories, entry.notes = plan.categories, tuple(plan.notes)
    entry.added_or_removed = tuple(id_ for id_ in plan.categories if (id_ in plan.before) != (id_ in plan.taxonomy))
    if not (plan.model or plan.effects):
        return entry
    packed: tuple[int | str | bytes, ...] = ()
    if plan.model:
        about = (entry.author, entry.summary, plan.trained, affected_categories(plan))
        version, packed = versions.pack(plan.parent, plan.taxonomy, plan.model, *about)
        entry.version = version.number

    follows = plan.seen if seen is None else seen
    while not (number := versions.changes.commit(entry, plan.effects, follows, packed)):
        others = versions.changes.since(follows)
        for other in others:
            if _collides(plan, other):
                raise Conflict(
                    f"{other.author} got there first, in change {other.number} ({other.summary}); look again"
                )
        if not others:
            raise Conflict("another version was published meanwhile; try again")
        follows = others[-1].number
    entry.number = number
    versions.mark_outdated()
    if settle and not settle_unless_crawling(workspace):
        plan.catalog.settler.settle(list(filter(None, plan.catalog.records.resolve(list(plan.effects.urls)))))
    return entry


def settle_unless_crawling(workspace: Workspace) -> bool:
    """A crawl never runs out of pages to settle, so the relabelling is left to its workers."""
    from crawler.crawl import Crawls

    if Crawls(workspace.catalog.store).beat():
        return False
    workspace.settle()
    return True


def _collides(plan: Plan, other: LoggedChange) -> bool:
    if (plan.model and other.version) or (plan.undoes and plan.undoes == other.undoes):
        return True
    ours, theirs = plan.effects, plan.catalog.versions.changes.effects(other.number)
    if ours.proposal and theirs.proposal and ours.proposal[0].id == theirs.proposal[0].id:
        return True
    return not ours.urls.isdisjoint(theirs.urls)
