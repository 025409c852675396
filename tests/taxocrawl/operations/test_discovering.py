"""Discovery as a curator meets it: through the command line, on pages that the product has labelled itself."""

import json
import os
import time
from pathlib import Path

import pytest

from taxocrawl.operations import crawling
from taxonomy.formats import parse_taxonomy
from tests.support.subject_pages import subjects_in, text_on
from tests.support.web import WebServer

TAXONOMY = """
categories:
- {id: sports, name: Sports, keywords: [curling, stone, broom, skip, sheet, hammer, pebble, bonspiel]}
- {id: golf, name: Golf, parents: [sports], keywords: [fairway, putter]}
- {id: tennis, name: Tennis, parents: [sports], keywords: [racket, volley]}
- {id: hobbies, name: Hobbies}
- {id: bread, name: Bread, parents: [hobbies], keywords: [dough, yeast]}
"""


def url_of(subject, number):
    return f"http://{subject}{number}.test/{subject}/{number}"


def ingest(cli, start=0, **counts):
    pages = ((subject, number) for subject, count in counts.items() for number in range(start, start + count))
    Path("pages.jsonl").write_text("".join(json.dumps({"url": url_of(*p), "text": text_on(*p)}) + "\n" for p in pages))
    cli("ingest", "pages.jsonl")


def teach(cli, **categories):
    """Makes the first 30 pages of each subject examples of a category."""
    rows = (f"{url_of(subject, number)},{id_}\n" for subject, id_ in categories.items() for number in range(30))
    Path("examples.csv").write_text("url,category\n" + "".join(rows))
    cli("examples", "add", "examples.csv")
    cli("train")


def discovered(cli, *options):
    cli("discover", *options)
    return {proposal["name"]: proposal for proposal in cli.json("proposals", "list", "--json")}


def parents_by_name(cli):
    return {c.name: c.parents for c in parse_taxonomy(cli("taxonomy", "export").out, "yaml", "export")}


@pytest.fixture
def sports(cli):
    Path("taxonomy.yaml").write_text(TAXONOMY)
    cli("taxonomy", "import", "taxonomy.yaml")
    ingest(cli, golf=30, tennis=30, bread=30)


def test_with_no_taxonomy_three_subjects_become_a_first_one_and_the_rest_stay_negative_examples(cli):
    ingest(cli, bees=40, orchids=40, rowing=40, odd=60)
    proposals = discovered(cli)
    assert {name: (p["parents"], *subjects_in(p["pages"])) for name, p in proposals.items()} == {
        "Bees": ([], "bees"),
        "Orchid": ([], "orchids"),
        "Rowing": ([], "rowing"),
    }
    for proposal in proposals.values():
        cli("proposals", "approve", proposal["id"])
    assert parents_by_name(cli) == {"Bees": (), "Orchid": (), "Rowing": ()}
    left = [url for url, record in cli.records().items() if record["negative_of"]]
    assert (subjects_in(left), len(left)) == ({"odd"}, 60)
    assert "No open proposals" in cli("discover").err


def test_ids_last_and_a_rejection_is_remembered_as_pages_arrive(cli, sports):
    ingest(cli, bees=40, orchids=40)
    first = discovered(cli)
    assert first.keys() == {"Bees", "Orchid"}
    assert discovered(cli) == first
    cli("proposals", "reject", first["Bees"]["id"])
    ingest(cli, start=40, bees=3, orchids=6)
    [again] = discovered(cli).values()
    assert again["id"] == first["Orchid"]["id"]
    assert again["page_count"] > first["Orchid"]["page_count"]
    cli("proposals", "reopen", first["Bees"]["id"])
    assert discovered(cli)["Bees"]["id"] == first["Bees"]["id"]


