"""Commands for the workspace's server and its data as a whole."""

from pathlib import Path

import click

from taxocrawl.cli.shell import location, open_workspace
from taxocrawl.cli.terminal import TerminalProgress, counted, say


@click.command()
def setup() -> None:
    """Install a Redis server, unless one is found."""
    from catalog.server.program import install_server

    say(f"Using {install_server()}")


@click.command()
def stop() -> None:
    """Stop the workspace's own Redis server. Any command starts it again."""
    server = location().server
    say("Stopped." if server and server.stop() else "The workspace has no server of its own running.")


@click.command()
@click.argument("file", type=Path)
def backup(file: Path) -> None:
    """Write the whole workspace to a file that any Redis, Valkey or cluster can restore."""
    from taxocrawl.operations.backups import backup as write

    say(f"Wrote {counted(write(open_workspace(), file), 'page')} and all else in the workspace to {file}.")


@click.command()
@click.argument("file", type=Path)
@click.option("--replace", is_flag=True, help="Delete what the workspace holds now.")
def restore(file: Path, replace: bool) -> None:
    """Fill an empty workspace from a backup."""
    from taxocrawl.operations.backups import restore as read

    read(location(), file, replace, TerminalProgress())
    say(f"Restored {counted(open_workspace().catalog.records.count(), 'page')} and all else from {file}.")


COMMANDS = [setup, stop, backup, restore]
