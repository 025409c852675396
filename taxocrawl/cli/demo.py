"""The demonstration's command."""

import os
import shlex
import shutil
import sys
from pathlib import Path

import click

from taxocrawl.cli.curate import totals
from taxocrawl.cli.proposals import show_proposal
from taxocrawl.cli.shell import location
from taxocrawl.cli.terminal import TerminalProgress, show
from taxonomy.errors import UserError


@click.command()
def demo() -> None:
    """Crawl a small made-up sports directory, and see a new category proposed.

    It needs no network, and makes a workspace of its own among the temporary files, whatever yours is.
    """
    from taxocrawl.demo.tour import crawl_directory, demo_workspace
    from taxocrawl.operations.curating.overview import page_counts
    from taxocrawl.operations.discovering import run_discovery
    from taxonomy.tree import tree_lines

    users = location()
    with demo_workspace(users.prefix, TerminalProgress()) as workspace:
        _step("This is an illustration on made-up pages. It says nothing of accuracy on real ones.")
        _step("", "1. Crawling a sports directory served on this machine, with categories given by keywords alone")
        crawl_directory(workspace)
        tree = tree_lines(workspace.catalog.versions.taxonomy(), page_counts(workspace))
        _step("", *tree, "", totals(workspace))

        _step("", "2. Looking for a subject that the taxonomy lacks, among the pages that fit no leaf", "")
        found = run_discovery(workspace)
        if not found.proposals:
            raise UserError(f"the demo found no proposal: {found.reason}")
        show_proposal(workspace, found.proposals[0])

        command = shlex.join([*_program(bool(users.redis_url)), "--workspace", str(workspace.catalog.location.folder)])
        _step("", "3. Your turn. Approve the proposal, and see the tree grow:", "")
        _step(f"    {command} proposals approve {found.proposals[0].id}", f"    {command} taxonomy show")
        _step("", "Or do the same in the curator's app:", "", f"    {command} serve --open", "")
    if sys.stdin.isatty() and sys.stdout.isatty() and click.confirm("Open the app now?", default=True):
        words = [*shlex.split(command), "--encoder", "none", "serve", "--open", "--port", "0"]
        os.execvp(words[0], words)


def _step(*lines: str) -> None:
    show(*lines)
    sys.stdout.flush()


def _program(has_own_redis: bool) -> list[str]:
    """The words that run this installation from the user's shell, on a workspace's own server."""
    script, on_path = Path(sys.executable).with_name("taxocrawl"), shutil.which("taxocrawl")
    if not script.exists():
        program = [sys.executable, "-m", "taxocrawl"]
    else:
        program = ["taxocrawl" if on_path and script.samefile(on_path) else str(script)]
    return ["env", "TAXOCRAWL_REDIS_URL=", f"TAXOCRAWL_CONFIG={os.devnull}", *program] if has_own_redis else program


COMMANDS = [demo]
