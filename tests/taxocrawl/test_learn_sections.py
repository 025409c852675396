from urllib.parse import quote

import pytest

from taxonomy.formats import parse_taxonomy
from tests.support.prose import article
from tests.support.web import Answer, WebServer, redirect

FAST = ("--delay", 0, "--depth", 0)


def section(crumbs, body):
    trail = " &gt; ".join(f'<a href="{url}">{name}</a>' for url, name in [("/", "Top"), *crumbs])
    return f'<title>Directory</title><nav class="breadcrumb">{trail}</nav>{body}'


def entries(subject, numbers, href=lambda url: url):
    rows = (
        f'<li><a href="{href(f"http://{subject}{n}.test/")}">Club {n}</a> - A friendly {subject} place.</li>'
        for n in numbers
    )
    return f"<ul>{''.join(rows)}</ul>"


@pytest.fixture
def web():
    sports, games = ("/Sports/", "Sports"), ("/Games/", "Games")
    hockey = [sports, ("/Sports/Hockey/", "Hockey")]
    routes = {
        "http://dir.test/": section([], '<ul><li><a href="/Sports/">Sports</a><li><a href="/Games/">Games</a></ul>'),
        "http://dir.test/Sports/": section(
            [sports],
            '<ul><li><a href="Hockey/">Hockey</a><li><a href="Golf/">Golf</a>'
            '<li><a href="/Games/Chess/">Chess</a>@</ul>',
        ),
        "http://dir.test/Games/": section([games], '<ul><li><a href="Chess/">Chess</a></ul>'),
        "http://dir.test/Sports/Hockey/": section(
            hockey, entries("hockey", range(4)) + '<a rel="next" href="?page=2">Next</a>'
        ),
        "http://dir.test/Sports/Hockey/?page=2": section(hockey, entries("hockey", range(4, 8))),
        "http://dir.test/Sports/Golf/": section(
            [sports, ("/Sports/Golf/", "Golf")],
            entries("golf", range(8), lambda url: f"/out?url={quote(url, safe='')}"),
        ),
        "http://dir.test/Games/Chess/": section(
            [games, ("/Games/Chess/", "Chess")], entries("chess", range(8), lambda url: f"/go/1{url[12]}")
        ),
    }
    for n in range(9):
        routes[f"http://dir.test/go/1{n}"] = redirect(f"http://chess{n}.test/", 302)
        routes |= {f"http://{subject}{n}.test/": article(subject, n) for subject in ("hockey", "golf", "chess")}
    with WebServer(routes) as server:
        yield server


def test_a_directory_becomes_a_categorizer_in_one_command(cli, web):
    said = cli("crawl", "http://dir.test/", "--learn-sections", "--proxy", web.url, *FAST).err
    assert "Learned 5 categories from 24 listed pages" in said
    taxonomy = parse_taxonomy(cli("taxonomy", "export").out, "yaml", "export")
    assert {c.id: set(c.parents) for c in taxonomy} == {
        "sports": set(),
        "games": set(),
        "sports.hockey": {"sports"},
        "sports.golf": {"sports"},
        "games.chess": {"games", "sports"},
    }

    records = cli.records()
    for url, path in [("http://golf3.test/", ["Sports", "Golf"]), ("http://chess3.test/", ["Games", "Chess"])]:
        assert records[url]["inbound"] == {"count": 1, "anchors": ["Club 3"]}
        assert cli.json("why", url, "--json")[0]["sections"] == [path]
    assert "http://hockey7.test/" in records

    cli("crawl", *(f"http://{subject}8.test/" for subject in ("hockey", "golf", "chess")), "--proxy", web.url, *FAST)
    labels = {url: [label["id"] for label in record["labels"]] for url, record in cli.records().items() if "8." in url}
    assert labels == {
        "http://hockey8.test/": ["sports.hockey"],
        "http://golf8.test/": ["sports.golf"],
        "http://chess8.test/": ["games.chess"],
    }


def test_a_folder_of_seed_files_does_too(cli, web, tmp_path):
    for subject in ("hockey", "golf"):
        (folder := tmp_path / "seeds" / "Sports" / subject.title()).mkdir(parents=True)
        (folder / "list.txt").write_text("\n".join(f"{subject}{n}.test" for n in range(6)))
    (tmp_path / "seeds" / "others.txt").write_text("golf8.test")
    cli("crawl", "seeds", "--learn-sections", "--proxy", web.url, *FAST)
    assert cli.records()["http://golf8.test/"]["paths"] == ["Sports > Golf"]


def test_a_section_that_a_listed_site_links_to_first_is_still_walked(cli, web):
    web.routes["http://start.test/"] = (
        '<ul><li><a href="http://hockey0.test/">Club</a> - Fine.<li><a href="/A/">A</a></ul>'
    )
    web.routes["http://hockey0.test/"] = article("hockey", 0, ["http://start.test/A/B/C/D/"])
    for parent, child in [("/A/", "B/"), ("/A/B/", "C/"), ("/A/B/C/", "D/")]:
        web.routes[f"http://start.test{parent}"] = f'<ul><li><a href="{child}">{child[0]}</a></ul>'
    web.routes["http://start.test/A/B/C/D/"] = entries("golf", [1])
    cli("crawl", "http://start.test/", "--directory", "--proxy", web.url, "--delay", 0, "--depth", 1)
    assert cli.json("why", "http://golf1.test/", "--json")[0]["sections"] == [["A", "B", "C", "D"]]


def test_the_feeds_in_an_outline_stand_for_their_entries(cli, web, tmp_path):
    items = "".join(f"<item><link>http://golf{n}.test/</link></item>" for n in range(3))
    feed = Answer(f'<rss version="2.0"><channel>{items}</channel></rss>', headers={"Content-Type": "text/xml"})
    web.routes |= {"http://feeds.test/old": redirect("/golf"), "http://feeds.test/golf": feed}
    outline = (
        '<opml><body><outline text="Golf"><outline text="News" xmlUrl="http://feeds.test/old"/></outline></body></opml>'
    )
    (tmp_path / "feeds.opml").write_text(outline)
    cli("crawl", "feeds.opml", "--proxy", web.url, *FAST)
    assert cli.records().keys() == {f"http://golf{n}.test/" for n in range(3)}
    assert cli.json("why", "golf1.test", "--json")[0]["sections"] == [["Golf"]]
