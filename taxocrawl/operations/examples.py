"""Adding, listing and removing examples. Each change is whole or nothing, logged, and can be undone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from catalog.examples import StoredExample
from taxocrawl.operations.curating import SetExamples, apply
from taxocrawl.operations.curating.plan import in_use, urls_of
from taxocrawl.workspace import Workspace, typed_url
from taxonomy.errors import UserError
from taxonomy.examples_file import read_examples

UNANSWERED = "?"  # in the category column of a review sheet, where an empty cell would mean "none of these"


class Added(NamedTuple):
    change: int  # its number in the history; 0 if all this had been said already
    pages: int
    of_none: int  # how many of them are "none of these"
    not_stored: list[str]  # these count once they are crawled or ingested
    passed_over: int = 0  # unanswered rows, or hits that were examples already


class Listed(msgspec.Struct):
    url: str
    categories: list[str]  # today's ids; none means "none of these"
    group: str
    stored: bool
    title: str


def add_examples_file(workspace: Workspace, path: Path) -> Added:
    """One bad row refuses the whole file."""
    taxonomy = workspace.catalog.versions.taxonomy()
    if not taxonomy:
        raise UserError("there is no taxonomy for these examples yet; run `taxocrawl taxonomy import FILE` first")
    categories: dict[str, set[str]] = defaultdict(set)
    groups: dict[str, str] = {}
    found: dict[str, set[str]] = {"": set()}
    rows = read_examples(path)
    answered = [row for row in rows if row.category != UNANSWERED]
    if not answered:
        raise UserError(f"{path} has no answers yet; put a category in the place of each {UNANSWERED}, or clear it")
    for row in answered:
        try:
            url = typed_url(row.url)
            if row.category not in found:
                found[row.category] = {taxonomy.find(row.category)}
            if url in categories and bool(categories[url]) != bool(row.category):
                raise UserError(f"{url} is given both a category and none")
            if row.group and groups.setdefault(url, row.group) != row.group:
                raise UserError(f"{url} is put in two groups")
        except UserError as error:
            raise UserError(f"{path}:{row.line}: {error}") from None
        categories[url] |= found[row.category]
    examples = [StoredExample(url, tuple(sorted(ids)), groups.get(url, "")) for url, ids in categories.items()]
    return add_examples(workspace, examples)._replace(passed_over=len(rows) - len(answered))


def add_examples(workspace: Workspace, examples: Sequence[StoredExample]) -> Added:
    """Each takes the place of what was said of its page before."""
    entry = apply(workspace, SetExamples(tuple(examples)), settle=False)
    ids = workspace.catalog.records.resolve([typed_url(example.url) for example in examples])
    not_stored = [example.url for example, id_ in zip(examples, ids, strict=True) if id_ is None]
    return Added(entry.number, len(examples), sum(not example.categories for example in examples), not_stored)


def add_hits(workspace: Workspace, urls: Sequence[str], category: str) -> Added:
    """Make examples of pages that a search found. What was said of a page before counts for more, and stays."""
    id_ = workspace.catalog.versions.taxonomy().find(category)
    fresh = [url for url, known in zip(urls, _are_examples(workspace, urls), strict=True) if not known]
    added = add_examples(workspace, [StoredExample(url, (id_,)) for url in fresh])
    return added._replace(passed_over=len(urls) - len(fresh))


def list_examples(workspace: Workspace, category: str | None = None) -> list[Listed]:
    """By URL. `category` includes those below it. An example whose categories are all retired is left out."""
    catalog, taxonomy = workspace.catalog, workspace.catalog.versions.taxonomy()
    wanted = {top := taxonomy.find(category), *taxonomy.descendants(top)} if category else None
    listed = []
    for example in sorted(catalog.examples, key=lambda example: example.url):
        ids = in_use(taxonomy, example.categories)
        if (ids & wanted) if wanted else (ids or not example.categories):
            listed.append(Listed(example.url, sorted(ids), example.group, False, ""))
    resolved = zip(listed, catalog.records.resolve([one.url for one in listed]), strict=True)
    stored = [(one, id_) for one, id_ in resolved if id_]
    for (one, _), record in zip(stored, catalog.records.load([id_ for _, id_ in stored], False), strict=True):
        one.stored, one.title = bool(record), record.title if record else ""
    return listed


def remove_examples(workspace: Workspace, urls: Iterable[str]) -> int:
    """Removes what was said under any of each page's URLs, and returns the change's number."""
    typed = tuple(dict.fromkeys(map(typed_url, urls)))
    for url, known in zip(typed, _are_examples(workspace, typed), strict=True):
        if not known:
            raise UserError(f"{url} is not an example, so none was removed")
    return apply(workspace, SetExamples(remove=typed), settle=False).number


def _are_examples(workspace: Workspace, urls: Sequence[str]) -> list[bool]:
    catalog = workspace.catalog
    ids = catalog.records.resolve(urls)
    stored = [id_ for id_ in ids if id_]
    records = dict(zip(stored, catalog.records.load(stored, with_text=False), strict=True))
    names = [urls_of(record) if id_ and (record := records[id_]) else [url] for url, id_ in zip(urls, ids, strict=True)]
    known = {example.url for example in catalog.examples.get(url for own in names for url in own) if example}
    return [not known.isdisjoint(own) for own in names]
