"""Commands that teach and carry a model."""

from pathlib import Path

import click

from taxocrawl.cli.shell import open_workspace
from taxocrawl.cli.terminal import counted, say
from taxonomy.errors import UserError


@click.group()
def examples() -> None:
    """Pages whose categories people have given."""


@examples.command()
@click.argument("file", type=Path)
def add(file: Path) -> None:
    """Add examples from CSV: url,category and optionally group, a row for each label.

    An empty category means "none of these". A page's rows replace what was said of it before.
    """
    from taxocrawl.operations.examples import add_examples_file

    added = add_examples_file(open_workspace(), file)
    say(f"Added {counted(added.pages, 'example')}; `taxocrawl train` learns from them.")
    if added.not_stored:
        say(f"{len(added.not_stored):,} are not stored yet, such as {added.not_stored[0]}")


@click.command()
@click.option("--method", metavar="NAME", help="default, lee-shin, link-rules, anchor-svm, semantic-graph or cmac.")
@click.option("--option", "options", multiple=True, metavar="KEY=VALUE", help="One of the method's settings.")
@click.option("--force", is_flag=True, help="Publish the model even if it is clearly worse than the current one.")
def train(method: str | None, options: tuple[str, ...], force: bool) -> None:
    """Learn templates from names, keywords, examples and stored pages, and relabel the pages."""
    from taxocrawl.operations.training import train as learn

    trained = learn(open_workspace(), method, parse_pairs(options), force)
    sources = f"{counted(trained.examples, 'example')} and {counted(trained.pages, 'other page')}"
    say(f"Published version {trained.version.number}: {trained.version.method}, from {sources}.")
    if quality := trained.quality:
        say(f"On held-out examples: top1 {quality.top1:.3f}, F1 {quality.overall.f1:.3f}.")


@click.group()
def model() -> None:
    """Carry a trained model, with its taxonomy, to another workspace."""


@model.command("export")
@click.argument("file", type=Path)
def export_model(file: Path) -> None:
    """Write the current model and taxonomy to FILE."""
    from taxocrawl.operations.models import export_model as write

    say(f"Wrote version {write(open_workspace(), file).number} to {file}.")


@model.command("import")
@click.argument("file", type=Path)
def import_model(file: Path) -> None:
    """Make FILE's model and taxonomy the current ones, and relabel the pages."""
    from taxocrawl.operations.models import import_model as read

    say(f"Published version {read(open_workspace(), file).number}.")


def parse_pairs(pairs: tuple[str, ...]) -> dict[str, str]:
    if malformed := [pair for pair in pairs if "=" not in pair]:
        raise UserError(f"--option {malformed[0]}: write it as KEY=VALUE")
    return dict(pair.split("=", 1) for pair in pairs)


COMMANDS = [examples, train, model]
