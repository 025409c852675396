"""Commands for the workspace's server."""

import click

from taxocrawl.cli.shell import location
from taxocrawl.cli.terminal import say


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


COMMANDS = [setup, stop]
