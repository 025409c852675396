"""Commands for one category."""

from typing import TYPE_CHECKING

import click

from taxocrawl.cli.changing import changes, show_facts, show_pages
from taxocrawl.cli.shell import open_workspace
from taxocrawl.cli.terminal import show, show_json
from taxonomy.errors import UserError

if TYPE_CHECKING:
    from taxonomy.edits import Edit
    from taxonomy.graph import Taxonomy

_LEARNED = "learned"
_category = click.argument("text", metavar="CATEGORY")


@click.group()
def category() -> None:
    """Show or edit one category.

    A CATEGORY is an id, a name, or the end of a path such as "Sports > Golf".
    """


@category.command("show")
@_category
@click.option("--json", "as_json", is_flag=True)
def show_category(text: str, as_json: bool) -> None:
    """Its place, its pages and its template."""
    from taxocrawl.operations.curating.applying import settle_unless_crawling
    from taxocrawl.operations.curating.overview import category_overview

    workspace = open_workspace()
    settle_unless_crawling(workspace)
    found = category_overview(workspace, text)
    if as_json:
        show_json(found)
        return
    own, taxonomy = found.category, workspace.catalog.versions.taxonomy()
    threshold = f"{found.learned_threshold:g}"
    show(f"{own.name} [{own.id}]", "")
    show_facts(
        *(("Path", path) for path in found.paths),
        ("Children", taxonomy.names(found.children) if found.children else ""),
        ("Description", own.description),
        ("Keywords", ", ".join(own.keywords)),
        ("Pages", f"{found.pages:,}" + f", of which {found.negative_examples:,} fit no child" * bool(found.children)),
        ("Examples", f"{found.examples:,}"),
        ("Held out", "" if found.recall is None else f"precision {found.precision:.2f}, recall {found.recall:.2f}"),
        ("Threshold", threshold if own.threshold is None else f"{own.threshold:g} (learned: {threshold})"),
        ("Template", ", ".join(dict.fromkeys(reason.term for reason in found.template))),
        ("Corrections", ", ".join(f"{term}={weight:g}" for term, weight in own.terms.items())),
    )
    show_pages("Some of its pages", found.sample)


@category.command()
@click.argument("name")
@click.option("--parent", "parents", multiple=True, metavar="CATEGORY", help="May be repeated.  [default: the top]")
@click.option("--keyword", "keywords", multiple=True, metavar="WORDS", help="May be repeated.")
@click.option("--description", default="")
@click.option("--id", "id_", default="", help="Permanent.  [default: made from the name]")
@changes
def add(
    taxonomy: "Taxonomy", name: str, parents: tuple[str, ...], keywords: tuple[str, ...], description: str, id_: str
) -> "Edit":
    """Add a category."""
    from taxonomy.edits import Add
    from taxonomy.text import one_line

    return Add(one_line(id_), name, _parents(taxonomy, parents), description, keywords)


@category.command()
@_category
@click.argument("name")
@changes
def rename(taxonomy: "Taxonomy", text: str, name: str) -> "Edit":
    """Give it another name. Its id stays."""
    from taxonomy.edits import Rename

    return Rename(taxonomy.find(text), name)


@category.command()
@_category
@click.argument("parents", metavar="PARENT...", nargs=-1, required=True)
@changes
def move(taxonomy: "Taxonomy", text: str, parents: tuple[str, ...]) -> "Edit":
    """Put it under other parents; "root" is the top."""
    from taxonomy.edits import Move

    return Move(taxonomy.find(text), _parents(taxonomy, parents))


@category.command("add-parent")
@_category
@click.argument("parent")
@changes
def add_parent(taxonomy: "Taxonomy", text: str, parent: str) -> "Edit":
    """Put it under one more parent."""
    from taxonomy.edits import AddParent

    return AddParent(taxonomy.find(text), taxonomy.find(parent))


@category.command("drop-parent")
@_category
@click.argument("parent")
@changes
def drop_parent(taxonomy: "Taxonomy", text: str, parent: str) -> "Edit":
    """Take it out of one of its parents."""
    from taxonomy.edits import DropParent

    return DropParent(taxonomy.find(text), taxonomy.find(parent))


