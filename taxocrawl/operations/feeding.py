"""Reading the feed of a workspace."""

import logging
from collections.abc import Iterator

from catalog.feed import Change, Feed
from catalog.readers import Readers
from catalog.store import StoreFull
from crawler.crawl import Crawls
from taxocrawl.workspace import Workspace

logger = logging.getLogger(__name__)


def settle_if_idle(workspace: Workspace) -> None:
    """Finish what an interrupted command left. A running crawl does that itself, and is not waited for."""
    try:
        if not Crawls(workspace.catalog.store).beat():
            workspace.settle()
    except StoreFull:
        logger.warning("Redis is full, so pages that are waiting to be labelled come as they are, or not at all")


def read_feed(
    workspace: Workspace, since: str | None = None, follow: bool = False, name: str = ""
) -> Iterator[list[Change]]:
    """As `Feed.batches`. With a `name`, a batch counts towards the reader's lag until the next is asked for."""
    store = workspace.catalog.store
    batches = Feed(store).batches(since, follow)
    settle_if_idle(workspace)

    def reporting(cursor: str | None) -> Iterator[list[Change]]:
        for batch in batches:
            yield batch
            if cursor := batch[-1].cursor if batch else cursor:
                Readers(store).report(name, cursor)

    return reporting(since) if name else batches
