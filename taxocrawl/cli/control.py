"""Commands that watch and steer a crawl."""

import sys
import time

import click

from taxocrawl.cli.shell import open_workspace
from taxocrawl.cli.status_text import status_lines
from taxocrawl.cli.terminal import counted, local_time, say, show, show_json

_WATCH_SECONDS = 2


@click.command()
@click.option("--json", "as_json", is_flag=True)
@click.option("--watch", is_flag=True, help="Again every two seconds, until Ctrl-C.")
def status(as_json: bool, watch: bool) -> None:
    """Show pages, the crawl's queue, workers, hosts and failures, and memory."""
    from taxocrawl.operations.status import status as read

    workspace = open_workspace()
    while True:
        now = read(workspace)
        if as_json:
            show_json(now)
        else:
            if watch:
                click.clear()
            show(*status_lines(now))
        if not watch:
            return
        sys.stdout.flush()
        time.sleep(_WATCH_SECONDS)


@click.command()
@click.argument("url")
@click.option("--json", "as_json", is_flag=True)
def why(url: str, as_json: bool) -> None:
    """Tell what became of a URL."""
    from taxocrawl.operations.fates import why as explain

    fate = explain(open_workspace(), url)
    if as_json:
        return show_json(fate)
    show(fate.url, f"  {fate.fate}: {fate.explanation}")
    if fate.visited_at:
        depth = "" if fate.depth is None else f", at depth {fate.depth}"
        show(
            f"  last visited {local_time(fate.visited_at)}{depth}"
            + (f", when {fate.last_visit}" if fate.last_visit else "")
        )
    if fate.inbound:
        show(f"  linked from {counted(fate.inbound, 'page')}, such as {', '.join(fate.linked_from[:3])}")
    return show(*(f"  a seed in {' > '.join(section)}" for section in fate.sections))


@click.command()
def pause() -> None:
    """Stop the running crawl's workers on every machine. Its command resumes it."""
    from taxocrawl.operations.crawling import pause as pause_crawl

    say("Paused." if pause_crawl(open_workspace()) else "No crawl is running.")


@click.command()
@click.argument("host")
def block(host: str) -> None:
    """Fetch nothing more from a host or its subdomains, in running workers too."""
    from taxocrawl.operations.hosts import block as block_host

    say(f"Blocked {host}." if block_host(open_workspace(), host) else f"{host} was already blocked.")


@click.command()
@click.argument("host")
def unblock(host: str) -> None:
    """Undo a block. `retry --reason blocked` then fetches what was queued."""
    from taxocrawl.operations.hosts import block as block_host

    say(f"Unblocked {host}." if block_host(open_workspace(), host, blocked=False) else f"{host} was not blocked.")


@click.command()
@click.argument("host")
def forget(host: str) -> None:
    """Block a host, and delete its pages and their links."""
    from taxocrawl.operations.hosts import forget as forget_host

    say(f"Blocked {host} and deleted {counted(forget_host(open_workspace(), host), 'page')}.")


COMMANDS = [status, why, pause, block, unblock, forget]
