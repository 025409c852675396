"""Commands that fetch or read pages."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from taxocrawl.cli.shell import Size, open_workspace
from taxocrawl.cli.status_text import crawl_summary
from taxocrawl.cli.terminal import by_reason, counted, say, show, show_json

if TYPE_CHECKING:
    from crawler.crawl import Crawl
    from crawler.relaunch import Launch
    from crawler.seeds import Seeds
    from taxocrawl.workspace import Workspace

Decorator = Callable[[Callable[..., None]], Callable[..., None]]
_REJECTS_SHOWN = 20


def _options(*options: Decorator) -> Decorator:
    def apply(command: Callable[..., None]) -> Callable[..., None]:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


_worker_options = _options(
    click.option("--workers", type=click.IntRange(1, 256), default=1, help="Processes on this machine.  [default: 1]"),
    click.option("--proxy", metavar="URL", envvar="TAXOCRAWL_PROXY", help="An HTTP proxy; also TAXOCRAWL_PROXY."),
)
_manners = _options(
    click.option("--max-pages", type=int, help="Stop after this many pages.  [default: 50000]"),
    click.option("--delay", type=float, metavar="SECONDS", help="Between requests to one host.  [default: 1]"),
    click.option("--per-host", type=int, help="Requests at once to one host.  [default: 1, or 8 with no delay]"),
    click.option("--contact", metavar="TEXT", help="A URL or e-mail address for the user agent."),
    click.option("--warc", metavar="DIR", help="Also archive what is fetched, as WARC files."),
    click.option("-o", "--output", type=Path, metavar="FILE", help="Export the records when the crawl ends."),
)
_limits = _options(
    click.option("--allow-network", multiple=True, metavar="CIDR", help="A private network that links may lead to."),
    click.option("--concurrency", type=int, help="Requests at once in each worker.  [default: 512]"),
    click.option("--timeout", type=float, metavar="SECONDS", help="For a whole download.  [default: 30]"),
    click.option("--retries", type=int, help="After a passing failure.  [default: 3]"),
    click.option("--max-pages-per-site", type=int, help="URLs queued for one site.  [default: at least 25000]"),
    click.option("--max-bytes", type=Size(), help="Of a body, once expanded.  [default: 10MB]"),
    click.option("--max-links", type=int, help="Taken from one page.  [default: 5000]"),
    click.option("--max-redirects", type=int, help="In a row.  [default: 10]"),
    click.option("--max-url-length", type=int, help="[default: 2048]"),
)


@click.command()
@click.argument("sources", metavar="SEED...", nargs=-1, required=True)
@click.option(
    "--scope",
    type=click.Choice(["listed", "site", "web"], case_sensitive=False),
    help="site: the seeds' sites. listed: also the sites that they link to. web: anywhere.  [default: listed]",
)
@click.option("--depth", type=int, help="Links to follow from a seed; 0 is the seeds alone.  [default: 10]")
@click.option("--include", multiple=True, metavar="REGEX", help="Follow only links that match one of these.")
@click.option("--exclude", multiple=True, metavar="REGEX", help="Fetch no URL that matches.")
@click.option("--focus", metavar="CATEGORY", help="Fetch first the links most likely to lead to this category.")
@click.option("--sitemaps", is_flag=True, help="Also read the sitemaps that the seeds' robots.txt files name.")
@click.option("--directory", is_flag=True, help="The seeds are web directories: crawl the sites that they list.")
@click.option(
    "--learn-sections",
    is_flag=True,
    help="Make categories of the seeds' sections and examples of the seeds, then train. "
    "Seeds that are in no sections are taken for directories.",
)
@_manners
@_worker_options
@click.option("--restart", is_flag=True, help="Begin this crawl anew instead of resuming it.")
@click.option("--discover/--no-discover", default=True, help="Propose categories as unmatched pages gather.")
@_limits
def crawl(
    sources: tuple[str, ...], workers: int, output: Path | None, restart: bool, discover: bool, **given: Any
) -> None:
    """Crawl from seeds, and label each page. The same command again resumes.

    A SEED is a URL, a file, a folder of files, or - for standard input.
    """
    from crawler.crawl import CrawlSettings
    from crawler.launch import launch
    from crawler.relaunch import Launch

    _check_output(output)
    seeds = _read_seeds(sources, _REJECTS_SHOWN)
    given["directory"] |= given["learn_sections"] and not any(seed.sections for seed in seeds.seeds)
    settings = CrawlSettings.parse(given)
    workspace = open_workspace()
    begun = Launch(workspace.catalog, partial(launch, workspace.catalog, seeds, settings), restart)
    _run(workspace, begun.crawl, workers, settings.proxy, output, discover, begun)


@click.command()
@click.option("--due", is_flag=True, help="Only the pages that are due: those that change often come up sooner.")
@_manners
@_worker_options
@_limits
def recrawl(due: bool, workers: int, output: Path | None, **given: Any) -> None:
    """Fetch the crawled pages again, if they have changed, with the last crawl's settings."""
    from crawler.launch import launch_recrawl
    from crawler.relaunch import Launch

    _check_output(output)
    workspace, changes = open_workspace(), {k: v for k, v in given.items() if v not in (None, ())}
    begun = Launch(workspace.catalog, partial(launch_recrawl, workspace.catalog, changes, due), restart=True)
    _run(workspace, begun.crawl, workers, given["proxy"] or "", output, launch=begun)