def test_a_group_goes_under_the_category_where_its_match_stopped(cli, sports):
    ingest(cli, curling=25)
    [proposal] = discovered(cli).values()
    assert (proposal["name"], proposal["kind"], proposal["parents"]) == ("Curling", "new", ["sports"])
    shown = cli("proposals", "show", proposal["id"]).out
    assert all(part in shown for part in ("new under Sports", "25 on 25 sites", "Typical pages", "Borderline pages"))


def test_pages_on_one_golfer_are_proposed_under_golf(cli, sports):
    ingest(cli, woods=25)
    teach(cli, golf="golf", tennis="tennis", bread="bread")
    assert {name: p["parents"] for name, p in discovered(cli).items()} == {"Tiger Woods": ["golf"]}


def test_a_large_leaf_with_two_subjects_is_split(cli, sports):
    ingest(cli, orchids=30)
    teach(cli, golf="golf", tennis="tennis", bread="bread", orchids="bread")
    proposals = discovered(cli).values()
    assert sorted((p["kind"], p["parents"], *subjects_in(p["pages"])) for p in proposals) == [
        ("split", ["bread"], "bread"),
        ("split", ["bread"], "orchids"),
    ]
    assert "Bread" not in [p["name"] for p in proposals]


def test_too_few_pages_give_a_reason(cli):
    assert "too few pages: a proposal needs 11, and there are 0" in cli("discover").err
    ingest(cli, bees=10)
    assert "too few pages: a proposal needs 11, and there are 10" in cli("discover").err


def test_the_papers_method_clusters_the_negative_examples(cli, sports):
    ingest(cli, curling=15, bees=15)
    proposals = discovered(cli, "--method", "lee-shin").values()
    assert sorted((p["parents"], *subjects_in(p["pages"])) for p in proposals) == [
        ([], "bees"),
        (["sports"], "curling"),
    ]


def test_auto_approve_goes_on_until_nothing_new_appears(cli, sports):
    ingest(cli, curling=25, bees=25, odd=20)
    said = cli("discover", "--auto-approve").err
    assert "Approved 2 proposals" in said
    assert "No open proposals" in said
    assert parents_by_name(cli).items() >= {("Curling", ("sports",)), ("Bees", ())}
    assert "Approved 0 proposals" in cli("discover", "--auto-approve").err


def test_auto_approve_stops_at_its_limit(cli):
    ingest(cli, curling=25, bees=25, orchids=25)
    assert "Approved 1 proposal." in cli("discover", "--auto-approve", "--max-approvals", 1).err
    assert len(cli.json("proposals", "list", "--json")) == 2


def test_discovery_starts_in_its_own_process_once_a_group_has_gained_enough_pages(cli, workspace):
    beside = crawling.BackgroundDiscovery(workspace, seconds=0)
    ingest(cli, bees=40)
    assert beside.start_if_due() is None
    ingest(cli, odd=170)
    process = beside.start_if_due()
    assert process.pid != os.getpid()
    assert process.wait(timeout=300) == 0
    assert [proposal.name for proposal in workspace.catalog.proposals.open()] == ["Bees"]
    assert beside.start_if_due() is None


def test_a_crawl_gets_proposals_while_it_runs(cli, sports, workspace, monkeypatch):
    def last_page(_):
        deadline = time.monotonic() + 100
        while not workspace.catalog.proposals.open() and time.monotonic() < deadline:
            time.sleep(0.2)
        return "<title>The end</title>"

    monkeypatch.setattr(crawling, "DISCOVERY_SECONDS", 0.5)
    pages = [*(("bees", number) for number in range(110)), *(("orchids", number) for number in range(110))]
    routes = {url_of(*page): f"<p>{text_on(*page)}</p>" for page in pages} | {"http://last.test/": last_page}
    Path("seeds.txt").write_text("\n".join(routes))
    with WebServer(routes) as web:
        cli("crawl", "seeds.txt", "--depth", 0, "--delay", 0, "--timeout", 120, "--proxy", web.url)
    assert {proposal.name for proposal in workspace.catalog.proposals.open()} == {"Bees", "Orchid"}
