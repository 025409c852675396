"""Commands that add, list and remove examples."""

import csv
import io
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from taxocrawl.cli.changing import clipped
from taxocrawl.cli.shell import open_workspace
from taxocrawl.cli.terminal import counted, harmless, say, show_json, show_table

if TYPE_CHECKING:
    from taxocrawl.operations.examples import Added


@click.group()
def examples() -> None:
    """Pages whose categories people have given."""


@examples.command()
@click.argument("file", type=Path)
def add(file: Path) -> None:
    """Add examples from CSV: url,category and optionally group, a row for each label.

    An empty category means "none of these". A page's rows replace what was said of it before.
    """
    from taxocrawl.operations.examples import UNANSWERED, add_examples_file

    added = add_examples_file(open_workspace(), file)
    tell_added(added)
    if added.passed_over:
        say(f"Passed over {counted(added.passed_over, 'row')} whose category is still {UNANSWERED}.")


@examples.command("list")
@click.option("--category", metavar="CATEGORY", help="Only those in this category or below it.")
@click.option("--csv", "as_csv", is_flag=True, help="In the form that `examples add` reads.")
@click.option("--json", "as_json", is_flag=True, help="A line for each page.")
def list_(category: str | None, as_csv: bool, as_json: bool) -> None:
    """List the examples."""
    from taxocrawl.operations.examples import list_examples

    workspace = open_workspace()
    listed, taxonomy = list_examples(workspace, category), workspace.catalog.versions.taxonomy()
    if as_json:
        show_json(*listed)
    elif as_csv:
        show_csv(("url", "category", "group"), ((e.url, id_, e.group) for e in listed for id_ in e.categories or [""]))
    elif listed:
        names = (taxonomy.names(e.categories) if e.categories else "(none of these)" for e in listed)
        titles = (clipped(e.title, 40) if e.stored else "(not stored)" for e in listed)
        rows = zip((clipped(name, 40) for name in names), titles, (e.url for e in listed), strict=True)
        show_table(rows, ("Category", "Title", "URL"))
    waiting = sum(not example.stored for example in listed)
    say(counted(len(listed), "example") + (f"; {waiting:,} not stored yet." if waiting else "."))


@examples.command()
@click.argument("urls", metavar="URL...", nargs=-1, required=True)
def remove(urls: tuple[str, ...]) -> None:
    """Remove examples. Their pages stay, and so do their pins."""
    from taxocrawl.operations.examples import remove_examples

    change = remove_examples(open_workspace(), urls)
    say(f"Change {change}: removed {counted(len(set(urls)), 'example')}; `taxocrawl train` learns without them.")


def tell_added(added: "Added") -> None:
    if added.change:
        none = f', {added.of_none:,} as "none of these"' if added.of_none else ""
        say(
            f"Change {added.change}: added {counted(added.pages, 'example')}{none}; `taxocrawl train` learns from them."
        )
    else:
        say("Nothing to change: there is no new example.")
    if added.not_stored:
        waiting = counted(len(added.not_stored), "page")
        say(f"Still to be crawled or ingested: {waiting}, such as {added.not_stored[0]}")


def show_csv(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """In UTF-8 with the mark by which Excel knows it."""
    from taxonomy.tables import spreadsheet_safe

    sheet = io.StringIO()
    csv.writer(sheet).writerows([header, *([spreadsheet_safe(harmless(cell)) for cell in row] for row in rows)])
    sys.stdout.flush()
    sys.stdout.buffer.write(sheet.getvalue().encode("utf-8-sig"))


COMMANDS = [examples]
