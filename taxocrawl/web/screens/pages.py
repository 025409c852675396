"""Searching the pages, one page with the reasons for its labels, and the review."""

from dataclasses import asdict

from fastapi import Request, Response

from catalog.keys import page_id
from taxocrawl.operations.browsing import names_above
from taxocrawl.operations.curating import decisions_of
from taxocrawl.operations.explaining import explain
from taxocrawl.operations.fates import why
from taxocrawl.web.api.pages import TheFilters, find_page, is_page_id, list_pages
from taxocrawl.web.api.routing import Offset, Paging, Text, Url
from taxocrawl.web.desk import TheDesk, TheWorkspace
from taxocrawl.web.errors import problem_of
from taxocrawl.web.screens.drawing import COLOURS, highlighted
from taxocrawl.web.screens.rendering import render
from taxocrawl.web.screens.routing import screen_router
from taxonomy.errors import UserError

router = screen_router()
_HITS, _QUESTIONS = 25, 20
_TEXT_CHARS = 30_000
MOST_SKIPPED = 400


@router.get("/pages")
def search(request: Request, workspace: TheWorkspace, filters: TheFilters, offset: Offset = 0) -> Response:
    """A filter that is refused is told beside the form, so that it can be put right."""
    hits = problem = None
    try:
        hits = list_pages(workspace, Paging(_HITS, offset), filters)
    except UserError as error:
        problem = problem_of(error)
    return render(
        request,
        "pages.html",
        problem.status if problem else 200,
        filters=asdict(filters),
        hits=hits,
        problem=problem,
        offset=offset,
        size=_HITS,
        taxonomy=workspace.catalog.versions.taxonomy(),
    )


@router.get("/page")
def page(request: Request, workspace: TheWorkspace, url: Url, category: Text = "") -> Response:
    if (fate := why(workspace, url)).record is None:
        return render(request, "no_page.html", 404, fate=fate)
    record, taxonomy = find_page(workspace, url), workspace.catalog.versions.taxonomy()
    found = explain(workspace, url, category or None)
    return render(
        request,
        "page.html",
        record=record,
        found=found,
        asked=category,
        decisions=decisions_of(workspace, record),
        taxonomy=taxonomy,
        above=lambda id_: names_above(taxonomy, id_),
        colours=COLOURS,
        title=highlighted(found.title, [verdict.title_marks for verdict in found.verdicts]),
        text=highlighted(found.text[:_TEXT_CHARS], [verdict.text_marks for verdict in found.verdicts]),
        unshown=len(found.text) - _TEXT_CHARS,
    )


@router.get("/review")
def questions(request: Request, workspace: TheWorkspace, desk: TheDesk, skip: str = "") -> Response:
    """`skip` has the ids of pages that were passed over, with commas between."""
    catalog, taxonomy = workspace.catalog, workspace.catalog.versions.taxonomy()
    skipped = [id_ for id_ in skip.split(",") if is_page_id(id_)][-MOST_SKIPPED:]
    records = catalog.records.load([bytes.fromhex(id_) for id_ in skipped], with_text=False)
    return render(
        request,
        "review.html",
        questions=desk.questions.waiting(_QUESTIONS, [record.url for record in records if record])[:_QUESTIONS],
        skipped=skipped,
        examples=len(catalog.examples),
        id_of=lambda url: page_id(url).hex(),
        above=lambda id_: names_above(taxonomy, id_),
    )
