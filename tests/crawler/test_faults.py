import threading

import pytest

from catalog.catalog import Location
from tests.support.prose import SUBJECTS, article
from tests.support.servers import Cluster, kill, pid_of
from tests.support.storm import crawl_in_a_storm, outcome, shortest_gap, taxocrawl
from tests.support.web import WebServer, redirect

HOSTS, PAGES, DELAY = 6, 40, 0.05


class Sites:
    """Sites that link to each other, with redirects and copies. While stormy they give out their pages slowly."""

    def __init__(self, stormy):
        self.calm = threading.Event()
        if not stormy:
            self.calm.set()

    def __call__(self, hit):
        host, name = int(hit.host[1]), hit.path.strip("/")
        if name == "robots.txt":
            return 404
        if name.startswith("old"):
            return redirect(f"/{name[3:]}")
        number = int(name.removeprefix("copy") or 0)
        self.calm.wait(20 if number == PAGES - 1 else 0.6)
        links = [f"/{n}" for n in (number + 1, number + 7) if n < PAGES]
        links += [f"http://s{(host + 1) % HOSTS}.test/{'old' if number % 5 else 'copy'}{max(1, number // 2)}"]
        subject = list(SUBJECTS)[number % 4]
        return article(subject, f"{host} {number}", [(link, f"{subject} from {number}") for link in links])


def arguments(web):
    return ["http://s0.test/", "--scope", "web", "--depth", 999, "--delay", DELAY, "--proxy", web.url]


@pytest.fixture(params=["managed", "cluster"])
def servers(request, tmp_path):
    """A location, and a way to crash one of its servers."""
    if request.param == "managed":
        location = Location(tmp_path / "stormy")
        yield location, lambda chance: kill(pid_of(location.server.url()))
        location.server.stop()
    else:
        with Cluster(tmp_path) as cluster:
            yield Location(tmp_path, cluster.url), lambda chance: chance.choice(cluster.nodes).crash(lose_bytes=4000)


def test_kills_of_workers_and_servers_change_nothing_in_the_result(servers, location):
    with WebServer(Sites(stormy=False)) as web:
        assert taxocrawl(location, "crawl", *arguments(web)).wait(120) == 0
    expected = outcome(location)
    assert len(expected) == HOSTS * PAGES + 1 - HOSTS
    assert sum(len(record["aliases"]) for record in expected.values()) > 50

    stormy, crash = servers
    with WebServer(sites := Sites(stormy=True)) as web:
        assert crawl_in_a_storm(stormy, arguments(web), crash, calm=sites.calm.set) == (20, 2)
    assert outcome(stormy) == expected
    assert shortest_gap((hit.host, hit.time) for hit in web.log) >= DELAY
