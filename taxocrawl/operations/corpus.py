"""Reading what there is to learn from."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from catalog.keys import PageId
from catalog.record import Record
from categorizer.document import Document
from categorizer.model import Corpus, Example
from taxocrawl.workspace import Workspace
from taxonomy.graph import Taxonomy

UNLABELLED_SAMPLE = 30_000
_TEXT_CHARS = 20_000  # more than any method reads, and it bounds memory


class Said(NamedTuple):
    categories: frozenset[str]
    group: str
    listed: bool = False


def examples_by_record(workspace: Workspace, taxonomy: Taxonomy) -> dict[PageId, Said]:
    """The examples whose pages are stored, in today's ids. One whose categories are all retired says nothing."""
    stored = sorted(workspace.catalog.examples, key=lambda example: example.url)
    said: dict[PageId, Said] = {}
    for example, id_ in zip(stored, workspace.catalog.records.resolve([e.url for e in stored]), strict=True):
        categories = frozenset(filter(None, map(taxonomy.current, example.categories)))
        if id_ and (categories or not example.categories):
            earlier = said.get(id_, Said(categories, ""))
            said[id_] = Said(
                earlier.categories | categories, earlier.group or example.group, earlier.listed or example.listed
            )
    return said


def read_corpus(
    workspace: Workspace,
    taxonomy: Taxonomy,
    said: dict[PageId, Said] | None = None,
    with_encoder: bool = False,
    sample: int = UNLABELLED_SAMPLE,
) -> Corpus:
    """`said` takes the place of the stored examples, for trying a change before it is made.

    The other pages are those among a `sample` of about that many stored ones.
    """
    said = examples_by_record(workspace, taxonomy) if said is None else said
    examples = [_example(document, said[id_]) for id_, _, document in read_documents(workspace, said)]
    drawn = chain.from_iterable(workspace.catalog.records.ids(limit=sample))
    pages = [document for _, _, document in read_documents(workspace, (id_ for id_ in drawn if id_ not in said))]
    return Corpus(
        examples, pages, workspace.encoder if with_encoder and (examples or pages) else None, workspace.progress
    )


def _example(document: Document, said: Said) -> Example:
    if said.listed:  # the directory's headings spell out the answer, and unlisted pages will have none
        document.inbound = [replace(link, headings="") for link in document.inbound]
    return Example(document, said.categories, said.group)


def read_documents(
    workspace: Workspace, ids: Iterable[PageId], chars: int = _TEXT_CHARS
) -> Iterator[tuple[PageId, Record, Document]]:
    """In the order of their ids, with their text cut."""
    ordered = sorted(ids)
    for count, (id_, record, document) in enumerate(workspace.catalog.records.documents(ordered)):
        if count % 1000 == 0:
            workspace.progress(f"Reading pages: {count:,} of {len(ordered):,}")
        record.text = document.text = document.text[:chars]
        yield id_, record, document
