import json
import os
import subprocess
import sys

from catalog.keys import Key, page_id, partition_of
from tests.support.command_line import CHECKOUT
from tests.support.prose import article, taxonomy_yaml
from tests.support.servers import eventually
from tests.support.web import Answer, redirect


def test_block_and_forget_reach_running_workers(cli, web, fate):
    def chain(hit):
        number = int(hit.path[1:] or 0)
        return article("golf", hit.url, [f"/{number + 1}", "http://kept.test/"] * (hit.host != "kept.test"))

    web.routes = lambda hit: 404 if "robots" in hit.path else chain(hit)
    process = cli.start("crawl", "a.test", "www.b.test", "--delay", 0.2, "--depth", 999, "--proxy", web.url)
    eventually(lambda: len(web.paths("a.test")) > 4 and len(web.paths("www.b.test")) > 4)
    assert "Busiest" in cli("status").out or "1, at" in cli("status").out
    cli("block", "a.test")
    assert "deleted" in cli("forget", "B.test").err
    assert process.wait(60) == 0

    records = cli.records()
    assert {url.split("/")[2] for url in records} == {"a.test", "kept.test"}
    assert records["http://kept.test/"]["inbound"]["count"] == len(records) - 1
    assert (fate("www.b.test"), fate("a.test/900")) == ("forgotten", "blocked")
    assert cli.json("status", "--json")[0]["crawl"]["blocked_hosts"] == ["a.test", "b.test"]
    assert "more than a host" in cli("block", "a.test/private", status=1).err


def test_a_recrawl_moves_deletes_and_keeps(cli, web, crawl, fate, workspace, tmp_path):
    def unless_same(hit):
        if (
            hit.headers["If-None-Match"] == '"1"'
            and hit.headers["If-Modified-Since"] == "Fri, 01 Jan 2027 00:00:00 GMT"
        ):
            return 304
        return Answer(
            article("golf", "same"), headers={"ETag": '"1"', "Last-Modified": "Fri, 01 Jan 2027 00:00:00 GMT"}
        )

    names = ["moved", "gone", "ill", "slow", "same", "changing"]
    web.routes |= {f"/{name}": article("golf", name) for name in names}
    web.routes |= {"/": article("golf", 0, [(f"/{name}", name) for name in names]), "/same": unless_same}
    (tmp_path / "taxonomy.yaml").write_text(taxonomy_yaml())
    (tmp_path / "archive.jsonl").write_text('{"url": "http://archived.test/", "text": "Never fetched."}')
    cli("taxonomy", "import", "taxonomy.yaml")
    cli("ingest", "archive.jsonl")
    crawl("a.test")
    before = cli.records()

    web.routes |= {
        "/moved": redirect("/new"),
        "/new": article("golf", "moved"),
        "/gone": 410,
        "/ill": 503,
        "/slow": Answer("late", delay=30),
        "/changing": article("chess", "changed", ["/added"]),
        "/added": article("chess", "added"),
    }
    assert "not-modified" not in cli("recrawl", "--retries", 0, "--timeout", 3).err
    after = cli.records()
    site = "http://a.test/"
    assert after.keys() == before.keys() - {site + "moved", site + "gone"} | {site + "new", site + "added"}
    assert (after[site + "new"]["aliases"], after[site + "new"]["inbound"]["anchors"]) == ([site + "moved"], ["moved"])
    assert all(after[site + name] == before[site + name] for name in ("", "ill", "slow", "same"))
    assert after[site + "changing"]["labels"][0]["id"] == "chess"
    assert cli.json("why", site + "ill", "--json")[0]["last_visit"] == "the server answered 503"
    assert web.log[-1].host == "a.test" and web.paths("archived.test") == []

    store = workspace.catalog.store
    ids = [page_id(site + name) for name in ("changing", "added", "same")]
    due = [store.call("ZSCORE", store.key(partition_of(id_), Key.ENTRIES), id_) for id_ in ids]
    assert due == sorted(due)
    store.call("ZADD", store.key(partition_of(ids[0]), Key.ENTRIES), 0, ids[0])
    web.log.clear()
    cli("recrawl", "--due")
    assert web.paths() == ["/changing"]


def test_settings_come_from_a_file_unless_the_command_line_gives_them(cli, web, tmp_path):
    web.routes |= {"/": article("golf", 0, ["/a", "/b"]), "/a": article("golf", 1), "/b": article("golf", 2)}
    settings = tmp_path / "taxocrawl.toml"
    settings.write_text('[crawl]\ndelay = 0\nexclude = "/b"\nmax-pages = 1\nContact = "ops@example.org"\n')
    cli("crawl", web.url, "--max-pages", 5)
    assert web.paths() == ["/robots.txt", "/", "/a"]
    assert "ops@example.org" in web.log[0].headers["User-Agent"]

    settings.write_text("[crawl]\ndelya = 0\n")
    assert "[crawl] there is no setting 'delya' here; did you mean" in cli("status", status=1).err
    settings.write_text("delay: 0\n")
    assert "taxocrawl.toml" in cli("status", status=1).err


def scrapy(*arguments):
    command = [sys.executable, "-m", "scrapy", "crawl", "taxocrawl", *map(str, arguments)]
    return subprocess.run(command, cwd=CHECKOUT, env=os.environ, capture_output=True, text=True, timeout=120)


def test_scrapy_crawl_writes_the_settled_records(cli, web, tmp_path):
    web.routes |= {"/": article("golf", 0, ["/a"]), "/a": article("golf", 1, ["/"])}
    done = scrapy("-a", f"seeds={web.url}", "-a", "delay=0", "-O", tmp_path / "items.jsonl")
    assert (done.returncode, done.stderr) == (0, "")
    items = [json.loads(line) for line in (tmp_path / "items.jsonl").read_text().splitlines()]
    assert {item["url"]: item for item in items} == cli.records()
    assert [item["inbound"]["count"] for item in items] == [1, 1]

    failed = scrapy("-a", f"seeds={web.url}", "-a", "dept=2")
    assert failed.returncode != 0
    assert failed.stderr.endswith("there is no crawl setting 'dept'\n")
