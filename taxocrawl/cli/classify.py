"""Commands that tell what the model makes of one page, and why."""

import mimetypes
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from taxocrawl.cli.changing import clipped, show_facts
from taxocrawl.cli.shell import location, open_workspace
from taxocrawl.cli.terminal import counted, say, show, show_json, show_table
from taxonomy.errors import UserError

if TYPE_CHECKING:
    from catalog.page import Page
    from categorizer.label import Label
    from taxocrawl.operations.classifying import Classification
    from taxocrawl.operations.explaining import Explanation, Verdict

_TERMS_SHOWN, _LINKS_SHOWN, _WORDS_SHOWN = 10, 5, 4
_BAR = 12  # characters, for the weightiest term
_OUTCOMES = {
    "label": "a label",
    "pinned": "pinned by a curator",
    "forbidden": "forbidden by a curator",
    "covered": "no label of its own, as a more specific label or a pin stands for it",
    "below-threshold": "no label",
}


@click.command()
@click.argument("sources", metavar="FILE|URL|-...", nargs=-1, required=True)
@click.option("--model", type=Path, metavar="FILE", help="Use this exported model, and no workspace.")
@click.option("--proxy", metavar="URL", envvar="TAXOCRAWL_PROXY", help="An HTTP proxy; also TAXOCRAWL_PROXY.")
@click.option("--json", "as_json", is_flag=True, help="A line for each page.")
def classify(sources: tuple[str, ...], model: Path | None, proxy: str | None, as_json: bool) -> None:
    """Label a page without storing it: HTML, PDF or plain text."""
    from taxocrawl.operations import classifying

    labeller = classifying.file_labeller(model) if model else None
    pages = [_read(source, proxy) for source in sources]
    if labeller is None:
        place = location()
        workspace = open_workspace() if place.redis_url or place.folder.exists() else None
        if workspace and workspace.catalog.versions.number():
            results = classifying.classify_known(workspace, pages)
        else:
            say("There is no taxonomy here yet, so this is the starter one.")
            labeller = classifying.starter_labeller()
    if labeller:
        results = classifying.classify_pages(labeller, pages)
    if as_json:
        show_json(*results)
        return
    for n, (source, result) in enumerate(zip(sources, results, strict=True)):
        show(*[""] * (n > 0))
        _show_classification(source, result)


def _read(source: str, proxy: str | None) -> "Page":
    from crawler.download.rules import FetchRules
    from taxocrawl.operations.classifying import fetch, read_page, user_agent
    from taxonomy.text import MEGABYTE, read_bytes

    limit = FetchRules.max_bytes
    if source == "-":
        if len(body := sys.stdin.buffer.read(limit + 1)) > limit:
            raise UserError(f"the standard input is larger than the limit of {limit // MEGABYTE} MB")
        return read_page(body)
    if "://" in source:
        return fetch(source, FetchRules(user_agent(), proxy), trusted=True)
    if not Path(source).exists():
        raise UserError(f"there is no file {source}; a URL starts with http:// or https://")
    is_html = mimetypes.guess_type(source)[0] == "text/html"
    return read_page(read_bytes(Path(source), limit), content_type="text/html" * is_html)


def _show_classification(source: str, result: "Classification") -> None:
    def listed(labels: "list[Label]") -> str:
        return ", ".join(f"{c.name} ({'pinned' if c.source == 'curator' else f'{c.score:.2f}'})" for c in labels)

    show_facts(
        ("Page", result.url or source * (source != "-")),
        ("Title", result.title),
        ("Language", result.language),
        ("Labels", listed(result.labels) or f"none: {result.explanation or 'no category reaches its threshold'}"),
        *(("Paths" * (n == 0), path) for n, path in enumerate(result.paths)),
        ("Candidates", listed(result.candidates)),
    )


@click.command()
@click.argument("url")
@click.option("--category", metavar="CATEGORY", help="Explain this category's score, whether or not it is a label.")
@click.option("--json", "as_json", is_flag=True, help="All of it, with the inbound links and where the terms are.")
def explain(url: str, category: str | None, as_json: bool) -> None:
    """Show the terms, fields and inbound links behind a stored page's labels."""
    from taxocrawl.operations.explaining import explain as find_reasons

    found = find_reasons(open_workspace(), url, category)
    if not found.version:
        raise UserError("this workspace has no model yet; run `taxocrawl taxonomy import FILE` first")
    if as_json:
        show_json(found)
        return
    show_facts(
        ("Page", found.url),
        ("Title", found.title),
        ("Labels", ", ".join(label.name for label in found.labels) or "none"),
        ("Model", f"{found.method}, version {found.version}"),
        ("Inbound", f"{counted(found.inbound_count, 'link')}, of which the model is shown {len(found.inbound)}"),
    )
    for verdict in found.verdicts:
        _show_verdict(found, verdict)


def _show_verdict(found: "Explanation", verdict: "Verdict") -> None:
    against = f"{verdict.score:.3f} against a threshold of {verdict.threshold:.3f}"
    show("", f"{verdict.name} [{verdict.id}] scores {against}: {_OUTCOMES[verdict.outcome]}.")
    if not verdict.terms:
        show("  None of its template's terms is in the page.")
        return
    terms = [t for t in verdict.terms if t.weight >= 0][:_TERMS_SHOWN] + [t for t in verdict.terms if t.weight < 0][-3:]
    most = max(abs(term.weight) for term in terms) or 1
    bars = (("+" if term.weight > 0 else "-") * round(_BAR * abs(term.weight) / most) for term in terms)
    show("")
    show_table(
        (
            ("", term.term, float(term.weight), bar, ", ".join(term.fields))
            for term, bar in zip(terms, bars, strict=True)
        ),
        ("", "Term", "Weight", "", "Found in"),
    )
    show("")
    show_facts(("  By field", ", ".join(f"{field} {weight:+.3f}" for field, weight in verdict.fields.items())))
    if verdict.links:
        links = ((found.inbound[part.link], part) for part in verdict.links[:_LINKS_SHOWN])
        show("")
        show_table(
            (
                ("", clipped(link.anchor, 26), part.score, ", ".join(part.words[:_WORDS_SHOWN]), link.source)
                for link, part in links
            ),
            ("", "Inbound link", "Alone", "Terms", "From"),
        )


COMMANDS = [classify, explain]
