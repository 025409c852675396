import gzip
import time

import pytest

from crawler.traps import repeating_trap, series_trap
from tests.support.prose import article
from tests.support.web import Answer, WebServer, redirect


@pytest.mark.parametrize(("scope", "count"), [("site", 2), ("listed", 4), ("web", 5)])
def test_scopes(cli, web, crawl, fate, scope, count):
    web.routes = {
        "http://example.com/": article("golf", 0, ["http://b.test/", "http://www.example.com/"]),
        "http://www.example.com/": article("golf", 1),
        "http://b.test/": article("golf", 2, ["/inner", "http://c.test/"]),
        "http://b.test/inner": article("golf", 3),
        "http://c.test/": article("golf", 4),
    }
    crawl("example.com", "--scope", scope)
    assert cli.records().keys() == set(list(web.routes)[:count])
    assert fate("c.test") == {"site": "unknown", "listed": "out-of-scope", "web": "stored"}[scope]


def test_a_seeds_redirect_carries_scope_and_depth_and_meets_the_new_sites_robots_txt(cli, web, crawl, fate):
    web.routes |= {
        "http://old.test/": redirect("http://www.old.test/"),
        "http://www.old.test/": redirect("http://new.test/"),
        "http://new.test/robots.txt": "User-agent: *\nDisallow: /private",
        "http://new.test/": article("golf", 0, ["/one", "/private", "/away"]),
        "http://new.test/one": article("golf", 1, ["/two"]),
        "http://new.test/away": redirect("http://other.test/"),
    }
    crawl("old.test", "--scope", "site", "--depth", 1)
    assert cli.records().keys() == {"http://new.test/", "http://new.test/one"}
    assert [fate(url) for url in ("old.test", "new.test/private", "new.test/two")] == ["alias", "robots", "too-deep"]
    assert web.paths("other.test") == []


def test_a_shorter_path_found_late_lowers_the_depth_without_a_second_fetch(cli, web, crawl):
    def late(hit):
        while "/x" not in web.paths():
            time.sleep(0.05)
        return Answer(article("golf", "slow", ["http://a.test/x"]), delay=1.5)

    web.routes |= {
        "http://a.test/": article("golf", 0, ["/1"]),
        "/1": article("golf", 1, ["/x"]),
        "/x": article("golf", 2, ["/y"]),
        "/y": article("golf", 3, ["/z"]),
        "http://slow.test/": late,
    }
    crawl("a.test", "slow.test", "--depth", 2)
    assert web.paths("a.test") == ["/robots.txt", "/", "/1", "/x", "/y"]


def test_each_limit_has_a_counted_reason(cli, web, crawl, fate):
    def endless():
        while not web.stopping.wait(0.05):
            yield b"<p>more"

    paths = ["/bomb", "/endless", "/hop0", "/" + "long" * 50, "/many", "/photo.jpg", "/drafts/1", "http://big.test/"]
    web.routes |= {
        "http://a.test/": article("golf", 0, paths),
        "/bomb": Answer(gzip.compress(bytes(1 << 20)) * 200, headers={"Content-Encoding": "gzip"}),
        "/endless": Answer(endless()),
        "/many": article("golf", 1, [f"/photo{n}.png" for n in range(25)]),
        "http://big.test/": article("golf", 2, [f"/{n}" for n in range(19)]),
    } | {f"/hop{n}": redirect(f"/hop{n + 1}") for n in range(9)}
    limits = ("--timeout", 3, "--max-redirects", 3, "--max-url-length", 100, "--max-links", 20)
    crawl("a.test", *limits, "--max-pages-per-site", 15, "--exclude", "/drafts/")

    crawled = cli.json("status", "--json")[0]["crawl"]
    assert crawled["failures"] == {"too-large": 1, "endless": 1, "http-404": 14}
    assert crawled["refused"] == {
        "too-many-redirects": 1,
        "url-too-long": 1,
        "too-many-links": 5,
        "not-a-page": 21,
        "excluded": 1,
        "site-limit": 5,
    }
    assert web.paths().count("/bomb") == web.paths().count("/endless") == 1
    expected = ["too-large", "endless", "redirect", "url-too-long", "stored", "not-a-page", "excluded"]
    assert [fate(f"a.test{path}") for path in paths[:-1]] == expected
    assert fate("big.test/18") == "site-limit"


