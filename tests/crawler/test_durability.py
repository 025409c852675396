import gzip
import os
import signal
import threading
import time
from types import SimpleNamespace

import pytest

from catalog import health
from catalog.catalog import Catalog, Location
from tests.support.prose import article
from tests.support.servers import Node, children_of, eventually, free_port, is_alive
from tests.support.web import Answer


@pytest.fixture
def gate(web):
    """A site of eleven pages, of which /5 answers, with a link to five more, only once the gate is open."""
    opened = threading.Event()

    def held(hit):
        opened.wait(120)
        return article("golf", 5, [f"/{n}" for n in range(6, 11)])

    web.routes |= {f"/{n}": article("golf", n) for n in range(11)}
    web.routes |= {"/": article("golf", 0, [f"/{n}" for n in range(1, 6)]), "/5": held}
    yield opened
    opened.set()


def start(cli, web, *options):
    """A crawl that has stored all that it can before the gate."""
    process = cli.start("crawl", web.url, "--delay", 0, "--timeout", 120, *options, start_new_session=True)
    eventually(lambda: "/5" in web.paths() and cli.json("status", "--json")[0]["pages"] == 5)
    return process


def test_ctrl_c_stops_cleanly_and_the_same_command_resumes(cli, web, gate):
    process = start(cli, web)
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate(timeout=30)[1].endswith("Stopped, with nothing lost. The same command resumes.\n")
    crawled = cli.json("status", "--json")[0]["crawl"]
    assert (process.returncode, crawled["state"], crawled["queued"], crawled["in_flight"]) == (130, "interrupted", 1, 0)

    gate.set()
    cli("crawl", web.url, "--delay", 0, "-o", "pages.jsonl")
    with open("pages.jsonl") as file:
        assert len(file.readlines()) == 11
    assert len(web.log) == 13  # robots.txt, and /5 twice
    assert "had already finished" in cli("crawl", web.url, "--delay", 0).err
    assert len(web.log) == 13


def test_workers_do_not_outlive_a_killed_command_and_open_no_port(cli, web, gate):
    process = start(cli, web)
    [worker] = children_of(process.pid)
    if os.path.exists("/proc/net/tcp"):
        sockets = {os.readlink(entry) for entry in os.scandir(f"/proc/{worker}/fd")}
        with open("/proc/net/tcp") as table:
            listening = {f"socket:[{row[9]}]" for row in map(str.split, table) if row[3] == "0A"}
        assert listening
        assert not sockets & listening
    process.kill()
    eventually(lambda: not is_alive(worker))


def test_the_claims_of_a_machine_that_vanishes_return(cli, web, gate):
    process = start(cli, web)
    os.killpg(process.pid, signal.SIGKILL)
    gate.set()
    cli("crawl", web.url, "--delay", 0)
    assert len(cli.records()) == 11


def test_joined_workers_wait_for_a_slow_page_and_for_redis_and_all_exit_0(cli, web, gate, tmp_path, monkeypatch):
    with Node(tmp_path / "redis", password="s3cret") as node:
        monkeypatch.setenv("TAXOCRAWL_REDIS_URL", node.url)
        first = start(cli, web)
        (elsewhere := tmp_path / "elsewhere").mkdir()
        second = cli.start("worker", "--redis-url", node.url, "--workspace", "w", cwd=elsewhere)
        eventually(lambda: len(cli.json("status", "--json")[0]["crawl"]["workers"]) == 2)
        assert "another crawl is running" in cli("crawl", f"{web.url}/1", status=1).err
        assert "a crawl is running" in cli("backup", "now.backup", status=1).err

        node.process.send_signal(signal.SIGSTOP)
        gate.set()
        time.sleep(20)
        node.process.send_signal(signal.SIGCONT)
        for process in (first, second):
            said = process.communicate(timeout=90)[1]
            assert (process.returncode, "Waiting for Redis" in said, "s3cret" in said) == (0, True, False), said
        assert len(cli.records()) == 11
        assert list(elsewhere.iterdir()) == []


def test_pause_stops_every_worker(cli, web, gate):
    process = start(cli, web)
    assert cli("pause").err == "Paused.\n"
    assert "Paused; the same command resumes" in process.communicate(timeout=30)[1]
    assert process.returncode == 0