@category.command()
@_category
@click.argument("into")
@changes
def merge(taxonomy: "Taxonomy", text: str, into: str) -> "Edit":
    """Give its pages, examples and children to INTO. Its id forwards there."""
    from taxonomy.edits import Merge

    return Merge(_unmerged(taxonomy, text), taxonomy.find(into))


@category.command()
@_category
@changes
def retire(taxonomy: "Taxonomy", text: str) -> "Edit":
    """Remove it. Its children move up, and its pages are relabelled."""
    from taxonomy.edits import Retire

    return Retire(_unmerged(taxonomy, text))


@category.command()
@_category
@click.argument("words", metavar="[KEYWORD]...", nargs=-1)
@click.option("--add", "added", multiple=True, metavar="KEYWORD", help="Add this one, and keep the others.")
@click.option("--remove", "removed", multiple=True, metavar="KEYWORD", help="Remove this one, and keep the others.")
@click.option("--clear", is_flag=True, help="Remove them all.")
@changes
def keywords(
    taxonomy: "Taxonomy",
    text: str,
    words: tuple[str, ...],
    added: tuple[str, ...],
    removed: tuple[str, ...],
    clear: bool,
) -> "Edit":
    """Replace its keywords, or add or remove some."""
    from taxonomy.edits import SetKeywords
    from taxonomy.text import name_key, quoted

    if not (words or added or removed or clear):
        raise UserError("give keywords, --add, --remove or --clear; `taxocrawl category show` lists the present ones")
    own = taxonomy[taxonomy.find(text)]
    wanted = {name_key(word): word for word in (*(words if words or clear else own.keywords), *added)}
    for word in removed:
        if wanted.pop(name_key(word), None) is None:
            raise UserError(f"{own.name} has no keyword {quoted(word)}")
    return SetKeywords(own.id, tuple(wanted.values()))


@category.command()
@_category
@click.argument("description")
@changes
def describe(taxonomy: "Taxonomy", text: str, description: str) -> "Edit":
    """Replace its description."""
    from taxonomy.edits import SetDescription

    return SetDescription(taxonomy.find(text), description)


@category.command()
@_category
@click.argument("pairs", metavar="TERM=WEIGHT...", nargs=-1, required=True)
@changes
def terms(taxonomy: "Taxonomy", text: str, pairs: tuple[str, ...]) -> "Edit":
    """Correct terms of its template. Corrections outlast training.

    A WEIGHT of 1 is as strong as the strongest term, 0 removes the term, -1 counts against the category, and
    "learned" withdraws the correction.
    """
    from taxonomy.edits import SetTerms

    weights = {}
    for pair in pairs:
        term, _, weight = pair.rpartition("=")
        if not term.strip():
            raise UserError(f"{pair!r}: write it as TERM=WEIGHT, such as puck=1")
        weights[term] = _number(weight, -1, f"the weight of {term!r}")
    return SetTerms(taxonomy.find(text), weights)


@category.command(context_settings={"ignore_unknown_options": True})  # so that -0.5 is refused as a number
@_category
@click.argument("value")
@changes
def threshold(taxonomy: "Taxonomy", text: str, value: str) -> "Edit":
    """Set the score that a page needs, from 0 to 1, or "learned"."""
    from taxonomy.edits import SetThreshold

    return SetThreshold(taxonomy.find(text), _number(value, 0, "the threshold"))


def _parents(taxonomy: "Taxonomy", texts: tuple[str, ...]) -> tuple[str, ...]:
    from taxonomy.graph import ROOT

    return tuple(taxonomy.find(text) for text in texts if text != ROOT)


def _unmerged(taxonomy: "Taxonomy", text: str) -> str:
    """Following a merged id here would remove a category that was not named. The edit refuses it."""
    return text.strip() if taxonomy.knows(text.strip()) else taxonomy.find(text)


def _number(text: str, least: int, what: str) -> float | None:
    if text.strip().lower() == _LEARNED:
        return None
    try:
        if least <= (number := float(text)) <= 1:
            return number
    except ValueError:
        pass
    raise UserError(f'{what} must be a number from {least} to 1, or "{_LEARNED}", not {text!r}')


COMMANDS = [category]
