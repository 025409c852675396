"""The history, and the preview of a change."""

from collections import Counter

from fastapi import Request, Response

from taxocrawl.web.api.changes import ChangeOrder, list_changes
from taxocrawl.web.api.routing import Offset, Paging, Text, read_body
from taxocrawl.web.desk import TheDesk, TheWorkspace
from taxocrawl.web.screens.rendering import render, render_part
from taxocrawl.web.screens.routing import screen_router

router = screen_router()
_CHANGES, _FLOWS = 50, 8


@router.get("/history")
def log(request: Request, workspace: TheWorkspace, category: Text = "", offset: Offset = 0) -> Response:
    changes, taxonomy = (
        list_changes(workspace, Paging(_CHANGES, offset), category),
        workspace.catalog.versions.taxonomy(),
    )
    values = {"changes": changes, "offset": offset, "size": _CHANGES}
    return render(request, "history.html", category=category, taxonomy=taxonomy, **values)


@router.post("/parts/preview")
def preview(request: Request, workspace: TheWorkspace, desk: TheDesk) -> Response:
    plan, found = desk.preview(workspace, read_body(request, ChangeOrder).change)
    flows = (Counter(found.gained) + Counter(found.lost)).most_common(_FLOWS)
    names = {id_: (plan.taxonomy if id_ in plan.taxonomy else plan.before).names([id_]) for id_, _ in flows}
    return render_part(request, "parts/preview.html", preview=found, names=names)
