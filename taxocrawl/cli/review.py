"""The command that asks a curator about the pages that would teach the most."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from taxocrawl.cli.changing import clipped, show_facts
from taxocrawl.cli.examples import show_csv
from taxocrawl.cli.shell import open_workspace
from taxocrawl.cli.terminal import counted, say, show, show_json, show_table
from taxonomy.errors import UserError

if TYPE_CHECKING:
    from taxocrawl.operations.reviewing import Question
    from taxocrawl.workspace import Workspace
    from taxonomy.graph import Taxonomy

_SHEET_CHOICES, _ANCHORS_SHOWN = 3, 5
_KEYS = "  a number, [o]ther or several, [n]one of the categories, [s]kip, [u]ndo, [q]uit: "


@click.command()
@click.option("--limit", type=int, default=20, metavar="N", help="How many pages.  [default: 20]")
@click.option("--list", "as_list", is_flag=True, help="Only list them, as it does off a terminal.")
@click.option("--csv", "as_csv", is_flag=True, help="A sheet to fill in and give to `examples add`.")
@click.option("--json", "as_json", is_flag=True, help="A line for each page.")
def review(limit: int, as_list: bool, as_csv: bool, as_json: bool) -> None:
    """Answer for the pages whose labels would teach the most, with one key each."""
    from taxocrawl.operations.reviewing import review as choose

    workspace = open_workspace()
    questions, taxonomy = choose(workspace, limit), workspace.catalog.versions.taxonomy()
    if not questions:
        say("No page is in doubt." if taxonomy else "There is nothing to review before there is a taxonomy.")
    elif as_json:
        show_json(*questions)
    elif as_csv:
        _show_sheet(questions)
    elif as_list or not (sys.stdin.isatty() and sys.stdout.isatty()):
        guesses = (", ".join(f"{choice.name} {choice.score:.2f}" for choice in q.choices[:2]) for q in questions)
        rows = ((clipped(q.title, 36), clipped(guess, 56), q.url) for q, guess in zip(questions, guesses, strict=True))
        show_table(rows, ("Title", "Likeliest", "URL"))
    else:
        _interview(workspace, questions)


def _show_sheet(questions: "Sequence[Question]") -> None:
    from taxocrawl.operations.examples import UNANSWERED

    def row(question: "Question") -> list[str]:
        choices = [choice.id for choice in question.choices] + [""] * _SHEET_CHOICES
        return [question.url, UNANSWERED, question.title, *choices[:_SHEET_CHOICES], question.excerpt]

    header = ("url", "category", "title", *(f"choice {n + 1}" for n in range(_SHEET_CHOICES)), "excerpt")
    show_csv(header, map(row, questions))
    say(f'Replace each {UNANSWERED} with a category, or clear it for "none of these"; `examples add` reads the file.')


def _interview(workspace: "Workspace", questions: "Sequence[Question]") -> None:
    """Each answer is stored as it is given."""
    from taxocrawl.operations.curating import Answer, apply, undo

    answers: list[tuple[int, int]] = []  # each one's question, and its change
    place, drawn = 0, None
    while place < len(questions):
        question = questions[place]
        choices = {str(n): choice.id for n, choice in enumerate(question.choices[:9], 1)}
        if drawn != place:
            _show_question(question, f"{place + 1} of {len(questions)}", workspace.catalog.versions.taxonomy())
            drawn = place
        click.echo(_KEYS, nl=False)
        try:
            key = click.getchar().lower()
        except EOFError:
            key = "q"
        click.echo(key if key.isprintable() else "")
        try:
            if key == "q":
                break
            if key in ("s", " "):
                place += 1
            elif key == "u" and answers:
                place, change = answers.pop()
                undo(workspace, change)
            elif (categories := _categories(key, choices)) is not None:
                answers.append((place, apply(workspace, Answer(question.url, categories)).number))
                place += 1
        except UserError as error:
            say(f"  {error}")
    say(f"{counted(len(answers), 'answer')}" + ("; `taxocrawl train` learns from them." if answers else "."))


def _categories(key: str, choices: dict[str, str]) -> tuple[str, ...] | None:
    """What a key answers, if anything."""
    if key == "o":
        typed = click.prompt("  Categories or numbers, with ; between", default="", show_default=False)
        return tuple(choices.get(part, part) for part in map(str.strip, typed.split(";")) if part) or None
    return (choices[key],) if key in choices else () if key == "n" else None


def _show_question(question: "Question", place: str, taxonomy: "Taxonomy") -> None:
    def path(id_: str) -> str:
        return " > ".join(taxonomy[step].name for step in taxonomy.paths(id_)[0]) if id_ in taxonomy else id_

    show("", f"{place}: {question.title}", "")
    anchors = "; ".join(question.anchors[:_ANCHORS_SHOWN])
    show_facts(("  Page", question.url), ("  Text", question.excerpt), ("  Linked as", anchors))
    show("")
    labels = {label.id for label in question.labels}
    show_table(
        ("", f"[{n}]", path(choice.id), f"{choice.score:.2f}", "its label now" * (choice.id in labels))
        for n, choice in enumerate(question.choices[:9], 1)
    )
    show("")


COMMANDS = [review]
