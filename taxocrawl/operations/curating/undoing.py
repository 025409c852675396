"""Planning an undo: a new change that takes back an earlier one, and leaves what was done since."""

from msgspec.structs import replace

from catalog.changes import Effects, LoggedChange
from catalog.decisions import read_decisions
from catalog.versions import MODELS_KEPT
from categorizer.label import Decisions
from taxocrawl.operations.curating.changes import Undo
from taxocrawl.operations.curating.plan import Plan
from taxocrawl.operations.curating.relearning import fit_names, revise
from taxonomy.diff import revert
from taxonomy.errors import UserError


def plan_undo(plan: Plan, change: Undo) -> None:
    changes = plan.catalog.versions.changes
    log = changes.since()
    entry = _chosen(plan, log, change.number)
    effects = changes.effects(entry.number)
    _revert_proposal(plan, effects)
    _revert_pages(plan, effects)
    if entry.version:
        _revert_version(plan, log, entry)
    if not (plan.effects or plan.model):
        raise UserError(f"cannot undo change {entry.number}: later changes have replaced all that it did")
    plan.undoes = entry.number
    plan.describe("undo", f"undo change {entry.number} ({entry.summary})", entry.categories)


def _chosen(plan: Plan, log: list[LoggedChange], number: int | None) -> LoggedChange:
    if number is None:
        entry = next((entry for entry in reversed(log) if not entry.undone_by and not entry.undoes), None)
        if entry is None:
            raise UserError("there is no change to undo")
        if entry.author != plan.workspace.author:
            raise UserError(
                f"the last change is {entry.author}'s ({entry.summary}); to undo it, give its number, {entry.number}"
            )
        return entry
    if not 1 <= number <= len(log):
        raise UserError(f"there is no change {number}; see `taxocrawl history`")
    if undone_by := log[number - 1].undone_by:
        raise UserError(f"change {number} has been undone already, by change {undone_by}")
    return log[number - 1]


def _revert_proposal(plan: Plan, effects: Effects) -> None:
    if effects.proposal:
        was, became = effects.proposal
        now = plan.catalog.proposals.find(was.id) or became  # discovery may have dropped an open one
        if now.state != became.state:
            raise UserError(f"cannot undo this change: proposal {now.id} is now {now.state}")
        plan.effects.proposal = (now, replace(now, state=was.state))


def _revert_pages(plan: Plan, effects: Effects) -> None:
    """Where someone has since said something else of a page, their word stands."""
    stored = zip(effects.examples.items(), plan.catalog.examples.get(effects.examples), strict=True)
    plan.write_examples({url: was for (url, (was, became)), now in stored if now == became})
    if overtaken := len(effects.examples) - len(plan.effects.examples):
        plan.notes.append(f"Left {overtaken:,} of its examples alone, as they have been changed since.")

    decided = read_decisions(plan.catalog.store, list(effects.decisions))
    for url, pair in effects.decisions.items():
        now, was, became = (decisions or Decisions() for decisions in (decided.get(url), *pair))
        touched = (was.pinned ^ became.pinned) | (was.forbidden ^ became.forbidden)
        touched -= (now.pinned ^ became.pinned) | (now.forbidden ^ became.forbidden)
        if touched:
            back = Decisions(
                now.pinned - touched | was.pinned & touched, now.forbidden - touched | was.forbidden & touched
            )
            plan.effects.decisions[url] = (decided.get(url), None if back == Decisions() else back)


def _revert_version(plan: Plan, log: list[LoggedChange], entry: LoggedChange) -> None:
    versions = plan.catalog.versions
    before, after = versions.get(entry.version - 1), versions.get(entry.version)
    old = versions.taxonomy(before)
    plan.taxonomy = revert(plan.before, old, versions.taxonomy(after))
    is_kept = bool(before.number) and versions.has_model(before)

    if _replaces_model(log, entry):
        for later in log[entry.number :]:
            if later.kind in ("train", "model") and not later.undone_by:
                raise UserError(f"cannot undo this change: change {later.number} has since replaced its model")
        if before.trained and not is_kept:
            raise UserError(f"cannot undo this change: the model before it is gone, as only {MODELS_KEPT} are kept")
    elif (plan.parent.model, list(plan.taxonomy)) != (after.model, list(old)) or (before.trained and not is_kept):
        revise(plan, relearn=plan.regrouped())
        return

    if not is_kept:
        fit_names(plan)
        return
    plan.model, plan.trained = versions.model(before), before.trained
    taught = [id_ for e in log[entry.number :] if e.kind == "proposal" and not e.undone_by for id_ in e.categories]
    if taught or list(plan.taxonomy) != list(old):
        revise(plan, (old, plan.model), taught)


def _replaces_model(log: list[LoggedChange], entry: LoggedChange) -> bool:
    while entry.undoes:
        entry = log[entry.undoes - 1]
    return entry.kind in ("train", "model")
