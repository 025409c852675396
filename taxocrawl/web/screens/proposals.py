"""The inbox of proposals."""

from typing import Literal

from fastapi import Request, Response

from categorizer.discovery.proposal import Proposal
from taxocrawl.operations.browsing import names_above, page_rows
from taxocrawl.operations.curating.plan import in_use
from taxocrawl.operations.discovering import last_discovery
from taxocrawl.web.api.proposals import get_proposal
from taxocrawl.web.api.routing import Offset, Text
from taxocrawl.web.desk import TheDesk, TheWorkspace
from taxocrawl.web.screens.drawing import map_colours
from taxocrawl.web.screens.rendering import render, render_part
from taxocrawl.web.screens.routing import screen_router

router = screen_router()
_MORE_PAGES = 100
_INBOX_REACH = 100  # proposals listed on either side of the chosen one


@router.get("/proposals")
def inbox(
    request: Request,
    workspace: TheWorkspace,
    desk: TheDesk,
    id: Text = "",
    state: Literal["open", "approved", "rejected"] = "open",
) -> Response:
    everything, taxonomy = workspace.catalog.proposals.all(), workspace.catalog.versions.taxonomy()
    chosen = get_proposal(workspace, id) if id else next((p for p in everything if p.state == state), None)
    state = chosen.state if chosen else state
    listed = [proposal for proposal in everything if proposal.state == state]
    place = next((n for n, proposal in enumerate(listed) if chosen and proposal.id == chosen.id), 0)
    values: dict[str, object] = {
        "state": state,
        "states": {name: sum(p.state == name for p in everything) for name in ("open", "approved", "rejected")},
        "listed": listed[max(place - _INBOX_REACH, 0) : place + _INBOX_REACH],
        "proposal": chosen,
        "taxonomy": taxonomy,
        "discovered_at": last_discovery(workspace)[0],
        "discovering": "discover" in desk.jobs.running(),
    }
    if chosen:
        urls = list(dict.fromkeys([*chosen.typical, *chosen.borderline, *(point.url for point in chosen.map)]))
        parents = sorted(in_use(taxonomy, chosen.parents))
        values |= {
            "before": listed[place - 1] if place else None,
            "after": listed[place + 1] if place + 1 < len(listed) else None,
            "rows": {row.url: row for row in page_rows(workspace, urls)},
            "others": len(_others(chosen)),
            "parents": parents,
            "extends": chosen.extends and taxonomy.current(chosen.extends),
            "above": lambda id_: names_above(taxonomy, id_),
            "colours": map_colours(chosen.map),
        }
    return render(request, "proposals.html", **values)


@router.get("/parts/proposal-pages")
def more_pages(request: Request, workspace: TheWorkspace, id: Text, offset: Offset = 0) -> Response:
    proposal = get_proposal(workspace, id)
    others, end = _others(proposal), offset + _MORE_PAGES
    rows = page_rows(workspace, others[offset:end])
    return render_part(
        request, "parts/more_pages.html", proposal=proposal, rows=rows, offset=end, left=len(others) - end
    )


def _others(proposal: Proposal) -> list[str]:
    """Least typical first, as those are the likeliest to be unticked."""
    shown = {*proposal.typical, *proposal.borderline}
    return [url for url in reversed(proposal.pages) if url not in shown]
