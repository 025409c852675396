"""The demo's workspace, and its crawl."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import rmtree

from catalog.catalog import Location
from crawler.crawl import CrawlSettings
from crawler.launch import launch
from crawler.seeds import read_seeds
from taxocrawl.demo.site import TAXONOMY, serve_directory
from taxocrawl.operations.crawling import run_workers
from taxocrawl.operations.curating import ImportTaxonomy, apply
from taxocrawl.workspace import NO_ENCODER, Progress, Workspace
from taxonomy.formats import read_taxonomy


@contextmanager
def demo_workspace(prefix: str, progress: Progress) -> Iterator[Workspace]:
    """A new workspace among the temporary files. It is kept for the user to go on with, but its server is stopped."""
    location = Location(Path(tempfile.mkdtemp(prefix="taxocrawl-demo-")), prefix=prefix)
    is_complete = False
    try:
        with Workspace(location, encoder=NO_ENCODER, progress=progress) as workspace:
            yield workspace
        is_complete = True
    finally:
        if server := location.server:
            server.stop()
        if not is_complete:
            rmtree(location.folder, ignore_errors=True)


def crawl_directory(workspace: Workspace) -> None:
    apply(workspace, ImportTaxonomy.of(read_taxonomy(TAXONOMY), "the demo's taxonomy"))
    with serve_directory() as url:
        crawl = launch(workspace.catalog, read_seeds([url]), CrawlSettings(scope="site", delay=0))
        run_workers(workspace, crawl, discover=False)
