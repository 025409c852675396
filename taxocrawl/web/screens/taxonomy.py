"""The tree, and one category."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from fastapi import Request, Response

from catalog.record import ALL, under
from categorizer.model import Reason
from taxocrawl.operations.browsing import CategoryRow, by_name, category_rows, matching
from taxocrawl.operations.curating import history
from taxocrawl.operations.curating.overview import category_overview
from taxocrawl.operations.searching import Query, search
from taxocrawl.web.api.categories import find_category
from taxocrawl.web.api.pages import SEARCH_PATIENCE
from taxocrawl.web.api.routing import Offset, Text
from taxocrawl.web.desk import TheWorkspace
from taxocrawl.web.screens.rendering import render, render_part
from taxocrawl.web.screens.routing import screen_router
from taxonomy.graph import ROOT, Taxonomy

router = screen_router()
MOST_SIBLINGS = 200  # at a time. A taxonomy no larger than this is shown unfolded
MOST_MATCHES = 60
_TERMS, _PAGES, _CHILDREN, _PATHS, _CHANGES = 24, 8, 12, 6, 6


@dataclass
class Branch:
    """Some of a category's children, each with a branch of its own if it is unfolded."""

    parent: str
    next_offset: int | None
    children: dict[str, "Branch | None"] = field(default_factory=dict)


@router.get("/taxonomy")
def tree(request: Request, workspace: TheWorkspace, q: Text = "") -> Response:
    taxonomy = workspace.catalog.versions.taxonomy()
    matches = matching(taxonomy, q) if q.strip() else None
    if matches is None:
        unfolded, kept = set(taxonomy.ids if len(taxonomy) <= MOST_SIBLINGS else ()), None
    else:
        unfolded = set().union(*map(taxonomy.ancestors, matches[:MOST_MATCHES]))
        kept = unfolded.union(matches[:MOST_MATCHES])
    values = _drawn(workspace, taxonomy, _branch(taxonomy, ROOT, 0, unfolded, kept))
    return render(request, "taxonomy.html", q=q, matches=matches, most_matches=MOST_MATCHES, **values)


@router.get("/parts/branch")
@router.get("/parts/children")
def branch(request: Request, workspace: TheWorkspace, parent: Text, offset: Offset = 0) -> Response:
    """As rows of the tree, or of a category's graph."""
    taxonomy = workspace.catalog.versions.taxonomy()
    found = _branch(taxonomy, parent if parent == ROOT else find_category(taxonomy, parent), offset, set())
    template = "parts/branch.html" if request.url.path == "/parts/branch" else "parts/children.html"
    return render_part(request, template, matches=None, **_drawn(workspace, taxonomy, found))


@router.get("/category")
def category(request: Request, workspace: TheWorkspace, id: Text) -> Response:
    taxonomy = workspace.catalog.versions.taxonomy()
    id = find_category(taxonomy, id)
    overview = category_overview(workspace, id, terms=_TERMS * 4, pages=0)
    children = by_name(taxonomy, overview.children)
    return render(
        request,
        "category.html",
        overview=overview,
        category=overview.category,
        taxonomy=taxonomy,
        paths=taxonomy.paths(id)[:_PATHS],
        parents=category_rows(workspace, taxonomy, overview.category.parents),
        children=category_rows(workspace, taxonomy, children[:_CHILDREN]),
        terms=_term_weights(overview.template, overview.category.terms),
        pages=search(workspace, Query(category=id), _PAGES, patience=SEARCH_PATIENCE),
        negatives=search(workspace, Query(negative_of=id), _PAGES, patience=0) if children else None,
        changes=history(workspace, _CHANGES, id),
    )


def _branch(
    taxonomy: Taxonomy, parent: str, offset: int, unfolded: set[str], kept: Collection[str] | None = None
) -> Branch:
    """A category with several parents is unfolded only where it first comes, so `unfolded` is used up."""
    ids = by_name(taxonomy, [id_ for id_ in taxonomy.children(parent) if kept is None or id_ in kept])
    end = offset + MOST_SIBLINGS
    found = Branch(parent, end if end < len(ids) else None)
    for id_ in ids[offset:end]:
        is_unfolded = id_ in unfolded and not taxonomy.is_leaf(id_)
        unfolded.discard(id_)
        found.children[id_] = _branch(taxonomy, id_, 0, unfolded, kept) if is_unfolded else None
    return found


def _drawn(workspace: TheWorkspace, taxonomy: Taxonomy, top: Branch) -> dict[str, object]:
    def ids(branch: Branch) -> list[str]:
        return [*branch.children, *(id_ for below in branch.children.values() if below for id_ in ids(below))]

    rows: dict[str, CategoryRow] = {row.id: row for row in category_rows(workspace, taxonomy, ids(top))}
    total, *tops = workspace.catalog.records.counts_of([ALL, *map(under, taxonomy.children(ROOT)[:MOST_SIBLINGS])])
    return {"branch": top, "rows": rows, "taxonomy": taxonomy, "total": total, "largest": max(tops, default=0)}


def _term_weights(template: Sequence[Reason], corrections: dict[str, float]) -> dict[str, float]:
    """Against the strongest term, as a correction is given. A corrected term is listed even if it has been removed."""
    weights: dict[str, float] = {}
    for reason in template:
        weights.setdefault(reason.term, reason.weight / (template[0].weight or 1))
    return dict(list(weights.items())[:_TERMS]) | corrections
