"""Commands that overrule the model on one page, and that list and undo changes."""

from typing import TYPE_CHECKING

import click

from taxocrawl.cli.changing import changes, clipped
from taxocrawl.cli.shell import open_workspace
from taxocrawl.cli.terminal import local_time, say, show_json, show_table

if TYPE_CHECKING:
    from taxocrawl.operations.curating import Change
    from taxonomy.graph import Taxonomy


@click.command()
@click.argument("url")
@click.argument("category")
@changes
def pin(_: "Taxonomy", url: str, category: str) -> "Change":
    """Give a page a label, whatever the model says."""
    from taxocrawl.operations.curating import Pin

    return Pin(url, category)


@click.command()
@click.argument("url")
@click.argument("category")
@changes
def forbid(_: "Taxonomy", url: str, category: str) -> "Change":
    """Keep a page out of a category and those below it."""
    from taxocrawl.operations.curating import Forbid

    return Forbid(url, category)


@click.command()
@click.argument("url")
@click.argument("category", required=False)
@changes
def unpin(_: "Taxonomy", url: str, category: str | None) -> "Change":
    """Clear what was pinned or forbidden on a page, for CATEGORY or for all."""
    from taxocrawl.operations.curating import Unpin

    return Unpin(url, category)


@click.command()
@click.option("--limit", type=click.IntRange(min=0), default=30, show_default=True, metavar="N", help="0 is all.")
@click.option("--category", metavar="CATEGORY", help="Only the changes about this one.")
@click.option("--json", "as_json", is_flag=True, help="A line for each change.")
def history(limit: int, category: str | None, as_json: bool) -> None:
    """List the changes, newest first, with who made them and when."""
    from taxocrawl.operations import curating

    workspace = open_workspace()
    taxonomy = workspace.catalog.versions.taxonomy()
    id_ = category if category is None or taxonomy.knows(category) else taxonomy.find(category)
    entries = curating.history(workspace, limit or None, id_)
    if as_json:
        show_json(*entries)
    elif entries:
        rows = (
            (
                str(e.number).rjust(len(str(entries[0].number))),
                local_time(e.at),
                clipped(e.author, 20),
                f"[undone by {e.undone_by}] " * bool(e.undone_by) + clipped(e.summary, 160),
            )
            for e in entries
        )
        show_table(rows, ("#", "When", "Who", "What"))
    else:
        say("No changes yet.")


@click.command()
@click.argument("number", type=int, required=False)
@changes
def undo(_: "Taxonomy", number: int | None) -> "Change":
    """Take back the last change, or change NUMBER of the history.

    What was done since stays. Undoing an undo makes the change again.
    """
    from taxocrawl.operations.curating import Undo

    return Undo(number)


COMMANDS = [pin, forbid, unpin, history, undo]
