import math
import time

import urllib3
from prometheus_client.parser import text_string_to_metric_families

from catalog.catalog import Location
from catalog.keys import Key
from catalog.server.managed import ManagedServer
from crawler.crawl import CrawlSettings
from crawler.frontier.claims import Ending, Task
from crawler.frontier.frontier import Frontier
from crawler.launch import launch
from crawler.seeds import read_seeds
from taxocrawl.metrics import serve_metrics
from taxocrawl.operations.curating import Answer, apply
from taxocrawl.workspace import Workspace
from tests.support.feed import store_pages, url_of
from tests.support.shelf import publish_taxonomy


def parse(text):
    samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    return {" ".join((s.name.removeprefix("taxocrawl_"), *s.labels.values())): s.value for s in samples}


def test_pages_labels_queue_and_failures(cli, workspace):
    publish_taxonomy(workspace)
    store_pages(workspace, range(3))
    for n, categories in enumerate([("chess",), ("golf",), ()]):
        apply(workspace, Answer(url_of(n), categories))
    crawl = launch(workspace.catalog, read_seeds([f"http://a.test/{n}" for n in range(4)]), CrawlSettings(delay=0))
    frontier = Frontier(workspace.catalog.store, crawl, "a worker")
    frontier.survey()
    [robots] = frontier.claim(1)
    assert robots.task == Task.ROBOTS
    frontier.keep_robots(robots, b"", 0, 60)
    frontier.survey()
    frontier.finish((claim, Ending.FAILED, "timeout", 0) for claim in frontier.claim(1))

    expected = {"pages": 3, "pages_labelled": 2, "queue_urls": 3, "failed_urls timeout": 1, "negative_examples root": 1}
    expected |= {"category_pages sports": 2, "category_pages games": 1, "category_pages hockey": 0}
    assert expected.items() <= parse(cli("metrics").out).items()


def test_a_named_readers_lag(cli, workspace):
    def lag():
        return parse(cli("metrics").out)['feed_lag_seconds my "index"']

    store_pages(workspace, range(3))
    cli("feed", "--name", 'my "index"')
    assert lag() == 0
    started = time.time()
    store_pages(workspace, range(3), "changed")
    assert 0 < lag() <= time.time() - started + 0.001
    store = workspace.catalog.store
    store.send([("XTRIM", key, "MAXLEN", 1) for key in store.scan(f"*:{Key.FEED}")])
    assert lag() == math.inf


def test_it_is_served_on_loopback_and_tells_of_an_outage(cli, tmp_path):
    redis = ManagedServer(tmp_path / "redis")
    with Workspace(Location(tmp_path, redis.url())) as own, serve_metrics(own, 0) as server:
        host, port = server.server_address
        try:
            assert host == "127.0.0.1"
            assert parse(urllib3.request("GET", f"http://{host}:{port}/metrics").data.decode())["up"] == 1
            assert "cannot listen" in cli("metrics", "--port", port, status=1).err
        finally:
            redis.stop()
        own.catalog.store.patience = 0
        assert parse(urllib3.request("GET", f"http://{host}:{port}/metrics", timeout=30).data.decode()) == {"up": 0}
        server.shutdown()