@click.command()
@click.option("--reason", "reasons", multiple=True, help="Only failures of this kind, as `status` names them.")
@click.option("--parked", is_flag=True, help="Also ask parked hosts again now, before the wait that they asked for.")
@_worker_options
def retry(reasons: tuple[str, ...], parked: bool, workers: int, proxy: str | None) -> None:
    """Try the last crawl's failed URLs again."""
    from crawler.crawl import Crawls
    from crawler.launch import resume
    from taxocrawl.operations.hosts import requeue_failures

    workspace = open_workspace()
    last, count = requeue_failures(workspace, reasons, parked)
    say(f"{counted(count, 'URL')} to try again.")
    if count and not Crawls(workspace.catalog.store).beat():
        resume(workspace.catalog, last)
        _run(workspace, last, workers, proxy or "")


@click.command()
@_worker_options
@click.option("--stay", is_flag=True, help="When the crawl ends, wait for the next one.")
def worker(workers: int, proxy: str | None, stay: bool) -> None:
    """Join the running crawl, from this machine or another. Give the crawl's --redis-url."""
    from taxocrawl.operations.crawling import wait_for_crawl

    workspace = open_workspace()
    while running := wait_for_crawl(workspace, stay):
        _run(workspace, running, workers, proxy or "", discover=False)
        if not stay:
            return
    say("No crawl is running; --stay waits for the next.")


@click.command()
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=Path)
def ingest(paths: tuple[Path, ...]) -> None:
    """Store and label pages without fetching: WARC, JSON Lines, or folders of HTML."""
    from taxocrawl.operations.ingesting import ingest as read

    fates = read(open_workspace(), paths)
    stored = fates.pop("stored", 0)
    say(
        f"Read {counted(stored, 'page')}"
        + (f"; besides them {by_reason(dict(fates.most_common()))}." if fates else ".")
    )


@click.group()
def seeds() -> None:
    """Look at seeds without fetching them."""


@seeds.command()
@click.argument("sources", metavar="SEED...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="A line for each seed, with its first section and all of them.")
def check(sources: tuple[str, ...], as_json: bool) -> None:
    """Show what would load, and each reject by file and line."""
    found = _read_seeds(sources, None)
    if as_json:
        show_json(
            *(
                {"url": s.url, "section": s.sections[0] if s.sections else [], "sections": s.sections}
                for s in found.seeds
            )
        )
    else:
        show(*(f"{s.url}  {'; '.join(map(' > '.join, s.sections))}".rstrip() for s in found.seeds))
    for url in found.listings:
        say(f"A crawl would also read the sitemap or feed {url}")
    say(f"{counted(len(found.seeds), 'seed')}, {len(found.rejects):,} skipped.")


def _read_seeds(sources: tuple[str, ...], most_rejects: int | None) -> "Seeds":
    from crawler.seeds import read_seeds

    found = read_seeds(sources)
    for reject in found.rejects[:most_rejects]:
        say(f"Skipped {reject}")
    if most_rejects and len(found.rejects) > most_rejects:
        say(f"Skipped {len(found.rejects) - most_rejects:,} more; `taxocrawl seeds check` lists them all.")
    return found


def _check_output(output: Path | None) -> None:
    if output:
        from taxocrawl.operations.exporting import check_output

        check_output(output)


def _run(
    workspace: "Workspace",
    crawl: "Crawl",
    workers: int,
    proxy: str,
    output: Path | None = None,
    discover: bool = True,
    launch: "Launch | None" = None,
) -> None:
    from taxocrawl.operations.crawling import run_launched, run_workers
    from taxocrawl.operations.status import crawl_status, status

    before, started = crawl_status(workspace, crawl).fetched, time.monotonic()
    try:
        if launch:
            ending = run_launched(workspace, launch, workers, proxy, discover)
        else:
            ending = run_workers(workspace, crawl, workers, proxy, discover)
    except KeyboardInterrupt:
        say("Stopped, with nothing lost. The same command resumes.")
        raise click.exceptions.Exit(130) from None
    seconds = time.monotonic() - started
    if crawl.settings.learn_sections and launch and ending != "paused":
        from taxocrawl.operations.sections import learn_sections

        learned = learn_sections(workspace)
        categories = counted(learned.categories, "category", "categories")
        say(f"Learned {categories} from {counted(learned.trained.examples, 'listed page')}.")
    for line in crawl_summary(status(workspace), before, seconds):
        say(line)
    if output:
        from taxocrawl.operations.exporting import export

        say(f"Wrote {counted(export(workspace, output).records, 'record')} to {output}.")


COMMANDS = [crawl, recrawl, retry, worker, ingest, seeds]
