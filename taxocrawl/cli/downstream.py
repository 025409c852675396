"""Commands that hand records on."""

import math
import os
import sys
import threading
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from taxocrawl.cli.shell import open_workspace
from taxocrawl.cli.terminal import counted, say, show_json


@click.command()
@click.option("-o", "--output", type=Path, metavar="FILE", help="Its name gives the format; .gz compresses")
@click.option("--format", type=click.Choice(["jsonl", "csv", "tsv", "parquet"], case_sensitive=False))
@click.option("--category", "categories", multiple=True, metavar="CATEGORY", help="Only it and its descendants")
@click.option("--min-score", type=float, metavar="SCORE", help="Only pages with a label that sure")
@click.option("--site", "sites", multiple=True, metavar="HOST", help="Only it and its subdomains")
@click.option("--language", "languages", multiple=True, metavar="CODE")
@click.option("--fetched-since", metavar="DATE", help="Such as 2026-03-31 or 2026-03-31T12:00Z")
@click.option("--fetched-before", metavar="DATE")
@click.option("--no-text", is_flag=True, help="Leave the texts empty")
@click.option("--cursor-file", type=Path, metavar="FILE", help="Save there the cursor from which `feed` goes on")
@click.option("--schema", is_flag=True, help="Print the record's JSON Schema instead")
def export(
    output: Path | None, format: str | None, no_text: bool, cursor_file: Path | None, schema: bool, **filters: Any
) -> None:
    """Write the stored pages as JSON Lines, CSV or Parquet.

    --category, --site and --language can be repeated.
    """
    import msgspec

    from catalog.schema import record_schema
    from taxocrawl.exports.selection import Selection
    from taxocrawl.files import check_writable, replacing
    from taxocrawl.operations.exporting import export as write

    if schema:
        return click.echo(msgspec.json.format(msgspec.json.encode(record_schema())))
    if cursor_file:
        check_writable(cursor_file)
    exported = write(open_workspace(), output, format, Selection(**filters), with_text=not no_text)
    say(f"Exported {counted(exported.records, 'record')}.")
    if not cursor_file:
        return say(f"To go on from here: taxocrawl feed --since {exported.cursor}")
    with replacing(cursor_file) as file:
        file.write(f"{exported.cursor}\n".encode())
    return None


@click.command()
@click.option("--since", metavar="CURSOR", help="The last one that you applied, or the one from `export`")
@click.option("--follow", is_flag=True, help="Wait for more changes")
@click.option("--name", default="", metavar="NAME", help="Show this reader's lag in `metrics`")
def feed(since: str | None, follow: bool, name: str) -> None:
    """Print the changes to the records, a JSON line each.

    Without --since they lead from nothing to the present records.
    """
    from taxocrawl.operations.feeding import read_feed

    for batch in read_feed(open_workspace(), since, follow, name):
        if batch:
            if batch[0].op == "reset":
                say("The feed does not reach back that far: drop what you hold. Every record follows.")
            show_json(*batch)
            sys.stdout.buffer.flush()


@click.command()
@click.argument("url", envvar="TAXOCRAWL_SYNC_URL")
@click.option("--follow", is_flag=True, help="Keep it in step until interrupted")
@click.option("--rebuild", is_flag=True, help="Send every record again, and drop all other documents")
@click.option(
    "--ca-file", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Trust this certificate authority"
)
def sync(url: str, follow: bool, rebuild: bool, ca_file: Path | None) -> int:
    """Bring an OpenSearch or Elasticsearch index into step.

    URL is like http://localhost:9200/INDEX. One with user:password@ is safer in TAXOCRAWL_SYNC_URL. An API key goes in
    TAXOCRAWL_SYNC_API_KEY.
    """
    from taxocrawl.operations.syncing import sync as run
    from taxocrawl.sync.server import Server

    with closing(Server(url, os.environ.get("TAXOCRAWL_SYNC_API_KEY", ""), ca_file)) as server:
        workspace = open_workspace()
        if follow:
            server.patience = workspace.catalog.store.patience = math.inf
        synced = run(workspace, server, follow, rebuild)
    say(f"Sent {counted(synced.upserts, 'upsert')} and {counted(synced.deletes, 'delete')} to {server.address}.")
    if synced.rejected:
        say(f"It rejected {counted(synced.rejected, 'page')}; once the cause is mended, --rebuild sends them again.")
    return int(bool(synced.rejected))


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), metavar="PORT", help="Serve them there until interrupted")
@click.option("--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="Listen on this address")
def metrics(port: int | None, host: str) -> None:
    """Print figures for Prometheus, or serve them."""
    from taxocrawl.metrics import metrics_text, serve_metrics

    if port is None:
        return click.echo(metrics_text(open_workspace()), nl=False)
    with serve_metrics(open_workspace(), port, host) as server:
        say(f"Serving metrics at http://{f'[{host}]' if ':' in host else host}:{server.server_port}/metrics")
        try:
            threading.Event().wait()
        finally:
            server.shutdown()
    return None


COMMANDS = [export, feed, sync, metrics]
