"""A power cut at Redis takes the last writes with it, and they may be a crawl's launch."""

import subprocess
import sys
import threading

import pytest

from tests.support.command_line import CHECKOUT
from tests.support.prose import article
from tests.support.servers import Node, eventually


@pytest.mark.parametrize("lost", ["all of it", "its seeds"])
@pytest.mark.parametrize("command", ["crawl", "crawl --restart", "recrawl", "scrapy"])
def test_a_lost_launch_costs_only_time(cli, web, tmp_path, monkeypatch, command, lost):
    asked, opened = threading.Event(), threading.Event()

    def held(hit):
        asked.set()
        opened.wait(120)
        return article("golf", "golf 3", ["/4"])

    def serve(subject):
        web.routes |= {f"/{n}": article(subject, f"{subject} {n}") for n in range(1, 5)}
        web.routes["/"] = article(subject, subject, ["/1", "/2", "/3"])

    arguments = {
        "crawl": ["taxocrawl", "crawl", web.url, "--delay", "0"],
        "crawl --restart": ["taxocrawl", "crawl", web.url, "--delay", "0", "--restart"],
        "recrawl": ["taxocrawl", "recrawl"],
        "scrapy": ["scrapy", "crawl", "taxocrawl", "-a", f"seeds={web.url}", "-a", "delay=0"],
    }[command]
    with Node(tmp_path / "redis") as node:
        monkeypatch.setenv("TAXOCRAWL_REDIS_URL", node.url)
        if command in ("crawl --restart", "recrawl"):
            serve("chess")
            cli("crawl", web.url, "--delay", 0)
            cli("recrawl")
        serve("golf")
        web.routes["/3"], kept = held, node.journal.stat().st_size
        with subprocess.Popen([sys.executable, "-m", *arguments], cwd=CHECKOUT, stderr=subprocess.PIPE) as process:
            try:
                eventually(asked.is_set)
                if lost == "its seeds":
                    written = node.journal.read_bytes()
                    kept = written.index(b"EXEC\r\n", written.index(b"seeding", kept)) + len(b"EXEC\r\n")
                node.__exit__()
                for _ in range(1 if command == "scrapy" else 2):  # the worker, and the command that started it
                    assert any(b"Waiting for Redis" in line for line in process.stderr)
                node.crash(lose_bytes=node.journal.stat().st_size - kept)
                opened.set()
                said = process.communicate(timeout=120)[1]
            finally:
                opened.set()
                process.kill()
        assert process.returncode == 0, said
        assert ["golf" in record["title"].lower() for record in cli.records().values()] == [True] * 5
