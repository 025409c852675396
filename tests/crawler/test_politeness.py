import time
from email.utils import formatdate

from tests.support.prose import article
from tests.support.storm import shortest_gap
from tests.support.web import Answer, redirect


def times(web, host):
    return [hit.time for hit in web.log if hit.host == host and hit.path != "/robots.txt"]


def test_four_workers_keep_one_delay_through_retries_and_redirects(cli, web):
    links = ["/moved", "/flaky", "/a", "/b"]
    web.routes |= {"/": article("golf", 0, links), "/moved": redirect("/c"), "/flaky": [503, article("golf", 1)]}
    web.routes |= {f"/{name}": article("golf", name) for name in "abc"}
    cli("crawl", web.url, "--workers", 4, "--contact", "ops@example.org")
    assert len(cli.records()) == 5
    assert len(web.log) == 8
    assert shortest_gap((hit.host, hit.time) for hit in web.log) >= 1
    assert {hit.headers["User-Agent"] for hit in web.log} == {"taxocrawl/0.1.0 (+ops@example.org)"}


def test_retry_after_in_every_form(cli, web, crawl, fate):
    asked = {
        "seconds": lambda: "4",
        "date": lambda: formatdate(time.time() + 5, usegmt=True),
        "nonsense": lambda: "soon",
        "absent": lambda: None,
        "year": lambda: str(365 * 86400),
    }
    for name, header in asked.items():

        def refuse(hit, header=header):
            return Answer(status=429, headers={"Retry-After": value} if (value := header()) else {})

        web.routes[f"http://{name}.test/"] = [refuse, article("golf", name)]
    said = crawl(*(f"{name}.test" for name in asked), "--workers", 2)

    assert len(cli.records()) == 4
    for name, least in [("seconds", 4), ("date", 4), ("nonsense", 2), ("absent", 2)]:
        first, second = times(web, f"{name}.test")
        assert second - first >= least
    assert len(times(web, "year.test")) == 1
    assert "Parked      http://year.test until" in said
    crawled = cli.json("status", "--json")[0]["crawl"]
    assert (crawled["state"], crawled["parked_hosts"][0]["why"], fate("year.test")) == (
        "parked",
        "retry-after",
        "queued",
    )

    cli("retry", "--parked")
    assert fate("year.test") == "stored"


def test_robots_txt_and_crawl_delay(cli, web, crawl, fate):
    rules = "User-agent: *\nDisallow: /private\n"
    web.routes |= {
        "/": lambda hit: article("golf", hit.host, ["/private", "/open"]),
        "/private": lambda hit: article("chess", hit.host),
        "/open": lambda hit: article("hockey", hit.host),
        "http://late.test/robots.txt": [503, 503, rules],
        "http://moved.test/robots.txt": redirect("http://late.test/rules"),
        "http://late.test/rules": rules,
        "http://paced.test/robots.txt": rules + "Crawl-delay: 2.5",
        "http://parked.test/robots.txt": "User-agent: taxocrawl\nCrawl-delay: 600",
        "http://vague.test/robots.txt": rules + "Crawl-delay: soon",
    }
    said = crawl(*(f"{name}.test" for name in ("late", "none", "moved", "paced", "parked", "vague")), "--per-host", 4)

    assert [path for path in web.paths("late.test") if path != "/rules"] == ["/robots.txt"] * 3 + ["/", "/open"]
    assert [hit.host for hit in web.log if hit.path == "/private"] == ["none.test"]
    assert (fate("late.test/private"), fate("vague.test/open")) == ("robots", "stored")
    assert shortest_gap((hit.host, hit.time) for hit in web.log if hit.host == "paced.test") >= 2.5
    assert web.paths("parked.test") == ["/robots.txt"]
    assert "(crawl-delay), 1 queued" in said


def test_a_host_whose_robots_txt_never_answers_is_left_alone_and_kept_for_retry(cli, web, crawl, fate):
    web.routes |= {"/robots.txt": [500, 500, 404], "/": article("golf", 0)}
    assert "robots-unreachable 1" in crawl("down.test", "--retries", 0)
    assert web.paths() == ["/robots.txt"] * 2
    cli("retry")
    assert fate("down.test") == "stored"
    assert cli.json("status", "--json")[0]["crawl"]["failures"] == {}


def test_robots_tags_and_nofollow(cli, web, crawl, fate):
    meta = '<meta name="robots" content="{}">'.format
    web.routes |= {
        "/": article("golf", 0, ["/noindex", "/nofollow", "/header"]) + '<a rel="nofollow" href="/paid">x</a>',
        "/noindex": article("golf", 1, ["/behind"], head=meta("noindex")),
        "/behind": article("golf", 2),
        "/nofollow": article("golf", 3, ["/hidden"], head=meta("nofollow")),
        "/header": Answer(article("golf", 4, ["/hidden"]), headers={"X-Robots-Tag": "none"}),
    }
    crawl("a.test")
    assert cli.records().keys() == {f"http://a.test/{path}" for path in ("", "behind", "nofollow")}
    assert not {"/paid", "/hidden"} & set(web.paths())
    assert fate("a.test/header") == "noindex"


def test_a_slow_or_struggling_host_holds_up_only_itself(web, crawl):
    def answer(hit):
        if hit.path == "/robots.txt":
            return 404
        if hit.path == "/":
            return article("golf", hit.host, [f"/{n}" for n in range(20 if hit.host == "quick.test" else 4)])
        return {"slow.test": Answer("<p>Late.", delay=2.5), "ill.test": 500}.get(hit.host, article("golf", hit.path))

    web.routes = answer
    crawl("slow.test", "ill.test", "quick.test", "--per-host", 1, "--retries", 0)
    assert times(web, "quick.test")[-1] < times(web, "slow.test")[-1]
    _, first, second, third, fourth = times(web, "ill.test")
    assert (second - first >= 0.5, third - second >= 1, fourth - third >= 2) == (True, True, True)
