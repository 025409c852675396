from itertools import combinations

from catalog.fingerprint import same_page
from crawler.download.rules import FetchRules
from crawler.download.single import fetch_page
from crawler.extraction import page_from_html
from taxocrawl.demo.site import TAXONOMY, compose_pages, serve_directory
from taxonomy.formats import read_taxonomy

BASE = "http://demo.test"


def test_every_page_is_linked_finished_and_unlike_the_others():
    pages = [page_from_html(BASE + path, html) for path, html in compose_pages().items()]
    assert len(pages) == 122
    assert {link.url for page in pages for link in page.links} == {page.url for page in pages}
    assert not [page.url for page in pages if page.unfit or set(page.text) & set("{}[]|")]
    assert not any(same_page(a, b) for a, b in combinations(pages, 2))


def test_curling_has_pages_but_no_category():
    assert sum("curling" in html.lower() for path, html in compose_pages().items() if "/clubs/" in path) == 20
    assert "curl" not in TAXONOMY.read_text().lower()
    assert set(read_taxonomy(TAXONOMY)["ice-hockey"].parents) == {"hockey", "winter-sports"}


def test_the_same_site_is_served_on_loopback():
    with serve_directory() as url:
        assert url.startswith("http://127.0.0.1:")
        assert fetch_page(url, FetchRules(), trusted=True).body.decode() == compose_pages()["/"]
        assert fetch_page(f"{url}missing", FetchRules(), trusted=True).status == 404
