"""The command that searches the stored pages."""

import shutil
import sys
import textwrap
from typing import TYPE_CHECKING, Any

import click

from taxocrawl.cli.examples import tell_added
from taxocrawl.cli.shell import open_workspace
from taxocrawl.cli.terminal import counted, harmless, say, show, show_json

if TYPE_CHECKING:
    from taxocrawl.operations.searching import Hit, Snippet

_WIDEST = 110
_OPEN, _CLOSE = "\x02", "\x03"  # no harmless text has these


@click.command()
@click.argument("words", metavar="[QUERY]...", nargs=-1)
@click.option("--category", default="", metavar="CATEGORY", help="Only pages in it or below it.")
@click.option(
    "--negative-of", default="", metavar="CATEGORY", help="Only pages that stop at it, in none of its children."
)
@click.option("--unlabelled", is_flag=True, help="Only pages with no label.")
@click.option("--site", default="", metavar="HOST", help="Only this host and its subdomains.")
@click.option("--language", default="", metavar="CODE", help="Such as en or ja.")
@click.option("--order", type=click.Choice(["relevance", "score", "date"]), default="relevance", show_default=True)
@click.option("--limit", type=int, default=10, metavar="N", help="[default: 10]")
@click.option("--offset", type=int, default=0, metavar="N", help="Pass over this many hits first.")
@click.option("--add-to", metavar="CATEGORY", help="Make the hits that are shown examples of this category.")
@click.option("--json", "as_json", is_flag=True, help="A line for each hit.")
def search(words: tuple[str, ...], limit: int, offset: int, add_to: str | None, as_json: bool, **filters: Any) -> None:
    """Find the stored pages that have all the words. Their hits can become examples.

    Words in double quotes must stand together: '"ice hockey" league'.
    """
    from taxocrawl.operations import searching

    workspace = open_workspace()
    if add_to is not None:
        workspace.catalog.versions.taxonomy().find(add_to)
    results = searching.search(workspace, searching.Query(" ".join(words), **filters), limit, offset)
    if as_json:
        show_json(*results.hits)
    else:
        for number, hit in enumerate(results.hits, offset + 1):
            _show_hit(number, hit)
    shown = f"; these are {offset + 1:,} to {offset + len(results.hits):,}" * (0 < len(results.hits) < results.total)
    say(f"Found {counted(results.total, 'page')}{shown}.")
    if add_to is not None and results.hits:
        from taxocrawl.operations.examples import add_hits

        added = add_hits(workspace, [hit.url for hit in results.hits], add_to)
        tell_added(added)
        if added.passed_over:
            say(f"Left {counted(added.passed_over, 'earlier example')} as before.")


def _show_hit(number: int, hit: "Hit") -> None:
    labels = ", ".join(label.name for label in hit.labels) or "no label"
    _show_marked(f"{number:>3}. ", [*hit.marked_title, (f"  [{labels}]", False)])
    show(f"     {hit.url}")
    _show_marked("     ", hit.snippet)
    show("")


def _show_marked(start: str, pieces: "Snippet") -> None:
    """Matches are bold on a terminal."""
    text = "".join(_OPEN + harmless(piece) + _CLOSE if matches else harmless(piece) for piece, matches in pieces)
    width = max(min(shutil.get_terminal_size().columns, _WIDEST), 20)
    bold, normal = ("\x1b[1m", "\x1b[0m") if sys.stdout.isatty() else ("", "")
    for line in textwrap.wrap(text.strip(), width, initial_indent=start, subsequent_indent=" " * len(start)):
        print(line.replace(_OPEN, bold).replace(_CLOSE, normal))


COMMANDS = [search]
