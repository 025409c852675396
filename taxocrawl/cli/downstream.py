"""Commands that hand records on."""

from pathlib import Path

import click

from taxocrawl.cli.shell import open_workspace


@click.command()
@click.option("-o", "--output", type=Path, metavar="FILE")
def export(output: Path | None) -> None:
    """Write every stored page as a record."""
    from taxocrawl.operations.exporting import export as write

    write(open_workspace(), output)


COMMANDS = [export]
