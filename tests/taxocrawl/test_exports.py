import csv
import gzip
import json
import tracemalloc
from dataclasses import replace
from pathlib import Path

import jsonschema
import pyarrow.parquet as pq
import pytest

from catalog.catalog import Location
from catalog.page import Page
from catalog.pages.entries import Arrival, Visit
from catalog.records import Records
from crawler.crawl import Crawls, Heartbeat
from taxocrawl.operations import exporting
from taxocrawl.operations.curating import Answer, apply
from taxocrawl.operations.exporting import export
from taxocrawl.workspace import Workspace
from tests.support.feed import NOON, records_of, store_pages
from tests.support.prose import article, prose
from tests.support.shelf import publish_taxonomy
from tests.support.web import Answer as Served
from tests.support.web import WebServer, redirect

DAY = 86400
GOLF, CHESS, HOCKEY, BAKING = "http://a.test/", "http://www.a.test/", "http://b.test/", "http://ba.test/"


@pytest.fixture
def stored(workspace):
    publish_taxonomy(workspace)
    pages = [(GOLF, "golf", "en"), (CHESS, "chess", "de"), (HOCKEY, "hockey", "en"), (BAKING, "baking", "fr")]
    workspace.catalog.settler.admit(
        Arrival.of(Page(url, subject, prose(subject, 1), language=language), Visit(NOON + n * DAY))
        for n, (url, subject, language) in enumerate(pages)
    )
    apply(workspace, Answer(CHESS, ("chess",)))
    apply(workspace, Answer(BAKING, ()))
    return records_of(workspace)


def test_filters(cli, stored):
    def chosen(*options):
        return sorted(record["url"] for record in cli.json("export", *options))

    assert chosen("--category", "Sports") == sorted([GOLF, CHESS, HOCKEY])
    assert chosen("--category", "games", "--category", "sports") == sorted([GOLF, CHESS, HOCKEY])
    assert chosen("--category", "Games > Chess") == [CHESS]
    assert chosen("--min-score", 0) == sorted([GOLF, CHESS, HOCKEY])
    assert CHESS in chosen("--min-score", 1, "--category", "games")
    assert chosen("--min-score", 1) == sorted(
        u for u, r in stored.items() if r["labels"] and r["labels"][0]["score"] == 1
    )
    assert chosen("--site", "A.test") == [GOLF, CHESS]
    assert chosen("--language", "DE", "--language", "fr-CA") == [BAKING, CHESS]
    assert chosen("--fetched-since", "2023-11-15", "--fetched-before", "2023-11-17") == [HOCKEY, CHESS]
    assert chosen("--fetched-since", "2023-11-17T23:13:20+01:00") == [BAKING]
    assert chosen("--site", "a.test", "--language", "fr") == []
    assert {record["text"] for record in cli.json("export", "--no-text")} == {""}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--category", "golfe"], "golfe"),
        (["--min-score", "80"], "from 0 to 1"),
        (["--language", "English"], "language code"),
        (["--fetched-since", "3/4/2026"], "not a date"),
        (["-o", "out.xlsx"], "the formats are"),
        (["-o", "missing/out.csv"], "folder is missing"),
        (["--cursor-file", "missing/cursor"], "folder is missing"),
    ],
)
def test_bad_options_write_nothing(cli, workspace, options, cause):
    publish_taxonomy(workspace)
    assert cause in cli("export", "-o", "out.jsonl", *options, status=1).err
    assert not list(Path().glob("*out.*"))


def test_each_format_holds_the_records(cli, stored):
    for name in ("a.jsonl.gz", "a.parquet", "A.CSV", "a.tsv.gz"):
        cli("export", "-o", name)
    assert {
        r["url"]: r for r in map(json.loads, gzip.decompress(Path("a.jsonl.gz").read_bytes()).splitlines())
    } == stored
    table = pq.read_table("a.parquet").to_pylist()
    assert {r["url"]: {**r, "fetched_at": f"{r['fetched_at']:%FT%TZ}"} for r in table} == stored
    with (
        open("A.CSV", encoding="utf-8-sig", newline="") as commas,
        gzip.open("a.tsv.gz", "rt", encoding="utf-8-sig") as tabs,
    ):
        rows = list(csv.DictReader(commas))
        assert rows == list(csv.DictReader(tabs, delimiter="\t"))
    chess = next(row for row in rows if row["url"] == CHESS)
    assert (chess["paths"], chess["source"]) == ("Games > Chess | Sports > Chess", "curator")
    assert chess["text"] == stored[CHESS]["text"]


def test_an_empty_export_is_still_a_valid_file(cli):
    cli("export", "-o", "none.parquet")
    assert pq.read_table("none.parquet").num_rows == 0
    assert cli("export", "--format", "csv").out.count("\n") == 1


def test_a_spreadsheet_runs_nothing_and_no_cell_overflows(cli, workspace):
    titles = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", 'a","=1']
    pages = [Page(f"http://a.test/{n}", title, "=" + "😀" * 20_000 + str(n)) for n, title in enumerate(titles)]
    pages = [Page(page.url.replace("a.", f"a{n}."), page.title, page.text) for n, page in enumerate(pages)]
    workspace.catalog.settler.admit(Arrival.of(page, Visit(NOON)) for page in pages)
    cli("export", "-o", "out.csv")
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert sorted(row["title"].removeprefix("'") for row in rows) == sorted(titles)
    for cell in (cell for row in rows for cell in row.values()):
        assert not cell.lstrip().startswith(tuple("=+-@"))
        assert len(cell.encode("utf-16-le")) // 2 <= 32_767


