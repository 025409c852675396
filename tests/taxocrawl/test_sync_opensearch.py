"""`sync` against a real OpenSearch."""

import time
from secrets import token_hex

import pytest

from catalog.feed import Feed
from catalog.keys import Key
from taxocrawl.operations.curating import ImportTaxonomy, apply
from taxocrawl.sync.bulk import send_changes
from taxocrawl.sync.server import Server, SyncError
from taxonomy.edits import Move
from taxonomy.formats import parse_taxonomy
from taxonomy.graph import ROOT
from tests.support.feed import records_of, remove_pages, store_pages, url_of
from tests.support.opensearch import ask, running_opensearch
from tests.support.prose import prose, taxonomy_yaml

pytestmark = pytest.mark.integration
ADDED = ("site", "categories", "facets", "snapshot")


@pytest.fixture(scope="module")
def opensearch():
    with running_opensearch() as url:
        yield url


@pytest.fixture
def index(opensearch):
    return f"{opensearch}/pages-{token_hex(4)}"


def documents(index):
    ask("POST", f"{index}/_refresh")
    found = [hit["_source"] for hit in ask("POST", f"{index}/_search", {"size": 10_000})["hits"]["hits"]]
    return {source["url"]: {k: v for k, v in source.items() if k not in ADDED} for source in found}


def facet(index, field):
    query = {"size": 0, "aggs": {"facet": {"terms": {"field": field, "size": 10_000}}}}
    buckets = ask("POST", f"{index}/_search", query)["aggregations"]["facet"]["buckets"]
    return {bucket["key"]: bucket["doc_count"] for bucket in buckets}


def test_facets_follow_a_category_that_moves(cli, workspace, index):
    apply(workspace, ImportTaxonomy.of(parse_taxonomy(taxonomy_yaml(), "yaml", "test"), "test"))
    for n in range(12):
        store_pages(workspace, [n], prose(("golf", "chess")[n % 2], n))
    cli("sync", index)
    assert facet(index, "facets") == {
        "Sports": 12, "Sports > Golf": 6, "Sports > Chess": 6, "Games": 6, "Games > Chess": 6,
    }  # fmt: skip
    apply(workspace, Move("golf", ("games",)))
    remove_pages(workspace, [1])
    cli("sync", index)
    assert facet(index, "categories") == {"sports": 5, "games": 11, "golf": 6, "chess": 5}
    assert documents(index) == records_of(workspace)
    assert "0 upserts and 0 deletes" in cli("sync", index).err


def test_an_index_that_fell_off_the_feed_loses_what_was_deleted(cli, workspace, index):
    store_pages(workspace, range(30))
    cli("sync", index)
    remove_pages(workspace, range(5))
    store_pages(workspace, range(30, 50))
    store = workspace.catalog.store
    store.send([("XTRIM", key, "MAXLEN", 1) for key in store.scan(f"*:{Key.FEED}")])
    assert "45 upserts and 5 deletes" in cli("sync", index).err
    assert documents(index) == records_of(workspace)


def test_it_resumes_after_being_killed(cli, workspace, index):
    store_pages(workspace, range(3000))
    ask("PUT", index, {"settings": {"refresh_interval": "50ms"}})
    with cli.start("sync", index, "--follow") as process:
        while not ask("GET", f"{index}/_count")["count"]:
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.02)
        process.kill()
    remove_pages(workspace, range(0, 3000, 3))
    cli("sync", index)
    assert documents(index) == records_of(workspace)


def test_a_blocked_or_closed_index_stops_it_with_nothing_lost(cli, workspace, index):
    cli("sync", index)
    store_pages(workspace, range(5))
    ask("PUT", f"{index}/_settings", {"index.blocks.write": True})
    assert "cluster_block_exception" in cli("sync", index, status=1).err
    ask("PUT", f"{index}/_settings", {"index.blocks.write": False})
    ask("POST", f"{index}/_close")
    assert "closed" in cli("sync", index, status=1).err
    ask("POST", f"{index}/_open")
    cli("sync", index)
    assert documents(index) == records_of(workspace)


def test_a_deleted_index_is_filled_again_and_a_strangers_is_left_alone(cli, workspace, index):
    store_pages(workspace, range(5), "a" * 40_000)
    cli("sync", index)
    ask("DELETE", index)
    cli("sync", index)
    assert documents(index)[url_of(1)] == records_of(workspace)[url_of(1)]
    ask("PUT", f"{index}-theirs/_doc/1", {"url": "theirs"})
    assert "did not put there" in cli("sync", f"{index}-theirs", "--rebuild", status=1).err
    assert list(documents(f"{index}-theirs")) == ["theirs"]


def test_a_request_that_arrives_late_undoes_nothing(cli, workspace, index):
    store_pages(workspace, range(2))
    stale = list(Feed(workspace.catalog.store).changes())
    cli("sync", index)
    first_version = ask("GET", f"{index}/_doc/{stale[0].id}")["_version"]
    store_pages(workspace, [0], "newer")
    remove_pages(workspace, [1])
    cli("sync", index)
    with pytest.raises(SyncError, match="version_conflict"):
        send_changes(Server(index), stale, "", first_version)
    assert documents(index) == records_of(workspace)


def test_schools_has_the_counts_of_the_taxonomy_before_and_after_a_move(shared_data, cli, workspace, index):
    def check():
        cli("sync", index)
        shown = {row["id"]: row["pages"] for row in cli.json("taxonomy", "show", "--json") if row["pages"]}
        assert facet(index, "categories") == shown
        return shown

    schools = shared_data / "schools"
    cli("taxonomy", "import", schools / "taxonomy.yaml")
    cli("ingest", schools / "pages.warc.gz")
    before, taxonomy = check(), workspace.catalog.versions.taxonomy()
    assert len(before) > 100
    moved = max((id_ for id_ in before if taxonomy.ancestors(id_)), key=before.get)
    target = next(id_ for id_ in taxonomy.children(ROOT) if id_ not in taxonomy.ancestors(moved))
    apply(workspace, Move(moved, (target,)))
    after = check()
    assert after[target] > before.get(target, 0)
    assert facet(index, "facets")[f"{taxonomy[target].name} > {taxonomy[moved].name}"] == after[moved]
