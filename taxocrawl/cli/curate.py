"""Commands that change the taxonomy."""

from pathlib import Path

import click

from taxocrawl.cli.shell import open_workspace
from taxocrawl.cli.terminal import say, show_json


@click.group()
def taxonomy() -> None:
    """The categories."""


@taxonomy.command("import")
@click.argument("file", type=Path)
def import_taxonomy(file: Path) -> None:
    """Make FILE the current taxonomy."""
    from categorizer.methods import DEFAULT_METHOD, model_class
    from categorizer.model import Corpus
    from taxonomy.formats import read_taxonomy

    graph, workspace = read_taxonomy(file), open_workspace()
    versions, model = workspace.catalog.versions, model_class(DEFAULT_METHOD).fit(graph, Corpus())
    versions.publish(
        versions.current(), graph, model, author=workspace.author, note=f"imported {file.name}", trained=False
    )
    workspace.settle()


@click.command()
@click.option("--method", default="default")
def discover(method: str) -> None:
    """Propose categories for the pages that fit none."""
    from taxocrawl.operations.discovering import run_discovery

    found = run_discovery(open_workspace(), method)
    say(found.reason or f"{len(found.proposals)} proposals")


@click.group()
def proposals() -> None:
    """What discovery has proposed."""


@proposals.command("list")
@click.option("--json", "as_json", is_flag=True)
def list_proposals(as_json: bool) -> None:
    show_json(*open_workspace().catalog.proposals.open())


COMMANDS = [taxonomy, discover, proposals]