def test_an_interrupted_export_leaves_the_old_file(cli, workspace, monkeypatch):
    store_pages(workspace, range(5))
    Path("out.jsonl.gz").write_text("old")
    ids = Records.ids

    def interrupted(*arguments):
        yield from ids(*arguments)
        assert Path("out.jsonl.gz").read_text() == "old"
        raise KeyboardInterrupt

    monkeypatch.setattr(Records, "ids", interrupted)
    cli("export", "-o", "out.jsonl.gz", status=130)
    assert [(path.name, path.read_text()) for path in Path().glob("*out*")] == [("out.jsonl.gz", "old")]


def test_the_feed_goes_on_from_an_exports_cursor(cli, workspace, monkeypatch):
    store_pages(workspace, range(5))
    load = Records.load

    def changing_meanwhile(*arguments):
        monkeypatch.setattr(Records, "load", load)
        loaded = load(*arguments)
        store_pages(workspace, [1], "changed")
        return loaded

    monkeypatch.setattr(Records, "load", changing_meanwhile)
    cli("export", "--cursor-file", "cursor")
    [change] = cli.json("feed", "--since", Path("cursor").read_text())
    assert (change["op"], change["page"]["text"]) == ("upsert", "changed 1")
    assert cli("feed", "--since", cli("export").err.split()[-1]).out == ""


def test_it_settles_first_but_never_waits_for_a_crawl(cli, workspace):
    workspace.catalog.settler.admit([Arrival.of(Page(GOLF, "Golf"), Visit(NOON))], label=False)
    crawls = Crawls(workspace.catalog.store)
    crawls.beat(Heartbeat("a worker"))
    assert cli.records() == {}
    crawls.leave("a worker")
    assert list(cli.records()) == [GOLF]


def test_a_full_redis_can_still_be_read(cli, tmp_path, monkeypatch):
    location = Location(tmp_path / "own")
    for name, value in location.to_environment().items():
        monkeypatch.setenv(name, value)
    try:
        with Workspace(location) as own:
            store_pages(own, range(20))
            own.catalog.settler.admit([Arrival.of(Page(GOLF, "Unsettled"), Visit(NOON))], label=False)
            own.catalog.store.call("CONFIG", "SET", "maxmemory", 1)
            assert export(own, tmp_path / "out.jsonl").records >= 20
            assert len(cli.json("feed", "--name", "reader")) >= 20
            assert "taxocrawl_up 1" in cli("metrics").out
    finally:
        location.server.stop()


def test_the_published_schema_is_the_codes_and_fits_the_records(cli, stored):
    published = (Path(__file__).parents[2] / "docs" / "record.schema.json").read_text()
    assert cli("export", "--schema").out == published, "run: taxocrawl export --schema > docs/record.schema.json"
    validator = jsonschema.Draft202012Validator(json.loads(published))
    validator.check_schema(validator.schema)
    for record in stored.values():
        validator.validate(record)
        assert record.keys() == validator.schema["properties"].keys()
    assert not validator.is_valid({**stored[GOLF], "labels": ["golf"]})


def test_ingesting_a_crawls_archive_gives_the_same_records(cli, workspace, location):
    routes = {
        "/golf": article("golf", 1, [("/chess", "a chess club"), "/copy"]),
        "/chess": Served(gzip.compress(article("chess", 1).encode()), headers={"Content-Encoding": "gzip"}),
        "/copy": article("chess", 1),
        "/moved": redirect("/golf"),
        "/later": redirect("/caf%C3%A9", 302),
        "/caf%C3%A9": Served(
            [f"<title>Café</title>{prose('baking', 1)}".encode("cp1252")],
            headers={"Content-Type": "text/html; charset=windows-1252"},
        ),
        "/hidden": Served(article("golf", 2, ["/golf"]), headers={"X-Robots-Tag": "noindex"}),
        "/notes.txt": Served(prose("hockey", 3), headers={"Content-Type": "text/plain"}),
    }
    routes["/"] = article("hockey", 1, [*routes, "/missing"])
    routes["/robots.txt"] = Served("User-agent: *\nAllow: /", headers={"Content-Type": "text/plain"})
    publish_taxonomy(workspace)
    with WebServer(routes) as web:
        cli("crawl", web.url, "--delay", 0, "--warc", "archive")
    with Workspace(replace(location, prefix=f"{location.prefix}-copy")) as copy:
        publish_taxonomy(copy)
        cli("ingest", "archive", "--redis-prefix", copy.catalog.store.prefix)
        assert records_of(copy) == cli.records()
        assert len(records_of(copy)) == 5


def test_memory_does_not_grow_with_the_pages(workspace, tmp_path):
    peaks = []
    for numbers in (range(1000), range(1000, 4000)):
        store_pages(workspace, numbers, "x" * 2000, sites=200)
        tracemalloc.start()
        assert exporting.export(workspace, tmp_path / "out.csv.gz").records == numbers.stop
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]
