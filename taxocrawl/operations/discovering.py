"""Running discovery over the stored pages. A crawl can go on beside it."""

import logging
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache
from itertools import chain
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from catalog.changes import LoggedChange
from catalog.keys import Key, PageId
from catalog.record import ORDER_RANGE, negative, order_of
from catalog.store import StoreError
from categorizer.discovery import Discovery, FiledPage, discover
from categorizer.discovery.proposal import LINKS_READ, chars_read
from taxocrawl.operations.curating import Approve, apply
from taxocrawl.operations.curating.applying import settle_unless_crawling
from taxocrawl.workspace import Workspace
from taxonomy.errors import UserError
from taxonomy.graph import ROOT

logger = logging.getLogger(__name__)

MOST_ROUNDS, MOST_APPROVALS = 5, 50  # unattended: what a curator can still look through in the history
MOST_NEGATIVE, MOST_LABELLED = 100_000, 30_000
_NEGATIVE = negative("")


class Grown(NamedTuple):
    approved: list[LoggedChange]
    left: Discovery  # what the last round found and did not approve


def run_discovery(workspace: Workspace, method: str = "default") -> Discovery:
    """Replaces the open proposals. It first waits for any other discovery in the workspace to end."""
    with _turn(workspace):
        return _discover(workspace, method)


def grow_unattended(
    workspace: Workspace,
    method: str = "default",
    most: int = MOST_APPROVALS,
    report: Callable[[LoggedChange], None] = lambda entry: None,
) -> Grown:
    """Lee and Shin's loop: discover, approve all, relabel, until nothing new appears or a bound is reached."""
    approved: list[LoggedChange] = []
    with _turn(workspace):
        found = _discover(workspace, method)
        for _ in range(MOST_ROUNDS):
            before = len(approved)
            for proposal in found.proposals:
                if len(approved) < most and (entry := _approve(workspace, proposal.id)):
                    approved.append(entry)
                    report(entry)
            if len(approved) == before:
                break
            found = _discover(workspace, method)
    return Grown(approved, found)


def _approve(workspace: Workspace, proposal: str) -> LoggedChange | None:
    try:
        return apply(workspace, Approve(proposal, unattended=True), settle=False)
    except StoreError:
        raise
    except UserError as error:
        logger.warning("Leaving proposal %s for a curator: %s", proposal, error)
        return None


def _turn(workspace: Workspace) -> AbstractContextManager[None]:
    tell = cache(lambda: logger.info("Waiting for another discovery in this workspace to end"))
    return workspace.catalog.proposals.turn(tell)


def _discover(workspace: Workspace, method: str) -> Discovery:
    catalog = workspace.catalog
    settle_unless_crawling(workspace)
    sizes = group_sizes(workspace)
    taxonomy, pages = catalog.versions.taxonomy(), _filed_pages(workspace, sizes)
    encoder = workspace.encoder if pages and method == "default" else None
    earlier = catalog.proposals.all()
    found = discover(taxonomy, pages, method=method, encoder=encoder, earlier=earlier, report=workspace.progress)
    catalog.proposals.replace_open(found.proposals)
    catalog.store.call("HSET", catalog.store.meta(Key.ABOUT), "discovered", msgspec.json.encode((time.time(), sizes)))
    return found


def group_sizes(workspace: Workspace) -> dict[str, int]:
    """How many negative examples each category has."""
    counts = workspace.catalog.records.counts()
    return {tag.removeprefix(_NEGATIVE): count for tag, count in counts.items() if tag.startswith(_NEGATIVE)}


def last_discovery(workspace: Workspace) -> tuple[float, dict[str, int]]:
    """When it ran, and the sizes of the groups then."""
    store = workspace.catalog.store
    stored = store.call("HGET", store.meta(Key.ABOUT), "discovered")
    return msgspec.json.decode(stored, type=tuple[float, dict[str, int]]) if stored else (0, {ROOT: 0})


def _filed_pages(workspace: Workspace, sizes: dict[str, int]) -> list[FiledPage]:
    from taxocrawl.operations.corpus import examples_by_record, read_documents

    records = workspace.catalog.records
    # Pages are sampled by their place in one fixed order, so examples and others are taken at the same rate.
    last = ORDER_RANGE * MOST_NEGATIVE // max(sum(sizes.values()), 1)
    ids: set[PageId] = set(chain.from_iterable(records.ids(limit=MOST_LABELLED)))
    for group, size in sizes.items():
        sample = records.ids(negative(group), limit=size * last // ORDER_RANGE + 1)
        ids.update(id_ for batch in sample for id_ in batch if order_of(id_) <= last)

    said = examples_by_record(workspace, workspace.catalog.versions.taxonomy())
    pages = []
    for id_, record, document in read_documents(workspace, ids, chars_read(len(ids))):
        # What discovery does not read would double its memory.
        document.inbound = [replace(link, headings="") for link in document.inbound[:LINKS_READ]]
        document.headings = document.emphasis = ""
        labels, candidates = ([(x.id, x.score) for x in found] for found in (record.labels, record.candidates))
        pages.append(
            FiledPage(document, labels, candidates, record.negative_of, said[id_].categories if id_ in said else None)
        )
    return pages
