from selectolax.lexbor import LexborHTMLParser

from catalog.page import Link, Page
from categorizer.discovery.proposal import MapPoint
from categorizer.document import LinkContext
from taxocrawl.operations.curating import ImportTaxonomy, apply
from taxocrawl.operations.searching import update_index
from taxocrawl.web.screens.taxonomy import MOST_SIBLINGS
from taxonomy.graph import Category, Taxonomy
from tests.support.curating import propose, urls
from tests.support.shelf import shelve

HOSTILE = "\"'></title></textarea></svg><x-evil onclick=1>{{7*7}}\u202e\x1b"


def texts(html, selector):
    return [" ".join(node.text().split()) for node in LexborHTMLParser(html).css(selector)]


def crawl_screens(app, starts):
    """Every screen and part that links lead to, a few of each kind."""
    found, waiting = {}, list(starts)
    while waiting:
        path = waiting.pop(0)
        kind = path.partition("=")[0]
        if path not in found and (path in starts or sum(other.startswith(kind) for other in found) < 3):
            found[path] = html = app.get(path).raise_for_status().text
            for node in LexborHTMLParser(html).css("a[href^='/'], [data-more], [data-unfold]"):
                waiting += filter(None, map(node.attributes.get, ("href", "data-more", "data-unfold")))
    return found


def test_an_empty_workspace_says_what_to_do_on_every_screen(empty_app):
    screens = crawl_screens(empty_app, ["/"])
    assert "Get started" in screens["/"]
    for path in ("/proposals", "/taxonomy", "/pages", "/review", "/history"):
        assert texts(screens[path], ".empty h2")


def test_pages_without_a_taxonomy_are_shown(empty_app, workspace):
    shelve(workspace, Page("http://a.test/", "Alone"))
    assert "no taxonomy" in empty_app.read("/page?url=a.test")
    assert empty_app.get("/page?url=a.test/other").status_code == 404


def test_hostile_text_is_only_ever_text(app, workspace):
    url, source = "http://evil.test/'%3Cx-evil%3E?a='b'", "http://evil.test/source"
    link = Link(url := url.replace("='b'", "=%27b%27"), LinkContext(HOSTILE, HOSTILE, HOSTILE, f"{HOSTILE}\n{HOSTILE}"))
    shelve(workspace, Page(url, HOSTILE, f"putter {HOSTILE} birdie"), Page(source, HOSTILE, "pawn", links=[link]))
    app.change(
        "Add", id="<x-evil>'\"", name=HOSTILE, parents=["golf", "games"], description=HOSTILE, keywords=[HOSTILE]
    )
    app.change("SetTerms", id="golf", terms={HOSTILE: 0.5})
    about = {"name": HOSTILE, "terms": (HOSTILE,), "alternatives": (HOSTILE,), "parents": ("<x-evil>'\"",)}
    propose(workspace, "evil", [url, source], typical=(url,), map=(MapPoint(url, 0, 0, "<x-evil>'\""),), **about)
    update_index(workspace)

    starts = ["/", "/proposals?id=evil", "/pages?text=evil", "/pages?site=<x-evil>", "/taxonomy?q=<x-evil>"]
    starts = [path for path in starts if app.get(path).is_success]
    screens = crawl_screens(app, [*starts, "/category?id=golf", "/category?id=%3Cx-evil%3E'%22", "/history"])
    screens["page"] = app.read("/page", url=url)
    screens["error"] = app.get("/category", params={"id": HOSTILE + "?"}).text
    screens["preview"] = app.post("/parts/preview", json={"change": {"edit": "Approve", "proposal": "evil"}}).text
    for path, html in screens.items():
        assert not LexborHTMLParser(html).css("x-evil, [onclick], a[href*='//']"), path
        assert "\u202e" not in html and "\x1b" not in html, path
    for path in ("page", "error", "preview", "/proposals?id=evil", "/pages?text=evil", "/taxonomy", "/history"):
        assert "<x-evil onclick=1>{{7*7}}" in LexborHTMLParser(screens[path]).text(), path


def test_a_page_shows_its_words_and_its_inbound_links(app, workspace):
    url = urls("golf")[0]
    context = LinkContext(anchor="putter tips", before="Read our", after="today")
    shelve(workspace, Page("http://fan.test/", "A fan", "Welcome", links=[Link(url, context)]))
    html = app.read("/page", url=url)
    assert set(texts(html, ".prose mark")) <= {"golf", "putter", "fairway", "birdie", "caddie"}
    assert texts(html, ".prose mark") and texts(html, ".prose") == [app.read("/api/page", url=url)["text"]]
    assert "A fan Read our putter tips today" in texts(html, "#inbound li")[0]
    assert "below threshold" in app.read("/page", url=url, category="hockey")


def test_the_tree_shows_second_parents_and_is_searched(app):
    rows = texts(app.read("/taxonomy"), ".node")
    assert [row for row in rows if "Chess" in row] == ["Chess also under Sports 14", "Chess also under Games 14"]
    assert texts(app.read("/taxonomy", q="gol"), ".node a") == ["Sports", "Golf"]


def test_a_wide_taxonomy_comes_a_part_at_a_time(empty_app, workspace):
    leaves = [Category(f"c{n}", f"Leaf {n:03}", ("top",)) for n in range(MOST_SIBLINGS + 5)]
    apply(workspace, ImportTaxonomy.of(Taxonomy([Category("top", "Top"), *leaves]), "wide"))
    screens = crawl_screens(empty_app, ["/taxonomy"])
    assert texts(screens["/taxonomy"], ".node a") == ["Top"]
    parts = [html for path, html in screens.items() if path.startswith("/parts/branch")]
    assert [name for html in parts for name in texts(html, ".node a")] == [leaf.name for leaf in leaves]


def test_the_overview_tells_what_swelled_and_emptied(app):
    app.do("/api/proposals/bake/approve")
    app.change("SetThreshold", id="golf", threshold=1)
    app.change("Rename", id="sports", name="Sport")  # relabels enough pages to be sampled at once
    trends = app.read("/api/trends")
    assert [(mover["id"], mover["before"], mover["now"]) for mover in trends["swelled"]] == [("baking", 0, 14)]
    assert [(mover["id"], mover["before"], mover["now"]) for mover in trends["emptied"]] == [("golf", 14, 0)]
    assert {"Baking 0 → 14 +14", "Golf 14 → 0 -14"} <= set(texts(app.read("/"), ".halves li"))


def test_skipped_pages_are_not_asked_about_again(app):
    def asked(**parameters):
        return [
            node.attributes["data-id"] for node in LexborHTMLParser(app.read("/review", **parameters)).css("article")
        ]

    first = asked()
    assert first and set(asked(skip=",".join([*first, "junk"]))).isdisjoint(first)
