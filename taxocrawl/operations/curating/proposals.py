"""Planning what becomes of a proposal."""

from collections.abc import Sequence

from msgspec.structs import replace

from catalog.examples import StoredExample
from catalog.keys import PageId
from catalog.record import Record
from categorizer.discovery import Proposal
from categorizer.discovery.proposal import State
from categorizer.label import Labelling
from taxocrawl.operations.curating.changes import Approve, Fold, Reject, Reopen
from taxocrawl.operations.curating.pages import with_ban, with_pin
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

    count = _file_pages(plan, proposal, target, change.left_out, attended=not change.unattended)
    how = " unattended" * change.unattended
    plan.describe("proposal", f"approve proposal {proposal.id}{how}: {outcome}, with {count}", [target])


def plan_fold(plan: Plan, change: Fold) -> None:
    proposal, target = _decide(plan, change.proposal, "open", "approved"), plan.taxonomy.find(change.into)
    count = _file_pages(plan, proposal, target, change.left_out, attended=True)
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


def _file_pages(plan: Plan, proposal: Proposal, target: str, left_out: Sequence[str], attended: bool) -> str:
    """Make the pages examples of `target`, and revise the model. Says how many they are."""
    chosen, unwanted = _part(plan, proposal, left_out)
    records = _make_examples(plan, chosen, target, attended)
    if not records:
        raise UserError(f"no page of proposal {proposal.id} would be left; reject it instead")
    if barred := len(chosen) - len(records):
        plan.notes.append(f"Left out {barred:,} of the pages, on which a curator has forbidden this branch.")
    revise(plan, relearn={target, *plan.regrouped()})
    if attended:
        _overrule(plan, target, records, [record for record in unwanted if not _is_under(record, target)])
    return f"{len(records):,} page{'s' * (len(records) != 1)}"


def _part(plan: Plan, proposal: Proposal, left_out: Sequence[str]) -> tuple[list[Record], list[Record]]:
    """The proposal's pages that are still stored: those chosen, and those left out."""
    records, urls = plan.catalog.records, [typed_url(url) for url in left_out]
    ids, unwanted, listed = set(filter(None, records.resolve(proposal.pages))), records.resolve(urls), {*proposal.pages}
    for url, id_ in zip(urls, unwanted, strict=True):
        if id_ not in ids and url not in listed:
            raise UserError(f"{url} is not among the pages of proposal {proposal.id}")

    def load(some: set[PageId]) -> list[Record]:
        return [record for record in records.load(sorted(some), with_text=False) if record]

    return load(ids.difference(unwanted)), load(ids.intersection(unwanted))


def _make_examples(plan: Plan, records: list[Record], target: str, attended: bool) -> list[Record]:
    """Returns the pages that were taken: all but those that a curator has kept out of the branch."""
    taxonomy, urls = plan.taxonomy, [url for record in records for url in urls_of(record)]
    above, said = {target, *taxonomy.ancestors(target)}, dict(zip(urls, plan.catalog.examples.get(urls), strict=True))
    taken: list[Record] = []
    wanted: dict[str, StoredExample | None] = {}
    for record, decided in zip(records, plan.decisions(records), strict=True):
        earlier = [example for url in urls_of(record) if (example := said[url])]
        # "None of these" forbids the labels that the page had, but was said before this category existed.
        awaited_it = attended and target not in plan.before and any(not example.categories for example in earlier)
        if above & in_use(taxonomy, decided.forbidden) and not awaited_it:
            continue
        # What people had said still holds, but for the categories that the new one makes more precise.
        kept = {id_ for example in earlier for id_ in example.categories if taxonomy.current(id_) not in above}
        if not any(target in taxonomy.ancestors(id_) for id_ in in_use(taxonomy, kept)):
            kept.add(target)
        group, listed = max((e.group for e in earlier), default=""), any(e.listed for e in earlier)
        example = StoredExample(record.url, tuple(sorted(kept)), group, listed)
        wanted |= dict.fromkeys(record.aliases) | {record.url: example}
        taken.append(record)
    plan.write_examples(wanted)
    return taken


def _overrule(plan: Plan, target: str, inside: list[Record], outside: list[Record]) -> None:
    """Pin or forbid the category only where its template disagrees with the curator."""
    wanted = {record.id for record in inside}
    ids = [bytes.fromhex(record.id) for record in (*inside, *outside)]
    wrong = [record for record, found in plan.relabelled(ids) if _is_under(found, target) != (record.id in wanted)]
    plan.write_decisions(
        (record, (with_pin if record.id in wanted else with_ban)(plan.taxonomy, decided, target))
        for record, decided in zip(wrong, plan.decisions(wrong), strict=True)
    )
    if pinned := sum(record.id in wanted for record in wrong):
        plan.notes.append(f"Pinned the label on {pinned:,} of the pages, which its template alone would miss.")
    if forbidden := len(wrong) - pinned:
        plan.notes.append(f"Forbade the label on {forbidden:,} of the pages left out, which its template would take.")


def _is_under(filed: Record | Labelling, category: str) -> bool:
    return category in filed.ancestors or any(label.id == category for label in filed.labels)
