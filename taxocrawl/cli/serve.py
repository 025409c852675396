"""Commands for the curator's app and its tokens."""

import sys
import threading
from ipaddress import ip_address
from typing import Any

import click

from taxocrawl.cli.shell import open_workspace
from taxocrawl.cli.terminal import local_time, say, show, show_table

DEFAULT_PORT = 8377


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True, help="0 picks a free one."
)
@click.option("--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="Where to listen.")
@click.option("--allow-host", "hosts", multiple=True, metavar="NAME", help="A name that browsers may reach it by.")
@click.option("--read-only", is_flag=True, help="Print a link that can change nothing.")
@click.option("--open", "open_browser", is_flag=True, help="Open the link in a browser.")
@click.option("--allow-network", multiple=True, metavar="CIDR", help="A private network that its crawls may reach.")
@click.option("--proxy", metavar="URL", envvar="TAXOCRAWL_PROXY", help="For its crawls; also TAXOCRAWL_PROXY.")
@click.option("--contact", metavar="TEXT", help="A URL or e-mail address for its crawls' user agent.")
def serve(port: int, host: str, hosts: tuple[str, ...], read_only: bool, open_browser: bool, **fetching: Any) -> None:
    """Run the curator's app and the REST API, and print a link to them.

    The link's token is yours, and lasts until the server stops. `taxocrawl tokens add` makes one that stays.
    """
    import webbrowser

    from catalog.tokens import new_token
    from crawler.crawl import CrawlSettings
    from crawler.launch import fetch_rules
    from taxocrawl.web.app import create_app
    from taxocrawl.web.desk import Desk
    from taxocrawl.web.server import Server, base_url, favour_screens, listen

    settings = CrawlSettings.parse(fetching)
    fetch_rules(settings)
    with listen(host, port) as listening:
        workspace = open_workspace()
        token, secret = new_token(workspace.author, read_only)
        link = f"{base_url(listening)}/?token={secret}"

        def ready() -> None:
            favour_screens()
            if not ip_address(listening.getsockname()[0]).is_loopback:
                say("Other machines can connect, and tokens travel unencrypted: put a proxy with TLS in front.")
            say("The curator's app is running, until Ctrl-C:")
            show(link)
            sys.stdout.flush()
            if open_browser:
                threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()

        try:
            Server(create_app(Desk(workspace, token, settings), (host, *hosts)), ready).run([listening])
        except KeyboardInterrupt:
            say("Stopped.")


@click.group()
def tokens() -> None:
    """Give people and programs their own way into the app and the API."""


@tokens.command()
@click.argument("name")
@click.option("--read-only", is_flag=True, help="It can look, and change nothing.")
def add(name: str, read_only: bool) -> None:
    """Print a new token. The history shows its changes under NAME."""
    from catalog.tokens import Tokens

    show(Tokens(open_workspace().catalog.store).add(name, read_only))
    say("Keep it now, as it cannot be shown again. It goes in ?token= or in the header Authorization: Bearer.")


@tokens.command("list")
def list_tokens() -> None:
    """Their names, without the tokens themselves."""
    from catalog.tokens import Tokens

    if listed := Tokens(open_workspace().catalog.store).all():
        rows = ((t.name, "read-only" if t.read_only else "full", local_time(t.created_at)) for t in listed)
        show_table(rows, ("Name", "Access", "Made"))
    else:
        say("There are no tokens; `taxocrawl tokens add NAME` makes one.")


@tokens.command()
@click.argument("name")
def revoke(name: str) -> None:
    """End a token at once, in running servers too."""
    from catalog.tokens import Tokens

    Tokens(open_workspace().catalog.store).revoke(name)
    say("Revoked.")


COMMANDS = [serve, tokens]
