"""Commands for the taxonomy as a whole."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from taxocrawl.cli.changing import changes
from taxocrawl.cli.shell import open_workspace
from taxocrawl.cli.terminal import counted, say, show, show_json
from taxonomy.errors import UserError

if TYPE_CHECKING:
    from taxocrawl.operations.curating import Change
    from taxocrawl.workspace import Workspace
    from taxonomy.graph import Taxonomy


@click.group()
def taxonomy() -> None:
    """Import, export or show the categories."""


@taxonomy.command("import")
@click.argument("file", type=Path)
@click.option("--format", help="yaml, turtle, rdfxml, csv, tsv, paths or odp.  [default: as the file suggests]")
@click.option("--drop-added", is_flag=True, help="Also retire the categories that curators added and FILE lacks.")
@changes
def import_taxonomy(_: "Taxonomy", file: Path, format: str | None, drop_added: bool) -> "Change":
    """Make FILE the current taxonomy, show the differences, and relabel the pages.

    Categories that FILE leaves out are retired, but for those that curators have added or approved since.
    """
    from taxocrawl.operations.curating import ImportTaxonomy
    from taxonomy.formats import read_taxonomy

    return ImportTaxonomy.of(read_taxonomy(file, format and format.lower()), file.name, drop_added)


@taxonomy.command("export")
@click.option("-o", "--output", type=Path, metavar="FILE", help="Write to FILE instead of standard output.")
@click.option("--format", help="yaml, turtle, rdfxml, csv or tsv.  [default: as FILE's name suggests, else yaml]")
def export_taxonomy(output: Path | None, format: str | None) -> None:
    """Print the taxonomy, with curators' corrections and the ids that are retired."""
    from taxocrawl.files import replacing
    from taxonomy.formats import format_of, write_taxonomy

    current, format = _current(open_workspace()), (format or format_of(output or "")).lower()
    text = write_taxonomy(current, format)
    if output is None or str(output) == "-":
        sys.stdout.buffer.write(text.encode())
        return
    with replacing(output) as file:
        file.write(text.encode("utf-8-sig" if format in ("csv", "tsv") else "utf-8"))  # Excel needs the mark
    say(f"Wrote {counted(len(current), 'category', 'categories')} to {output}.")


@taxonomy.command("show")
@click.argument("category", required=False)
@click.option("--depth", type=click.IntRange(min=1), metavar="N", help="Show only this many levels.")
@click.option("--hide-empty", is_flag=True, help="Leave out the categories that have no pages.")
@click.option("--ids", is_flag=True, help="Show each category's id.")
@click.option("--json", "as_json", is_flag=True, help="A line for each category: id, name, parents, pages.")
def show_taxonomy(category: str | None, depth: int | None, hide_empty: bool, ids: bool, as_json: bool) -> None:
    """Print the tree, or the part under CATEGORY, with the pages in each category and below it."""
    from taxocrawl.operations.curating.applying import settle_unless_crawling
    from taxocrawl.operations.curating.overview import page_counts
    from taxonomy.graph import ROOT
    from taxonomy.tree import tree_lines

    workspace = open_workspace()
    settle_unless_crawling(workspace)
    current, counts = _current(workspace), page_counts(workspace)
    top = ROOT if category in (None, ROOT) else current.find(str(category))
    if not as_json:
        show(*tree_lines(current, counts, hide_empty=hide_empty, depth=depth, under=top, ids=ids))
        say(totals(workspace))
        return
    level = shown = set(current.children(ROOT) if top == ROOT else [top])
    for _ in range(min(depth or len(current), len(current)) - 1):
        if not (level := {child for id_ in level for child in current.children(id_)} - shown):
            break
        shown = shown | level
    listed = (c for c in current if c.id in shown and (c.id in counts or not hide_empty))
    show_json(*({"id": c.id, "name": c.name, "parents": c.parents, "pages": counts.get(c.id, 0)} for c in listed))


def totals(workspace: "Workspace") -> str:
    from catalog.record import negative
    from taxonomy.graph import ROOT

    records, size = workspace.catalog.records, len(workspace.catalog.versions.taxonomy())
    unlabelled = records.count(negative(ROOT))
    return (
        f"{counted(size, 'category', 'categories')}; {counted(records.count(), 'page')}, {unlabelled:,} with no label."
    )


def _current(workspace: "Workspace") -> "Taxonomy":
    if not workspace.catalog.versions.number():
        raise UserError("this workspace has no taxonomy yet; run `taxocrawl taxonomy import FILE` or a crawl first")
    return workspace.catalog.versions.taxonomy()


COMMANDS = [taxonomy]
