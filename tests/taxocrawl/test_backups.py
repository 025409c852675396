import shutil
from pathlib import Path

import pytest

from catalog import backup
from taxocrawl.demo.site import TAXONOMY, serve_directory
from tests.support.servers import Cluster, Node
from tests.support.shelf import page, publish_taxonomy, shelve


def test_a_workspace_moves_to_a_cluster_where_the_whole_loop_goes_on_and_back(cli, tmp_path, monkeypatch):
    def move(url):
        before, history = cli.records(), cli("history").out
        cli("backup", "all.backup")
        monkeypatch.setenv("TAXOCRAWL_REDIS_URL", url)
        monkeypatch.setenv("TAXOCRAWL_REDIS_PREFIX", f"moved{len(before)}")
        cli("restore", "all.backup")
        assert (cli.records(), cli("history").out) == (before, history)

    valkey = shutil.which("valkey-server")  # else the last leg is on Redis again
    with serve_directory() as site, Cluster(tmp_path) as cluster, Node(tmp_path / "last", program=valkey) as last:
        cli("taxonomy", "import", TAXONOMY)
        cli("crawl", site, "--delay", 0, "--max-pages", 30)
        cli("pin", site, "golf")
        cursor = cli.json("feed")[-1]["cursor"]
        move(cluster.url)
        assert cli.json("feed", "--since", cursor) == []

        assert "Fetched 92 pages" in cli("crawl", site, "--delay", 0, "--workers", 2).err
        cli("discover")
        proposal = cli.json("proposals", "list", "--json")[0]
        cli("proposals", "approve", proposal["id"], "--name", "Approved")
        cli("train", "--force")
        cli("recrawl")
        records = cli.records()
        assert records[proposal["pages"][0]]["labels"][0]["name"] == "Approved"
        assert {change["url"] for change in cli.json("feed", "--since", cursor)} >= set(proposal["pages"])
        assert "Approved" in cli("taxonomy", "show").out
        assert cli.json("search", "curling", "--json")
        assert "stored" in cli("why", site).out
        assert "finished" in cli("status").out

        move(last.url)
        assert cli.records()[site]["labels"][0]["source"] == "curator"
        assert "deleted 122 pages" in cli("forget", "127.0.0.1").err


@pytest.fixture
def saved(cli, workspace):
    publish_taxonomy(workspace)
    shelve(workspace, page("http://a.test/"))
    cli("backup", "one.backup")
    shelve(workspace, page("http://b.test/"))
    return Path("one.backup")


def test_restore_replaces_only_when_told_to(cli, saved):
    assert "not empty" in cli("restore", saved, status=1).err
    assert len(cli.records()) == 2
    cli("restore", saved, "--replace")
    assert list(cli.records()) == ["http://a.test/"]


@pytest.mark.parametrize("damage", [lambda b: b[:-9], lambda b: b[:-8] + b"x" * 8, lambda b: b"a,b", lambda b: b""])
def test_a_damaged_backup_changes_nothing(cli, saved, damage):
    saved.write_bytes(damage(saved.read_bytes()))
    assert "is damaged" in cli("restore", saved, "--replace", status=1).err
    assert len(cli.records()) == 2


def test_a_restore_that_is_cut_short_is_not_taken_for_a_whole_one(cli, saved, workspace):
    def interrupt(count):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        backup.restore_backup(workspace.catalog.store, saved, True, interrupt)
    assert "has not finished" in cli("export", status=1).err
    cli("restore", saved)
    assert list(cli.records()) == ["http://a.test/"]


def test_a_backup_of_a_changing_workspace_is_refused_and_the_old_file_stays(cli, saved, workspace, monkeypatch):
    old, contents = saved.read_bytes(), backup._contents

    def meanwhile(store, keys):
        shelve(workspace, page("http://c.test/"))
        return contents(store, keys)

    monkeypatch.setattr(backup, "_contents", meanwhile)
    assert "changed while" in cli("backup", saved, status=1).err
    assert saved.read_bytes() == old