def test_a_page_that_keeps_killing_its_worker_is_set_aside(cli, web, crawl, fate, tmp_path, monkeypatch):
    # No known page does, so this makes one: the worker kills itself when it reads the page.
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        "if 'crawler.worker' in sys.orig_argv:\n"
        "    import crawler.extraction as e\n"
        "    e.extract = lambda u, *a, real=e.extract: os.kill(os.getpid(), 9) if 'poison' in u else real(u, *a)\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    web.routes |= {"/": article("golf", 0, ["/poison", "/a", "/b"])}
    web.routes |= {path: article("golf", path) for path in ("/poison", "/a", "/b")}
    assert "kills-workers 1" in crawl("a.test")
    assert (len(cli.records()), fate("a.test/poison")) == (3, "kills-workers")


def test_failures_are_retried_with_back_off_and_then_kept(cli, web, crawl, fate):
    web.routes |= {"/": [503, Answer(raw=True, close=True), Answer(raw=True, close=True), 502, article("golf", 0)]}
    said = crawl("a.test", "--retries", 2)
    assert ("http-502 1; `taxocrawl retry` tries 1 again" in said, fate("a.test")) == (True, "http-502")
    assert web.log[-1].time - web.log[1].time >= 6
    assert "0 URLs" in cli("retry", "--reason", "timeout").err
    cli("retry")
    assert fate("a.test") == "stored"


def test_a_dead_proxy_fails_no_url_and_its_password_goes_nowhere(cli, web, workspace):
    web.routes["/"] = article("golf", 0)
    said = cli("crawl", "a.test", "--proxy", f"http://me:s3cret@127.0.0.1:{free_port()}", status=1).err
    assert "the proxy cannot be used" in said
    said += cli("crawl", "a.test", "--delay", 0, "--proxy", web.url.replace("//", "//me:s3cret@")).err
    assert len(cli.records()) == 1
    assert web.log[0].headers["Proxy-Authorization"]
    assert "needs credentials" in cli("recrawl", status=1).err

    cli("backup", "all.backup")
    with gzip.open("all.backup") as everything:
        assert b"s3cret" not in everything.read() + said.encode()


def test_a_full_redis_stops_admission_and_loses_nothing(cli, web, tmp_path, monkeypatch):
    def page(hit):
        return article("golf", hit.path, [f"{hit.path[:-1]}{n}-{'x' * 60}." for n in range(100)], words=200)

    web.routes = lambda hit: (
        404 if "robots" in hit.path else page(hit) if hit.path != "/" else article("golf", 0, ["/a."])
    )
    with Node(tmp_path / "redis", "--maxmemory", "50mb") as node:
        monkeypatch.setenv("TAXOCRAWL_REDIS_URL", node.url)
        options = ("crawl", web.url, "--delay", 0, "--max-pages-per-site", 10**7)
        said = cli(*options, status=1).err
        assert "No new URLs are being admitted: Redis is nearly out of memory" in said
        assert "raise its limit" in said.splitlines()[-1]
        crawled, stored = cli.json("status", "--json")[0]["crawl"], cli.records()
        assert (crawled["state"], crawled["fetched"]) == ("full", len(stored))
        assert crawled["refused"]["no-room"] > 0
        assert "errorstat_OOM" not in node.call("INFO", "errorstats")

        node.call("CONFIG", "SET", "maxmemory", "500mb")
        cli(*options, "--max-pages", len(stored) + 10)
        assert stored.keys() < cli.records().keys()
        assert cli.json("status", "--json")[0]["crawl"]["queued"] > crawled["queued"] + crawled["refused"]["no-room"]


def test_a_full_disk_stops_admission(cli, web, tmp_path, monkeypatch):
    monkeypatch.setenv("TAXOCRAWL_REDIS_URL", "")
    monkeypatch.setattr(health.shutil, "disk_usage", lambda folder: SimpleNamespace(free=10 << 20))
    try:
        assert "the disk is nearly full" in cli("crawl", web.url, status=1).err
        assert Catalog(Location(tmp_path / "workspace")).health().pressure == health.Pressure.FULL
    finally:
        cli("stop")
    assert web.log == []
