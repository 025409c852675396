"""Adding and removing examples."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from catalog.examples import StoredExample
from taxocrawl.workspace import Workspace, typed_url
from taxonomy.errors import UserError
from taxonomy.examples_file import read_examples


class Added(NamedTuple):
    pages: int
    not_stored: list[str]  # these count once they are crawled or ingested


def add_examples_file(workspace: Workspace, path: Path) -> Added:
    """One bad row refuses the whole file."""
    taxonomy = workspace.catalog.versions.taxonomy()
    if not taxonomy:
        raise UserError("there is no taxonomy for these examples yet; run `taxocrawl taxonomy import FILE` first")
    categories: dict[str, set[str]] = defaultdict(set)
    groups: dict[str, str] = {}
    found: dict[str, set[str]] = {"": set()}
    for row in read_examples(path):
        try:
            url = typed_url(row.url)
            if row.category not in found:
                found[row.category] = {taxonomy.find(row.category)}
            if url in categories and bool(categories[url]) != bool(row.category):
                raise UserError(f"{url} is given both a category and none")
        except UserError as error:
            raise UserError(f"{path}:{row.line}: {error}") from None
        categories[url] |= found[row.category]
        groups[url] = row.group or groups.get(url, "")
    return add_examples(workspace, [StoredExample(u, tuple(sorted(ids)), groups[u]) for u, ids in categories.items()])


def add_examples(workspace: Workspace, examples: Sequence[StoredExample]) -> Added:
    """Each takes the place of what was said of its URL before."""
    workspace.catalog.examples.put(examples)
    ids = workspace.catalog.records.resolve([example.url for example in examples])
    return Added(len(examples), [example.url for example, id_ in zip(examples, ids, strict=True) if id_ is None])


def remove_examples(workspace: Workspace, urls: Iterable[str]) -> int:
    """Removes what was said under any of each page's URLs."""
    records, typed = workspace.catalog.records, [typed_url(url) for url in urls]
    stored = records.load([id_ for id_ in records.resolve(typed) if id_], with_text=False)
    others = [url for record in stored if record for url in (record.url, *record.aliases)]
    return workspace.catalog.examples.remove({*typed, *others})
