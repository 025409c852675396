"""Commands that train, measure and carry a model."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from taxocrawl.cli.changing import clipped
from taxocrawl.cli.shell import open_workspace
from taxocrawl.cli.terminal import counted, say, show, show_json, show_table
from taxonomy.errors import UserError

if TYPE_CHECKING:
    from categorizer.folds import Grouping
    from taxocrawl.operations.evaluating import Evaluation
    from taxonomy.graph import Taxonomy

_METHODS = "default, lee-shin, link-rules, anchor-svm, semantic-graph or cmac"
_CONFUSIONS_SHOWN = 12  # shared among the methods
_options = click.option("--option", "options", multiple=True, metavar="KEY=VALUE", help="One of the method's settings.")


@click.command()
@click.option("--method", metavar="NAME", help=f"{_METHODS}.  [default: the current model's, with its options]")
@_options
@click.option("--force", is_flag=True, help="Publish the model even if it is clearly worse than the current one.")
def train(method: str | None, options: tuple[str, ...], force: bool) -> None:
    """Learn templates from names, keywords, examples and stored pages, and relabel the pages."""
    from taxocrawl.operations.training import train as learn

    workspace = open_workspace()
    trained = learn(workspace, method, parse_pairs(options), force)
    version, others = trained.version, counted(trained.pages, "other page")
    say(f"Change {trained.change}: {version.note} and {others}, as version {version.number}.")
    if quality := trained.quality:
        say(f"On {quality.examples:,} held-out examples: top1 {quality.top1:.3f}, F1 {quality.overall.f1:.3f}.")
    if not method and version.method != "default":
        say(f"It keeps to {version.method}, as the model before it did; `--method default` goes back.")
    if trained.words_alone and trained.examples:
        say("There was no sentence encoder, so it learned from the examples' words alone.")
    elif trained.words_alone:
        say("There was no sentence encoder and no example, so it knows only the taxonomy's names and keywords.")
    for note in trained.notes:
        say(note)
    if left := workspace.catalog.settler.pending():
        say(f"The running crawl is relabelling; {counted(left, 'page')} to go.")


@click.command()
@click.option("--method", "methods", multiple=True, metavar="NAME", help=f"{_METHODS}; or all. Repeat it to compare.")
@_options
@click.option("--folds", type=click.IntRange(2, 100), default=5, metavar="N", help="[default: 5]")
@click.option(
    "--rounds", type=click.IntRange(min=1), metavar="N", help="Hold out only the first N folds, to save time."
)
@click.option(
    "--by",
    type=click.Choice(["auto", "site", "group", "page"], case_sensitive=False),
    default="auto",
    help="What a fold keeps together.  [default: groups, or else sites, if there are enough]",
)
@click.option("--json", "as_json", is_flag=True, help="A line for each method.")
def evaluate(
    methods: Sequence[str], options: tuple[str, ...], folds: int, rounds: int | None, by: "Grouping", as_json: bool
) -> None:
    """Measure precision, recall and F1 on held-out examples. The current model stays as it is."""
    from categorizer.methods import METHODS
    from taxocrawl.operations.evaluating import evaluate as measure

    workspace = open_workspace()
    names = [name for given in methods for name in (METHODS if given == "all" else [given])]
    results = measure(workspace, names, parse_pairs(options), folds, by, rounds)
    if as_json:
        show_json(*results)
    else:
        _show_evaluations([result for result in results if not result.refusal], workspace.catalog.versions.taxonomy())
    for result in results:
        if result.refusal:
            say(f"No figures for {result.method}: {result.refusal}")


def _show_evaluations(results: "list[Evaluation]", taxonomy: "Taxonomy") -> None:
    """The overall figures come last, where the eye lands."""

    def name(id_: str) -> str:
        return clipped(taxonomy[id_].name, 40) if id_ in taxonomy else "(no label)"

    def indented(id_: str) -> str:
        return "  " * (len(taxonomy.paths(id_)[0]) - 1) + name(id_)

    first = results[0]
    if len(results) == 1:
        rows = (
            (
                indented(c.id),
                c.examples,
                c.precision if c.labelled else "-",
                *((c.recall, c.f1) if c.examples else "--"),
            )
            for c in first.categories
        )
        show_table(rows, ("Category", "Examples", "Precision", "Recall", "F1"))
    else:
        f1s = [{category.id: category.f1 for category in result.categories} for result in results]
        rows = ((indented(c.id), c.examples, *(f1[c.id] for f1 in f1s)) for c in first.categories if c.examples)
        show_table(rows, ("F1 by category", "Examples", *(result.method for result in results)))
    most = max(_CONFUSIONS_SHOWN // len(results), 3)
    if confusions := [(r.method, c.pages, name(c.true), name(c.given)) for r in results for c in r.confusions[:most]]:
        show("")
        show_table(confusions, ("Confusions", "Pages", "Should be", "Was given"))
    show("")
    show_table(
        ((r.method, r.top1, o.precision, o.recall, o.f1, r.macro_f1) for r in results if (o := r.overall)),
        ("Overall", "Top1", "Precision", "Recall", "F1", "Macro F1"),
    )
    show("", f"{counted(first.examples, 'example')} held out, from {first.folds} folds by {first.by}.")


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
@click.option("--drop-added", is_flag=True, help="Also drop the categories that curators added here and FILE lacks.")
def import_model(file: Path, drop_added: bool) -> None:
    """Make FILE's model and taxonomy the current ones, and relabel the pages."""
    from taxocrawl.operations.models import import_model as read

    say(f"Published version {read(open_workspace(), file, drop_added).number}.")


def parse_pairs(pairs: tuple[str, ...]) -> dict[str, str]:
    if malformed := [pair for pair in pairs if "=" not in pair]:
        raise UserError(f"--option {malformed[0]}: write it as KEY=VALUE")
    return dict(pair.split("=", 1) for pair in pairs)


COMMANDS = [train, evaluate, model]
