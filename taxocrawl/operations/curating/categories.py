"""Planning changes to the taxonomy: one edit, a revised file, or a model from elsewhere."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from categorizer.methods import DEFAULT_METHOD
from taxocrawl.operations.curating.changes import ImportTaxonomy
from taxocrawl.operations.curating.plan import Plan
from taxocrawl.operations.curating.relearning import fit_names, revise
from taxonomy.diff import diff, kept_categories, reconcile
from taxonomy.edits import Add, Edit, Merge, Retire
from taxonomy.graph import Taxonomy
from taxonomy.ids import new_id
from taxonomy.text import one_line

if TYPE_CHECKING:
    from categorizer.model import Model

_NAMES_SHOWN = 10


def plan_edit(plan: Plan, edit: Edit) -> None:
    if isinstance(edit, Add) and not edit.id:
        edit = replace(edit, id=new_id(plan.before, edit.name))
    plan.taxonomy = edit.apply(plan.before)
    plan.describe("edit", edit.describe(plan.before), [edit.id, *([edit.into] if isinstance(edit, Merge) else [])])
    if plan.taxonomy != plan.before:
        revise(plan)
    if plan.trained and plan.parent.method == DEFAULT_METHOD and edit.id in plan.before and edit.id in plan.taxonomy:
        left = sorted(plan.before.ancestors(edit.id) - plan.taxonomy.ancestors(edit.id))
        if left:
            plan.notes.append(
                f"Some of its pages may also stay in {_listed(plan.before, left)} until `taxocrawl train`."
            )


def plan_import(plan: Plan, change: ImportTaxonomy) -> None:
    imported = Taxonomy(change.categories, change.retired)
    _take_in(plan, imported, change.drop_added)
    plan.kind, plan.summary = "import", f"import {one_line(change.source)}"
    if plan.parent.number and not diff(plan.before, plan.taxonomy):
        if plan.categories:  # logged all the same, since the file now answers for them
            plan.model = plan.catalog.versions.model(plan.parent)
    elif plan.parent.trained and not set(plan.before.ids).isdisjoint(plan.taxonomy.ids):
        revise(plan)
    else:
        fit_names(plan)


def plan_model_import(plan: Plan, taxonomy: Taxonomy, model: "Model", source: str, drop_added: bool) -> None:
    """A category that a curator has retired or merged here stays so: nobody chose to list it in the model."""
    imported, curated = taxonomy, set() if drop_added else _curated(plan)
    gone = [id_ for id_ in taxonomy.ids if id_ in curated and id_ in plan.before.retired]
    for id_ in gone:
        heir = plan.before.current(id_)
        imported = (Merge(id_, heir) if heir and heir in imported else Retire(id_)).apply(imported)
    if gone:
        imported = Taxonomy(imported, {id_: to for id_, to in imported.retired.items() if id_ not in gone})
        plan.notes.append(f"Left out what curators have retired or merged here: {_listed(taxonomy, gone)}.")
    _take_in(plan, imported, drop_added)
    plan.kind, plan.summary, plan.trained = "model", f"import the model {one_line(source)}", True
    if list(plan.taxonomy) == list(taxonomy):
        plan.model = model
    else:
        revise(plan, (taxonomy, model))


def _take_in(plan: Plan, imported: Taxonomy, drop_added: bool) -> None:
    if _is_untouched_starter(plan):
        plan.taxonomy = imported  # nobody chose its ids, so they are not kept as retired
        return
    curated = _curated(plan)
    plan.taxonomy = reconcile(plan.before, imported, curated, drop_added)
    plan.categories = tuple(id_ for id_ in imported.ids if id_ in curated)
    if unlisted := kept_categories(plan.before, imported, curated):
        names = _listed(plan.before, unlisted)
        plan.notes.append(
            f"Dropped what curators had added: {names}."
            if drop_added
            else f"Kept what curators have added and the file lacks: {names}. Give --drop-added to drop these."
        )


def _is_untouched_starter(plan: Plan) -> bool:
    from crawler.launch import STARTER_NOTE

    return plan.parent.note == STARTER_NOTE and plan.seen == 1 and not len(plan.catalog.examples)


def _curated(plan: Plan) -> set[str]:
    """The ids that curators have added, merged or retired, and that no file has listed since."""
    versions = plan.catalog.versions
    curated: set[str] = set()
    for entry in versions.changes.since():
        if entry.kind in ("import", "model"):
            curated -= set() if entry.undone_by else set(entry.categories)
        elif entry.version and entry.kind in ("edit", "proposal"):
            curated.update(entry.added_or_removed)
    return curated


def _listed(taxonomy: Taxonomy, ids: list[str]) -> str:
    more = len(ids) - _NAMES_SHOWN
    return taxonomy.names(ids[:_NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")
