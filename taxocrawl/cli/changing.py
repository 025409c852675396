"""What the commands that change something share: --preview and --seen, and telling what came of it."""

import shutil
import textwrap
from collections import Counter
from collections.abc import Callable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from taxocrawl.cli.shell import open_workspace
from taxocrawl.cli.terminal import counted, harmless, say, show, show_table

if TYPE_CHECKING:
    from catalog.changes import LoggedChange
    from categorizer.label import Label
    from taxocrawl.operations.curating import Change, Preview
    from taxocrawl.operations.curating.plan import Plan
    from taxonomy.diff import Difference

_DIFFERENCES_SHOWN = 40  # after an import; its preview shows all
_FLOWS_SHOWN = 12
_WIDEST = 110


def changes(command: "Callable[..., Change]") -> Callable[..., None]:
    """Makes a command of a function from the current taxonomy and the command's arguments to a change."""

    @click.option("--preview", is_flag=True, help="Show what would change, and change nothing.")
    @click.option("--seen", type=int, metavar="N", help="Refuse if the same thing has changed since change N.")
    @wraps(command)
    def run(preview: bool, seen: int | None, **arguments: Any) -> None:
        from taxocrawl.operations.curating.applying import commit, latest, plan_change
        from taxocrawl.operations.curating.previews import preview_plan

        workspace = open_workspace()
        seen = latest(workspace) if seen is None else seen
        plan = plan_change(workspace, command(workspace.catalog.versions.taxonomy(), **arguments))
        if preview:
            _show_preview(plan, preview_plan(plan))
        else:
            _tell_outcome(plan, commit(plan, seen))

    return run


def sentence(summary: str) -> str:
    return summary[:1].upper() + summary[1:]


def clipped(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3].rstrip() + "..."


def show_facts(*facts: tuple[str, str]) -> None:
    """Named values, wrapped to the terminal. Empty ones are left out."""
    indent = max(len(name) for name, _ in facts) + 2
    width = max(min(shutil.get_terminal_size().columns, _WIDEST) - indent, 20)
    for name, value in facts:
        lines = textwrap.wrap(harmless(value), width, break_on_hyphens=False, break_long_words=False)
        show(*((name * (n == 0)).ljust(indent) + line for n, line in enumerate(lines)))


def show_pages(heading: str, pages: Sequence[tuple[str, str]]) -> None:
    if pages:
        show("", heading)
        show_table(("", clipped(title, 50), url) for title, url in pages)


def _tell_outcome(plan: "Plan", entry: "LoggedChange") -> None:
    from taxocrawl.operations.curating.overview import page_counts
    from taxonomy.diff import diff

    is_import = entry.kind == "import"
    if entry.number and is_import and plan.before:
        _show_differences(diff(plan.before, plan.taxonomy), _DIFFERENCES_SHOWN)
    if not entry.number:
        say(f"Nothing to change: {'the taxonomy is the same' if is_import else 'that is how things stand'}.")
    else:
        size = f", {counted(len(plan.taxonomy), 'category', 'categories')}" if is_import else ""
        say(f"Change {entry.number}: {entry.summary}{size}.")
    for note in entry.notes:
        say(note)
    if not entry.version:
        return
    if left := plan.catalog.settler.pending():
        say(f"The running crawl is relabelling; {counted(left, 'page')} to go.")
    elif not is_import and (counts := page_counts(plan.workspace)):
        for id_ in entry.categories[:3]:
            if id_ in plan.taxonomy:
                say(f"{plan.taxonomy[id_].name} [{id_}] now has {counted(counts.get(id_, 0), 'page')}.")


def _show_preview(plan: "Plan", preview: "Preview") -> None:
    show(sentence(preview.summary), *preview.notes)
    if preview.differences:
        show("")
        _show_differences(preview.differences, None)
    about = "about " * (preview.examined < preview.reached)
    effect = f"{about}{counted(preview.changed, 'page')} would get other labels"
    effect += f", and {about}{preview.refiled:,} the same labels on other paths" * bool(preview.refiled)
    effect += f", going by {preview.examined:,} of the {preview.reached:,} that could" * bool(about)
    show("", sentence(effect) + "." if preview.is_change else "That is how things stand already.")

    flows = Counter(preview.gained) + Counter(preview.lost)
    if flows:
        names = {category.id: category.name for category in (*plan.before, *plan.taxonomy)}
        show("")
        show_table(
            (
                (clipped(names.get(id_, id_), 50), preview.gained.get(id_, 0), preview.lost.get(id_, 0))
                for id_, _ in flows.most_common(_FLOWS_SHOWN)
            ),
            ("Category", "Gains", "Loses"),
        )
    if preview.pages:
        show("")
        rows = ((clipped(p.title or p.url, 40), _names(p.before), _names(p.after)) for p in preview.pages)
        show_table(rows, ("Page", "Now", "Would be"))
    say(f"Nothing was changed. To go ahead, give --seen {preview.seen} in place of --preview.")


def _show_differences(differences: "list[Difference]", most: int | None) -> None:
    show(*(f"  {difference}" for difference in differences[:most]))
    if most and (rest := Counter(difference.kind for difference in differences[most:])):
        show(f"  and {', '.join(f'{count:,} more {kind}' for kind, count in rest.items())}")


def _names(labels: "list[Label]") -> str:
    return clipped(", ".join(label.name for label in labels) or "-", 36)
