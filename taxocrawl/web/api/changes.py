"""Previewing, making and undoing changes of every kind."""

from typing import Annotated

from msgspec import Meta

from catalog.changes import LoggedChange
from taxocrawl.operations.curating import Change, Preview, Undo, history, latest
from taxocrawl.web.api.routing import Body, Paged, Routes, Text, ThePaging
from taxocrawl.web.desk import TheDesk, TheWorkspace

router = Routes("Changes")
_SEEN = "The newest change's number when you looked. If anyone has changed the same thing since, the answer is 409."


class Seen(Body, frozen=True):
    seen: Annotated[Annotated[int, Meta(ge=0)] | None, Meta(description=_SEEN)] = None


class ChangeOrder(Seen, frozen=True, kw_only=True):
    change: Change


class UndoOrder(Seen, frozen=True):
    number: int | None = None


@router.on("GET", "/changes")
def list_changes(workspace: TheWorkspace, paging: ThePaging, category: Text = "") -> Paged[LoggedChange]:
    """The history, newest first: all of it, or what concerns one category's id."""
    if category:
        entries = history(workspace, None, category)
        return paging.of(paging.cut(entries), len(entries))
    return paging.of(paging.cut(history(workspace, paging.offset + paging.limit)), latest(workspace))


@router.on("POST", "/changes")
def make_change(workspace: TheWorkspace, desk: TheDesk, body: ChangeOrder) -> LoggedChange:
    """Edit the taxonomy, decide on a proposal, pin or forbid a label, or answer for a page.

    The field `edit` names the kind of change. One that changes nothing is not logged, and has the number 0.
    """
    return desk.apply(workspace, body.change, body.seen)


@router.on("POST", "/changes/preview")
def preview_change(workspace: TheWorkspace, desk: TheDesk, body: ChangeOrder) -> Preview:
    """What a change would do to the pages. Nothing is written."""
    return desk.preview(workspace, body.change)[1]


@router.on("POST", "/undo")
def undo_change(workspace: TheWorkspace, desk: TheDesk, body: UndoOrder) -> LoggedChange:
    """Take back the change with this number, or else the last one, if it is your own."""
    return desk.apply(workspace, Undo(body.number), body.seen)
