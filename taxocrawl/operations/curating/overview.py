"""What a curator looks at: the pages under each category, and one category in full."""

from itertools import chain

import msgspec

from catalog.record import near, negative, under
from categorizer.model import Reason
from taxocrawl.operations.curating.plan import in_use
from taxocrawl.workspace import Workspace
from taxonomy.graph import Category

_UNDER = under("")


class CategoryOverview(msgspec.Struct):
    category: Category
    paths: list[str]
    children: list[str]
    pages: int  # with those of its descendants
    negative_examples: int
    near_misses: int  # pages that have it as a candidate only
    examples: int
    learned_threshold: float
    precision: float | None  # on held-out examples, at the last training
    recall: float | None
    template: list[Reason]
    sample: list[tuple[str, str]]  # the titles and URLs of some of its pages


def page_counts(workspace: Workspace) -> dict[str, int]:
    """How many pages are under each category that has any. A page counts once, however many paths lead to it."""
    counts = workspace.catalog.records.counts()
    return {tag.removeprefix(_UNDER): count for tag, count in counts.items() if tag.startswith(_UNDER)}


def category_overview(workspace: Workspace, category: str, terms: int = 30, pages: int = 5) -> CategoryOverview:
    from categorizer.labeller import PATH_SEPARATOR

    versions, records = workspace.catalog.versions, workspace.catalog.records
    version = versions.current()
    taxonomy = versions.taxonomy(version)
    id_ = taxonomy.find(category)
    model = versions.model(version)
    measured = model.quality.categories.get(id_) if model.quality else None
    some = list(chain.from_iterable(records.ids(under(id_), limit=pages * 4)))[:pages]
    return CategoryOverview(
        taxonomy[id_],
        sorted(PATH_SEPARATOR.join(taxonomy[step].name for step in path) for path in taxonomy.paths(id_)),
        taxonomy.children(id_),
        records.count(under(id_)),
        records.count(negative(id_)),
        records.count(near(id_)),
        sum(id_ in in_use(taxonomy, example.categories) for example in workspace.catalog.examples),
        round(float(model.thresholds[model.categories.index(id_)]), 4),
        measured.precision if measured else None,
        measured.recall if measured else None,
        model.template(id_, terms),
        [(record.title, record.url) for record in records.load(some, with_text=False) if record],
    )
