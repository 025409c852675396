"""What a crawl makes of pages as they really come. Single pages are tested in tests/crawler/extraction."""

import gzip

import pytest

from tests.support.pages import pdf
from tests.support.prose import article, taxonomy_yaml
from tests.support.web import Answer, WebServer, redirect

SITE = "http://site.test"
WALL = (
    "<title>Just a moment...</title><h1>Checking your browser before accessing the site.</h1>"
    "<p>Enable JavaScript and cookies to continue.</p><a href='/challenge'>Continue</a>"
)
FOR_SALE = "<title>{0} is for sale</title><h1>This domain is for sale!</h1><p>Buy this domain today.</p>"


@pytest.fixture
def web(cli, tmp_path):
    (tmp_path / "taxonomy.yaml").write_text(taxonomy_yaml())
    cli("taxonomy", "import", "taxonomy.yaml")
    with WebServer() as server:
        yield server


def crawl(cli, web, *arguments):
    cli("crawl", *arguments, "--proxy", web.url, "--delay", 0)
    return cli.records()


def fate(cli, url):
    return cli.json("why", url, "--json")[0]["fate"]


def test_one_record_for_each_page_and_a_reason_for_all_else(cli, web):
    bad = ["http://[oops", "http://a.test:port/", "javascript:go()", "mailto:a@b.test"]
    good = ["/golf", "/golf?session=1", "/refresh", "/frames", "/based", "/fake.html", "/notes.txt", "/print"]
    web.routes |= {
        "/": article("hockey", 0, [bad[0], *good, *bad[1:]]),
        "/golf": article("golf", 1),
        "/golf?session=1": article("golf", 1),
        "/print": article("golf", 1, head='<link rel="canonical" href="/golf">'),
        "/refresh": '<meta http-equiv="refresh" content="0; url=/golf">',
        "/frames": '<title>Frames</title><frameset><frame src="/inner"></frameset>',
        "/inner": article("chess", 2),
        "/based": article("chess", 3, ["leaf"], head='<base href="/deep/">'),
        "/deep/leaf": article("chess", 4),
        "/fake.html": b"PK\x03\x04" + bytes(range(256)),
        "/notes.txt": Answer("Putter and fairway notes.", headers={"Content-Type": "text/plain"}),
    }
    records = crawl(cli, web, SITE)
    paths = ["/", "/golf", "/frames", "/inner", "/based", "/deep/leaf", "/notes.txt"]
    assert records.keys() == {SITE + path for path in paths}
    assert records[f"{SITE}/golf"]["aliases"] == [f"{SITE}/golf?session=1", f"{SITE}/print", f"{SITE}/refresh"]
    assert records[f"{SITE}/golf"]["inbound"]["count"] == 1
    assert [fate(cli, SITE + path) for path in ("/fake.html", "/print")] == ["unsupported", "alias"]


def test_a_page_that_redirects_to_a_pdf_is_read_as_one(cli, web):
    report = Answer(pdf("Golf report: the putter, the fairway and a birdie."), headers={"Content-Type": "text/html"})
    web.routes |= {"/report.html": redirect("/files/17"), "/files/17": report}
    [record] = crawl(cli, web, f"{SITE}/report.html").values()
    assert "the fairway" in record["text"]
    assert (record["aliases"], record["labels"][0]["id"]) == ([f"{SITE}/report.html"], "golf")


def test_walls_and_parked_domains_get_no_label_and_are_not_pushed_at(cli, web):
    walls, parked = [f"http://wall{n}.test/" for n in range(30)], [f"http://sale{n}.test/" for n in range(10)]
    story = article("chess", 1, words=300).replace("<p>", "<p>Chess sites keep checking your browser for bots. ")
    web.routes |= dict.fromkeys(walls, WALL) | {url: FOR_SALE.format(url[7:-1]) for url in parked} | {f"{SITE}/": story}
    records = crawl(cli, web, *walls, *parked, SITE)
    assert [(url, record["labels"][0]["id"]) for url, record in records.items()] == [(f"{SITE}/", "chess")]
    assert (fate(cli, walls[7]), fate(cli, parked[7])) == ("bot-wall", "parked")
    assert web.paths("wall7.test") == ["/robots.txt", "/"]


def test_sitemaps_in_robots_txt_are_read_only_on_request(cli, web):
    urls = "".join(f"<url><loc>{url}</loc></url>" for url in (f"{SITE}/unlinked", "http://elsewhere.test/"))
    web.routes |= {
        "/": article("hockey", 0),
        "/unlinked": article("golf", 1),
        f"{SITE}/robots.txt": f"Sitemap: {SITE}/index.xml",
        "/index.xml": f"<sitemapindex><sitemap><loc>{SITE}/part.xml.gz</loc></sitemap></sitemapindex>",
        "/part.xml.gz": gzip.compress(f"<urlset>{urls}</urlset>".encode()),
    }
    assert crawl(cli, web, SITE).keys() == {f"{SITE}/"}
    assert crawl(cli, web, SITE, "--sitemaps").keys() == {f"{SITE}/", f"{SITE}/unlinked"}
    assert web.paths("elsewhere.test") == []


def test_seeds_are_checked_by_file_and_line(cli, tmp_path):
    (tmp_path / "seeds.txt").write_text("http://a.test/\na.test/x\na.test:8080\nSee these as well.\n\n# a comment\n")
    result = cli("seeds", "check", "seeds.txt")
    assert len(result.out.splitlines()) == 3
    assert "seeds.txt:4" in result.err
    assert cli.json("seeds", "check", "seeds.txt", "--json")[0] == {
        "url": "http://a.test/",
        "section": [],
        "sections": [],
    }
    (tmp_path / "seeds.txt").write_text("See these as well.\n")
    assert len(cli("crawl", "seeds.txt", status=1).err.splitlines()) == 1
