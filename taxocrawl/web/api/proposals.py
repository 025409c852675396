"""The proposals, and deciding on them."""

from typing import Literal

import msgspec

from catalog.changes import LoggedChange
from categorizer.discovery.proposal import Proposal
from taxocrawl.operations.browsing import PageRow, page_rows
from taxocrawl.operations.curating import Approve, Fold, Reject, Reopen
from taxocrawl.web.api.changes import Seen
from taxocrawl.web.api.routing import Paged, Routes, ThePaging, looking_up
from taxocrawl.web.desk import TheDesk, TheWorkspace

router = Routes("Proposals")
State = Literal["open", "rejected", "approved", "all"]


class Approval(Seen, frozen=True):
    name: str | None = None
    parents: tuple[str, ...] | None = None
    left_out: tuple[str, ...] = ()


class Folding(Seen, frozen=True, kw_only=True):
    into: str
    left_out: tuple[str, ...] = ()


def in_state(workspace: TheWorkspace, state: State) -> list[Proposal]:
    return [proposal for proposal in workspace.catalog.proposals.all() if state in ("all", proposal.state)]


@router.on("GET", "/proposals")
def list_proposals(workspace: TheWorkspace, paging: ThePaging, state: State = "open") -> Paged[Proposal]:
    """The proposals, best first, without their maps."""
    found = in_state(workspace, state)
    return paging.of([msgspec.structs.replace(proposal, map=()) for proposal in paging.cut(found)], len(found))


@router.on("GET", "/proposals/{id}")
def get_proposal(workspace: TheWorkspace, id: str) -> Proposal:
    """A proposal, with the map of its pages among their neighbours."""
    with looking_up():
        return workspace.catalog.proposals.get(id)


@router.on("GET", "/proposals/{id}/pages")
def list_proposal_pages(workspace: TheWorkspace, paging: ThePaging, id: str) -> Paged[PageRow]:
    """A proposal's pages with their titles and present labels, most typical first."""
    urls = get_proposal(workspace, id).pages
    return paging.of(page_rows(workspace, paging.cut(urls)), len(urls))


@router.on("POST", "/proposals/{id}/approve")
def approve_proposal(workspace: TheWorkspace, desk: TheDesk, id: str, body: Approval) -> LoggedChange:
    """Approve a proposal, perhaps under another name or other parents, or without some of its pages."""
    change = Approve(get_proposal(workspace, id).id, body.name, body.parents, body.left_out)
    return desk.apply(workspace, change, body.seen)


@router.on("POST", "/proposals/{id}/fold")
def fold_proposal(workspace: TheWorkspace, desk: TheDesk, id: str, body: Folding) -> LoggedChange:
    """Make a proposal's pages examples of a category that exists."""
    return desk.apply(workspace, Fold(get_proposal(workspace, id).id, body.into, body.left_out), body.seen)


@router.on("POST", "/proposals/{id}/reject")
def reject_proposal(workspace: TheWorkspace, desk: TheDesk, id: str, body: Seen) -> LoggedChange:
    """Reject a proposal. Discovery will not make it again."""
    return desk.apply(workspace, Reject(get_proposal(workspace, id).id), body.seen)


@router.on("POST", "/proposals/{id}/reopen")
def reopen_proposal(workspace: TheWorkspace, desk: TheDesk, id: str, body: Seen) -> LoggedChange:
    """Open a rejected proposal again."""
    return desk.apply(workspace, Reopen(get_proposal(workspace, id).id), body.seen)
