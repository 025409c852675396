"""Carrying a whole workspace through a file."""

from contextlib import closing
from pathlib import Path

from catalog.backup import restore_backup, write_backup
from catalog.catalog import Location
from catalog.store import Store
from crawler.crawl import Crawls
from taxocrawl.files import replacing
from taxocrawl.workspace import Progress, Workspace
from taxonomy.errors import UserError


def backup(workspace: Workspace, path: Path) -> int:
    """Returns the number of pages in it."""
    store = workspace.catalog.store
    _check_no_crawl(store)
    with replacing(path) as file:
        write_backup(store, file, lambda keys: workspace.progress(f"Writing: {keys:,} keys"))
    return workspace.catalog.records.count()


def restore(location: Location, path: Path, replace: bool, progress: Progress) -> None:
    with closing(location.connect(restoring=True)) as store:
        _check_no_crawl(store)
        restore_backup(store, path, replace, lambda parts: progress(f"Restoring: {parts:,} parts"))


def _check_no_crawl(store: Store) -> None:
    if Crawls(store).beat():
        raise UserError("a crawl is running in this workspace; run `taxocrawl pause` first")
