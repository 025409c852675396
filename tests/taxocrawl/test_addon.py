"""The add-on in a project that `scrapy startproject` made, with its settings but for the delay."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections import Counter
from itertools import pairwise

import pytest

from taxocrawl.operations.curating import Pin, apply
from taxocrawl.operations.models import export_model
from taxocrawl.operations.status import status
from tests.support.prose import article, prose
from tests.support.servers import eventually
from tests.support.shelf import page, publish_taxonomy, shelve
from tests.support.web import Answer, WebServer, _Handler, redirect

SPIDERS = """
import dataclasses
import scrapy
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

class Club(scrapy.Item):
    url = scrapy.Field()
    anchor = scrapy.Field()

@dataclasses.dataclass
class Closed:
    url: str

class Clubs(scrapy.Spider):
    name = "clubs"

    async def start(self):
        yield scrapy.Request(self.site + "/", dont_filter=True)

    def parse(self, response):
        for link in response.css("a"):
            about = {"anchor": link.css("::text").get()}
            yield response.follow(link, self.club, errback=self.failed, cb_kwargs=about)
        if response.css("form"):
            yield scrapy.Request(self.site + "/join", self.parse, method="POST")

    def club(self, response, anchor):
        yield Club(url=response.url, anchor=anchor)

    def failed(self, failure):
        yield Closed(failure.request.url)

class Ruled(CrawlSpider):
    name = "ruled"
    rules = [Rule(LinkExtractor(), "club")]
    start = Clubs.start

    def club(self, response):
        yield Club(url=response.url, anchor=response.meta["link_text"])

class Posts(Clubs):
    name = "posts"

    def parse(self, response):
        for text in response.css("p::text").getall():
            yield {"text": text}
        raise ValueError("the last post is malformed")
