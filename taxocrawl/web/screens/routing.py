"""What the screens' routers share."""

from fastapi import APIRouter, Depends, Request

from taxocrawl.operations.curating import latest
from taxocrawl.web.desk import TheWorkspace


def _note_seen(request: Request, workspace: TheWorkspace) -> None:
    """Before anything else is read, so that a screen shows no less than the change that it says it has seen."""
    request.state.seen = latest(workspace)


def screen_router() -> APIRouter:
    return APIRouter(dependencies=[Depends(_note_seen)])
