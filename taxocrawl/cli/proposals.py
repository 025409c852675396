"""Commands that find new categories, and decide on them."""

from typing import TYPE_CHECKING, Any

import click

from taxocrawl.cli.changing import changes, clipped, show_facts, show_pages
from taxocrawl.cli.shell import open_workspace
from taxocrawl.cli.terminal import counted, say, show, show_json, show_table

if TYPE_CHECKING:
    from categorizer.discovery import Proposal
    from taxocrawl.operations.curating import Change
    from taxocrawl.workspace import Workspace
    from taxonomy.graph import Taxonomy

_LISTED = 20  # by `discover`
_id = click.argument("id_", metavar="ID")
_leave_out = click.option("--leave-out", "left_out", multiple=True, metavar="URL", help="A page that does not belong.")


@click.command()
@click.option(
    "--method",
    type=click.Choice(["default", "lee-shin"], case_sensitive=False),
    default="default",
    help="lee-shin is the paper's clustering.",
)
@click.option("--auto-approve", is_flag=True, help="Approve all and look again, until nothing new appears.")
@click.option("--max-approvals", type=click.IntRange(min=1), metavar="N", help="With --auto-approve.  [default: 50]")
def discover(method: str, auto_approve: bool, max_approvals: int | None) -> None:
    """Propose categories for the pages that fit none, and splits of large ones."""
    from taxocrawl.operations.discovering import MOST_APPROVALS, grow_unattended, run_discovery

    if max_approvals and not auto_approve:
        raise click.UsageError("--max-approvals goes with --auto-approve")
    workspace = open_workspace()
    if auto_approve:
        most = max_approvals or MOST_APPROVALS
        approved, found = grow_unattended(workspace, method, most, lambda e: say(f"Change {e.number}: {e.summary}."))
        say(f"Approved {counted(len(approved), 'proposal')}.")
    else:
        found = run_discovery(workspace, method)
    if not found.proposals:
        say(f"No open proposals: {found.reason}.")
        return
    show_proposals(workspace.catalog.versions.taxonomy(), found.proposals[:_LISTED])
    rest = "; `taxocrawl proposals list` has them all" * (len(found.proposals) > _LISTED)
    say(f"{counted(len(found.proposals), 'open proposal')}{rest}. Look at one with `taxocrawl proposals show ID`.")


@click.group()
def proposals() -> None:
    """List what discovery has proposed, and approve or reject it."""


@proposals.command("list")
@click.option(
    "--state",
    type=click.Choice(["open", "rejected", "approved", "all"], case_sensitive=False),
    default="open",
    show_default=True,
)
@click.option("--json", "as_json", is_flag=True, help="A line for each, with all of its pages.")
def list_proposals(state: str, as_json: bool) -> None:
    """Best first."""
    catalog = open_workspace().catalog
    listed = [proposal for proposal in catalog.proposals.all() if state in ("all", proposal.state)]
    if as_json:
        show_json(*map(_without_map, listed))
    elif listed:
        show_proposals(catalog.versions.taxonomy(), listed, with_state=state == "all")
    else:
        say(f"No {f'{state} ' * (state != 'all')}proposals; `taxocrawl discover` looks for some.")


@proposals.command("show")
@_id
@click.option("--pages", "all_pages", is_flag=True, help="List all of its pages, most typical first.")
@click.option("--json", "as_json", is_flag=True)
def show_one(id_: str, all_pages: bool, as_json: bool) -> None:
    """Its names, place, terms and pages."""
    workspace = open_workspace()
    proposal = workspace.catalog.proposals.get(id_)
    if as_json:
        show_json(proposal)
    else:
        show_proposal(workspace, proposal, all_pages)


@proposals.command()
@_id
@click.option("--name", help="Another name for the category.")
@click.option("--parent", "parents", multiple=True, metavar="CATEGORY", help='Other parents; "root" is the top.')
@_leave_out
@changes
def approve(_: "Taxonomy", id_: str, name: str | None, parents: tuple[str, ...], left_out: tuple[str, ...]) -> "Change":
    """Add the category, with the pages as its first examples, and relabel."""
    from taxocrawl.operations.curating import Approve

    return Approve(id_, name, parents or None, left_out)


@proposals.command()
@_id
@click.argument("category")
@_leave_out
@changes
def fold(_: "Taxonomy", id_: str, category: str, left_out: tuple[str, ...]) -> "Change":
    """Make its pages examples of a CATEGORY that exists, and relabel."""
    from taxocrawl.operations.curating import Fold

    return Fold(id_, category, left_out)


@proposals.command()
@_id
@changes
def reject(_: "Taxonomy", id_: str) -> "Change":
    """Turn it down. The same group is not proposed again."""
    from taxocrawl.operations.curating import Reject

    return Reject(id_)


@proposals.command()
@_id
@changes
def reopen(_: "Taxonomy", id_: str) -> "Change":
    """Take back a rejection."""
    from taxocrawl.operations.curating import Reopen

    return Reopen(id_)


def show_proposals(taxonomy: "Taxonomy", listed: "list[Proposal]", with_state: bool = False) -> None:
    header = ["Id", "Score", "Pages", "Name", "Place", "State" if with_state else "Terms"]
    show_table(
        (
            (
                p.id,
                float(p.score),
                len(p.pages),
                clipped(p.name, 30),
                clipped(_place(taxonomy, p), 36),
                p.state if with_state else clipped(", ".join(p.terms), 36),
            )
            for p in listed
        ),
        header,
    )


def show_proposal(workspace: "Workspace", proposal: "Proposal", all_pages: bool = False) -> None:
    taxonomy, records = workspace.catalog.versions.taxonomy(), workspace.catalog.records

    def titled(urls: tuple[str, ...]) -> list[tuple[str, str]]:
        stored = records.load([id_ for id_ in records.resolve(urls) if id_], with_text=False)
        return [(record.title, record.url) for record in stored if record]

    show(f"{proposal.name} (proposal {proposal.id}, {proposal.state})", "")
    show_facts(
        ("Place", _place(taxonomy, proposal)),
        ("Other names", ", ".join(proposal.alternatives)),
        ("Terms", ", ".join(proposal.terms)),
        ("Pages", f"{len(proposal.pages):,} on {counted(proposal.site_count, 'site')}"),
        ("Nearest", ", ".join(f"{taxonomy.names([n.id])} {n.similarity:.2f}" for n in proposal.nearest)),
        ("Score", f"{proposal.score:.3f}"),
    )
    if all_pages:
        show_pages("Its pages, most typical first", titled(proposal.pages))
    else:
        show_pages("Typical pages", titled(proposal.typical))
        show_pages("Borderline pages", titled(proposal.borderline))


def _place(taxonomy: "Taxonomy", proposal: "Proposal") -> str:
    parents = taxonomy.names(taxonomy.current(id_) or id_ for id_ in proposal.parents)
    if proposal.extends:
        extended = taxonomy.names([taxonomy.current(proposal.extends) or proposal.extends])
        return f"extends {extended}" + f", also under {parents}" * bool(proposal.parents)
    if proposal.kind == "split":
        return f"splits {parents}"
    return f"new under {parents}" if proposal.parents else "new at the top"


def _without_map(proposal: "Proposal") -> dict[str, Any]:
    from msgspec.structs import asdict

    return {field: value for field, value in asdict(proposal).items() if field != "map"}


COMMANDS = [discover, proposals]
