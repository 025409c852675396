"""Planning what becomes of a proposal."""

from collections.abc import Sequence

from msgspec.structs import replace

from catalog.examples import StoredExample
from catalog.record import Record
from categorizer.discovery import Proposal
from categorizer.discovery.proposal import State
from categorizer.document import Document
from taxocrawl.operations.curating.changes import Approve, Fold, Reject, Reopen
from taxocrawl.operations.curating.pages import with_pin
from taxocrawl.operations.curating.plan import Plan, in_use, urls_of
from taxocrawl.operations.curating.relearning import revise
from taxocrawl.workspace import typed_url
from taxonomy.edits import Add, AddParent
from taxonomy.errors import UserError
from taxonomy.graph import ROOT
from taxonomy.ids import new_id
from taxonomy.text import name_key, one_line


def plan_verdict(plan: Plan, change: Reject | Reopen) -> None:
    if isinstance(change, Reject):
        verb, proposal = "reject", _decide(plan, change.proposal, "open", "rejected")
    else:
        verb, proposal = "reopen", _decide(plan, change.proposal, "rejected", "open")
    plan.describe("proposal", f"{verb} proposal {proposal.id}, {proposal.name}")


def plan_approval(plan: Plan, change: Approve) -> None:
    """An offer to extend a category, approved under a name of its own, makes a new category instead."""
    proposal, taxonomy = _decide(plan, change.proposal, "open", "approved"), plan.taxonomy
    extended = _standing(plan, proposal, proposal.extends) if proposal.extends else None
    if change.parents is None:
        parents = [_standing(plan, proposal, parent) for parent in proposal.parents]
    else:
        parents = [taxonomy.find(parent) for parent in change.parents if parent != ROOT]

    if extended and (change.name is None or name_key(change.name) == name_key(taxonomy[extended].name)):
        target, outcome = extended, f"extend {taxonomy.names([extended])}"
        for parent in parents:
            if parent != target and parent not in plan.taxonomy[target].parents:
                plan.taxonomy = AddParent(target, parent).apply(plan.taxonomy)
                outcome += f", also under {taxonomy.names([parent])}"
    else:
        if extended and change.parents is None:
            parents = [*taxonomy[extended].parents, *parents]
        name = one_line(proposal.name if change.name is None else change.name)
        for sibling in (sibling for parent in parents or [ROOT] for sibling in taxonomy.children(parent)):
            if name_key(taxonomy[sibling].name) == name_key(name):
                raise UserError(f"{name} exists already, as {sibling}; fold the proposal into it, or give another name")
        added = Add(new_id(taxonomy, name), name, tuple(parents), keywords=proposal.terms)
        plan.taxonomy, target, outcome = added.apply(taxonomy), added.id, added.describe(taxonomy)

    count = _file_pages(plan, proposal, target, change.left_out, pin=not change.unattended)
    how = " unattended" * change.unattended
    plan.describe("proposal", f"approve proposal {proposal.id}{how}: {outcome}, with {count}", [target])


def plan_fold(plan: Plan, change: Fold) -> None:
    proposal, target = _decide(plan, change.proposal, "open", "approved"), plan.taxonomy.find(change.into)
    count = _file_pages(plan, proposal, target, change.left_out, pin=True)
    into = plan.taxonomy.names([target])
    plan.describe("proposal", f"fold proposal {proposal.id}, {proposal.name}, into {into}, with {count}", [target])


def _decide(plan: Plan, id_: str, needed: State, state: State) -> Proposal:
    proposal = plan.catalog.proposals.get(id_)
    if proposal.state != needed:
        remedy = {"approved": "; `taxocrawl undo` takes that back", "rejected": "; reopen it first"}
        hint = "" if proposal.state == state else remedy.get(proposal.state, "")
        raise UserError(f"proposal {proposal.id} is already {proposal.state}{hint}")
    plan.effects.proposal = (proposal, replace(proposal, state=state))
    return proposal


def _standing(plan: Plan, proposal: Proposal, id_: str) -> str:
    if current := plan.taxonomy.current(id_):
        return current
    raise UserError(f"proposal {proposal.id} rests on {id_!r}, which has since been retired; run `taxocrawl discover`")


def _file_pages(plan: Plan, proposal: Proposal, target: str, left_out: Sequence[str], pin: bool) -> str:
    """Make the pages examples of `target`, revise the model, and pin those that it still misses. Says how many."""
    from categorizer.labeller import Labeller

    taxonomy = plan.taxonomy
    above = {target, *taxonomy.ancestors(target)}
    pages = _chosen_pages(plan, proposal, left_out)
    allowed = [not above & in_use(taxonomy, d.forbidden) for d in plan.decisions([record for record, _ in pages])]
    if barred := allowed.count(False):
        plan.notes.append(f"Left out {barred:,} of the pages, on which a curator has forbidden this branch.")
    pages = [page for page, is_allowed in zip(pages, allowed, strict=True) if is_allowed]
    if not pages:
        raise UserError(f"no page of proposal {proposal.id} would be left; reject it instead")

    records = [record for record, _ in pages]
    urls = [url for record in records for url in urls_of(record)]
    said = dict(zip(urls, plan.catalog.examples.get(urls), strict=True))
    wanted: dict[str, StoredExample | None] = dict.fromkeys(urls)
    for record in records:
        earlier = [example for url in urls_of(record) if (example := said[url])]
        # What people had said still holds, but for the categories that the new one makes more precise.
        kept = {id_ for example in earlier for id_ in example.categories if taxonomy.current(id_) not in above}
        if not any(target in taxonomy.ancestors(id_) for id_ in in_use(taxonomy, kept)):
            kept.add(target)
        group = next((example.group for example in earlier if example.group), "")
        wanted[record.url] = StoredExample(record.url, tuple(sorted(kept)), group)
    plan.write_examples(wanted)
    revise(plan, relearn={target, *plan.regrouped()})

    if pin and plan.model:
        decisions = plan.decisions(records)
        labellings = Labeller(taxonomy, plan.model).label([document for _, document in pages], decisions)
        missed = [
            (record, with_pin(taxonomy, decided, target))
            for record, decided, found in zip(records, decisions, labellings, strict=True)
            if target not in (*(label.id for label in found.labels), *found.ancestors)
        ]
        plan.write_decisions(missed)
        if missed:
            plan.notes.append(f"Pinned {len(missed):,} of the pages, which the template alone would miss.")
    return f"{len(pages):,} page{'s' * (len(pages) != 1)}"


def _chosen_pages(plan: Plan, proposal: Proposal, left_out: Sequence[str]) -> list[tuple[Record, Document]]:
    records, unwanted = plan.catalog.records, [typed_url(url) for url in left_out]
    ids, dropped = set(filter(None, records.resolve(proposal.pages))), records.resolve(unwanted)
    listed = set(proposal.pages)
    for url, id_ in zip(unwanted, dropped, strict=True):
        if id_ not in ids and url not in listed:
            raise UserError(f"{url} is not among the pages of proposal {proposal.id}")
    return [(record, document) for _, record, document in records.documents(sorted(ids.difference(dropped)))]