def test_workers_together_fetch_exactly_max_pages_and_a_higher_limit_goes_on(cli, web, crawl, fate):
    links = [f"http://h{n % 20}.test/{n}" for n in range(150)] + ["http://h1.test/x"]
    web.routes = lambda hit: 404 if "robots" in hit.path else Answer(article("golf", hit.url, links), delay=0.2)
    options = ("h0.test", "--scope", "web", "--include", r"/\d+$", "--concurrency", 8)
    assert "Stopped at --max-pages" in crawl(*options, "--max-pages", 100, "--workers", 3)
    assert len(cli.records()) == 100
    assert "Finished. Fetched 51 pages" in crawl(*options)
    assert len([path for path in web.paths() if "robots" not in path]) == 151
    assert fate("h1.test/x") == "not-included"


def test_traps_end_by_themselves_and_are_named(cli, web, crawl):
    def answer(hit):
        if hit.host == "maze.test":
            return article("golf", 0, ["more/"])
        year, month = map(int, hit.path.partition("=")[2].split("-")) if "=" in hit.path else (2027, 1)
        return article("chess", hit.path, [f"/events?m={year + month // 12}-{month % 12 + 1:02}"])

    web.routes = lambda hit: 404 if "robots" in hit.path else answer(hit)
    said = crawl("maze.test", "diary.test", "--depth", 5000)
    assert "Trap        http://maze.test/more... (repeats)" in said
    assert "Trap        http://diary.test/events?m=N-N (calendar)" in said
    assert [url for url in cli.records() if "maze" in url] == ["http://maze.test/"]
    assert len(web.log) < 50


def test_ordinary_addresses_are_no_traps():
    assert not repeating_trap("http://a.test/2020/1/1/1/1/docs/en/docs/?a=1&b=1&c=1&d=1")
    assert not series_trap("http://a.test/p/200", "http://a.test/p/201", 201, 999)
    assert not series_trap("http://a.test/2020/05/", "http://a.test/2020/04/", 2, 1)
    assert series_trap("http://a.test/p/10", "http://a.test/p/11", 11, 10) == "http://a.test/p/N (numbered series)"


def test_only_a_seeds_own_host_and_port_may_be_private(cli, web, fate):
    with WebServer({"/": article("chess", 1), "/by-name": article("chess", 2)}) as inner:
        by_name = f"http://localhost:{inner.port}/by-name"
        web.routes |= {
            "/": article("golf", 0, [inner.url, by_name, "/away", "file:///etc/passwd"]),
            "/away": redirect(f"{inner.url}/redirected"),
            "/robots.txt": f"Sitemap: {inner.url}/sitemap.xml",
        }
        cli("crawl", web.url, "--delay", 0, "--sitemaps")
        assert inner.log == []
        assert {fate(url) for url in (inner.url, by_name, f"{inner.url}/redirected")} == {"private-address"}

        cli("crawl", web.url, "--delay", 0, "--allow-network", "127.0.0.0/8")
        assert len(cli.records()) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--exclude", "*.pdf"], "not a regular expression"),
        (["--delay", "-1"], "--delay: Expected `float` >= 0"),
        (["--delay", "nan"], "--delay"),
        (["--depth", "two"], "'two' is not a valid integer"),
        (["--allow-network", "home"], "home"),
        (["--focus", "nothing-like-it"], "nothing-like-it"),
        (["-o", "missing/out.jsonl"], "missing"),
        (["--max-bytes", "lots"], "is not a size"),
    ],
)
def test_a_bad_option_is_one_line_and_fetches_nothing(cli, web, arguments, message):
    result = cli("crawl", web.url, *arguments, status=2 if arguments[1] in ("two", "lots") else 1)
    assert message in result.err.splitlines()[-1]
    assert web.log == []
