"""The overview, the API's reference, and signing out."""

from itertools import groupby
from typing import Literal

from fastapi import Request, Response

from categorizer.methods import METHODS
from taxocrawl.operations.curating import history
from taxocrawl.operations.status import status
from taxocrawl.operations.trends import trends
from taxocrawl.web.desk import TheDesk, TheWorkspace
from taxocrawl.web.errors import CODES
from taxocrawl.web.guard import cookie_name
from taxocrawl.web.jobs import UPKEEP
from taxocrawl.web.screens.drawing import chart
from taxocrawl.web.screens.rendering import render
from taxocrawl.web.screens.routing import screen_router

router = screen_router()
_HOURS = {"hour": 1, "day": 24, "week": 24 * 7, "all": None}
_LISTED = 4
_CLOSE_CALL = 0.75  # of uncertainty; nearly every page has some


@router.get("/")
def overview(
    request: Request, workspace: TheWorkspace, desk: TheDesk, period: Literal["hour", "day", "week", "all"] = "all"
) -> Response:
    catalog, found = workspace.catalog, trends(workspace, _HOURS[period])
    return render(
        request,
        "overview.html",
        status=status(workspace),
        trends=found,
        chart=chart(found.totals),
        period=period,
        periods=list(_HOURS),
        proposals=catalog.proposals.open()[:_LISTED],
        doubtful=catalog.records.count_doubtful(_CLOSE_CALL),
        changes=history(workspace, _LISTED),
        jobs=[job for job in desk.jobs.all() if job.kind not in UPKEEP or job.state != "done"][:_LISTED],
        running=desk.jobs.running(),
        methods=list(METHODS),
    )


@router.get("/api")
def reference(request: Request) -> Response:
    paths = request.app.state.description["paths"]
    operations = [(method, path, about) for path, methods in paths.items() for method, about in methods.items()]
    groups = [(tag, list(group)) for tag, group in groupby(operations, key=lambda operation: operation[2]["tags"][0])]
    return render(request, "reference.html", groups=groups, codes=CODES, base=request.base_url)


@router.post("/sign-out")
def sign_out(request: Request) -> Response:
    response = Response(status_code=303, headers={"Location": "/"})
    response.delete_cookie(cookie_name(request))
    return response