"""
SUBJECTS = ("hockey", "golf", "chess")
FRONTIER = "TAXOCRAWL_FRONTIER=1"


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    subprocess.run([sys.executable, "-m", "scrapy", "startproject", "shop", folder], check=True, cwd=folder)
    with open(folder / "shop" / "settings.py", "a") as settings:
        settings.write('\nADDONS = {"taxocrawl.addon.Addon": 100}\n')
    (folder / "shop" / "spiders" / "clubs.py").write_text(SPIDERS)
    return folder


class Project:
    def __init__(self, folder, environment, web):
        self.folder, self.environment, self.web, self.runs = folder, environment, web, 0

    def start(self, *settings, spider="clubs"):
        self.runs += 1
        quiet = ("DOWNLOAD_DELAY=0", "LOG_LEVEL=INFO", "TELNETCONSOLE_ENABLED=0", "REMOTE_CONTROL_ENABLED=0")
        options = [f"--set={setting}" for setting in (*quiet, f"LOG_FILE=log{self.runs}", *settings)]
        command = [sys.executable, "-m", "scrapy", "crawl", spider, "-a", f"site={self.web.url}", *options]
        return subprocess.Popen([*command, "-O", f"items{self.runs}.jsonl"], cwd=self.folder, env=self.environment)

    def run(self, *settings, spider="clubs"):
        assert self.start(*settings, spider=spider).wait(120) == 0, self.log()
        return self.items(self.runs)

    def items(self, run):
        return [json.loads(line) for line in (self.folder / f"items{run}.jsonl").read_text().splitlines()]

    def log(self):
        return (self.folder / f"log{self.runs}").read_text()


@pytest.fixture
def web():
    routes = {f"/{s}{n}": article(s, n) for s in SUBJECTS for n in range(3)}
    routes["/"] = article("baking", 0, [(path, f"club {path[1:]}") for path in (*routes, "/old", "/gone", "/private")])
    routes |= {"/old": redirect("/golf9"), "/golf9": article("golf", 9), "/private": article("golf", 8)}
    routes["/robots.txt"] = "User-agent: *\nDisallow: /private"
    with WebServer(routes) as server:
        yield server


@pytest.fixture
def project(template, tmp_path, workspace, location, web):
    publish_taxonomy(workspace)
    return Project(shutil.copytree(template, tmp_path / "shop"), {**os.environ, **location.to_environment()}, web)


def best_labels(items):
    return {item["url"].rpartition("/")[2]: item["labels"][0]["id"] for item in items if "labels" in item}


EXPECTED = {f"{s}{n}": s for s in SUBJECTS for n in range(3)} | {"golf9": "golf"}


@pytest.mark.parametrize("settings", [(), (FRONTIER,)], ids=["alone", "with the frontier"])
def test_items_are_labelled_and_links_recorded(project, workspace, web, settings):
    shelve(workspace, page(f"{web.url}/chess0", "chess"))
    apply(workspace, Pin(f"{web.url}/chess0", "golf"))
    web.routes["/golf1"] = [503, web.routes["/golf1"]]
    items = project.run(*settings)

    assert best_labels(items) == EXPECTED | {"chess0": "golf"}
    assert {item["anchor"] for item in items if item["url"].endswith("/golf9")} == {"club old"}
    assert sorted(item["url"] for item in items if "labels" not in item) == [f"{web.url}/gone", f"{web.url}/private"]
    assert "/private" not in web.paths()
    assert "Cannot put labels in the field 'labels' of a Closed" in project.log()
    assert "ERROR" not in project.log()
    assert "stay out of the frontier" not in project.log()
    assert ("taxocrawl/requests/shared" in project.log()) == bool(settings)
    records = {record.url: record for record in workspace.catalog.records}
    assert len(records) == len(EXPECTED) + 1
    moved = records[f"{web.url}/golf9"]
    assert (moved.aliases, moved.inbound.anchors) == ([f"{web.url}/old"], ["club old"])


def test_an_exported_model_labels_each_items_own_text_without_redis(project, workspace, web, tmp_path):
    export_model(workspace, tmp_path / "model.zip")
    project.environment = {k: v for k, v in os.environ.items() if not k.startswith("TAXOCRAWL")}
    web.routes["/"] = "".join(f"<p>{prose(SUBJECTS[n % 3], n)}</p>" for n in range(150))
    settings = (f"TAXOCRAWL_MODEL={tmp_path / 'model.zip'}", "TAXOCRAWL_TEXT_FIELDS=text", "TAXOCRAWL_FIELD=topics")
    items = project.run(*settings, "TWISTED_REACTOR=twisted.internet.selectreactor.SelectReactor", spider="posts")
    expected = {prose(SUBJECTS[n % 3], n): SUBJECTS[n % 3] for n in range(150)}
    assert {item["text"]: item["topics"][0]["id"] for item in items} == expected
    assert re.search(r"'taxocrawl/batches': [345],", project.log())
    assert "the last post is malformed" in project.log()
    assert not (project.folder / "taxocrawl-data").exists()


def test_two_processes_share_the_frontier_and_keep_the_delay(project, workspace, web):
    home = web.routes["/"]
    web.routes["/"] = lambda _: eventually(lambda: len(status(workspace).crawl.workers) == 2) and home
    workers = [project.start(FRONTIER, "DOWNLOAD_DELAY=0.3", spider="ruled") for _ in range(2)]
    assert [worker.wait(120) for worker in workers] == [0, 0]
    pages = [hit for hit in web.log if hit.path != "/robots.txt"]
    assert set(Counter(hit.path for hit in pages).values()) == {1}
    assert min(later.time - earlier.time for earlier, later in pairwise(pages)) >= 0.29
    assert best_labels(project.items(1) + project.items(2)) == EXPECTED


def test_a_killed_crawl_resumes_with_its_callbacks(project, workspace, web):
    web.routes["/golf1"] = [Answer(delay=60), web.routes["/golf1"]]
    worker = project.start(FRONTIER, "DOWNLOAD_DELAY=0.1")
    while "/golf1" not in web.paths() or status(workspace).crawl.fetched < 2:
        assert worker.poll() is None, project.log()
        time.sleep(0.02)
    worker.kill()
    worker.wait()
    items = project.run(FRONTIER)
    assert [item["anchor"] for item in items if item["url"].endswith("/golf1")] == ["club golf1"]
    assert web.paths().count("/") == 1
    assert workspace.catalog.records.count() == len(EXPECTED) + 1


def test_a_crawl_that_is_closed_early_goes_on_with_no_item_lost_or_repeated(project, web):
    first = project.run(FRONTIER, "CLOSESPIDER_PAGECOUNT=2")
    assert "ERROR" not in project.log()
    items = [item for item in first + project.run(FRONTIER) if "labels" in item]
    assert (len(items), best_labels(items)) == (len(EXPECTED), EXPECTED)
    assert len(first) < len(EXPECTED)


def test_a_form_is_posted_outside_the_frontier_and_a_finished_crawl_starts_afresh(project, web, monkeypatch):
    monkeypatch.setattr(_Handler, "do_POST", _Handler.do_GET, raising=False)
    web.routes["/"] = "<form></form>"
    web.routes["/join"] = Answer('<a href="/golf1">members</a>', delay=0.5)
    for _ in range(2):
        assert best_labels(project.run(FRONTIER)) == {"golf1": "golf"}
    assert "as it is not a plain GET" in project.log()


def test_a_package_that_hides_one_of_ours_is_named(project):
    (project.folder / "catalog.py").touch()
    command = [sys.executable, "-m", "scrapy", "crawl", "clubs"]
    done = subprocess.run(command, cwd=project.folder, env=project.environment, capture_output=True, text=True)
    assert done.returncode
    assert "catalog.py hides taxocrawl's own package 'catalog'" in done.stderr
