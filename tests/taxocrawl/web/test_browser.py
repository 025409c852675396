"""A curator's round in a real Chromium, on the demo's crawl. All of it is done by keyboard."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from taxocrawl.demo.tour import crawl_directory
from taxocrawl.operations.discovering import run_discovery
from taxocrawl.operations.searching import update_index
from tests.support.app import serving, until
from tests.support.curating import examples, under, urls
from tests.support.prose import article, taxonomy_yaml

pytestmark = pytest.mark.integration
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium") or pytest.fail("install chromium"))


class Curator:
    def __init__(self, page):
        self.page, self.find = page, page.locator

    def open(self, app, path=""):
        self.page.goto(app.link)
        if path:
            self.page.goto(app.url + path)
        self.page.wait_for_selector("[data-ready]", state="attached")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text):
        self.page.keyboard.type(text)

    def go(self, key, heading):
        self.press("g", key)
        self.sees("h1", heading)

    def search(self, text, heading):
        """Open the first hit."""
        self.press("/")
        self.type(text)
        self.press("Enter")
        expect(self.find("[data-row]:focus")).to_contain_text(heading)
        self.press("Enter")
        self.sees("h1", heading)

    def pick(self, name):
        self.type(name)
        self.press("Enter")
        expect(self.find(".picker:focus-within .picked").last).to_contain_text(name)

    def tab_to(self, selector):
        for _ in range(150):
            if self.find(f"{selector}:focus").count():
                return
            self.press("Tab")
        pytest.fail(f"the keyboard does not reach {selector}")

    def accept(self, effect):
        self.sees("#preview-body", effect)
        expect(self.find("#preview-apply")).to_be_focused()
        self.press("Enter")
        self.sees("#toasts", "Done")

    def sees(self, selector, text):
        expect(self.find(selector).first).to_contain_text(text)


@pytest.fixture
def curator(chromium):
    """Any error of a script, breach of the policy or request to another host fails the test."""
    faults, context = [], chromium.new_context(viewport={"width": 1280, "height": 800})
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    page.on("request", lambda request: "://127.0.0.1:" in request.url or faults.append(request.url))
    yield Curator(page)
    context.close()
    assert not faults


def test_a_curators_round(curator, workspace, location):
    crawl_directory(workspace)
    proposal = run_discovery(workspace).proposals[0]
    update_index(workspace)
    kept, taxonomy = set(proposal.pages) - {proposal.typical[1]}, workspace.catalog.versions.taxonomy
    with serving(location) as app:
        curator.open(app)
        assert "token" not in curator.page.url

        curator.go("i", "Proposals")
        curator.press("t", "ArrowDown", "Space")
        curator.sees("#unticked", "1 page left out")
        expect(curator.find(".map .left-out")).to_have_count(1)
        curator.press("r")
        curator.type("Stones on ice")
        curator.press("Escape", "p")
        curator.pick("Ball games")
        curator.press("Escape", "a")
        curator.sees("#preview-body", "would get other labels")
        assert "stones-on-ice" not in taxonomy()
        curator.accept(f"with {len(kept)} pages")
        moved = under(workspace, "stones-on-ice")
        assert moved.intersection(proposal.pages) == kept
        assert set(taxonomy()["stones-on-ice"].parents) == {*proposal.parents, "ball-games"}

        curator.go("t", "Taxonomy")
        curator.search("stones", "Stones on ice")
        curator.sees("#stat-pages b", str(len(moved)))
        expect(curator.find("#members li a")).to_have_count(8)

        curator.go("h", "History")
        curator.press("j", "Enter")
        curator.accept("Undo change")
        assert "stones-on-ice" not in taxonomy() and not examples(workspace)
        curator.go("i", "Proposals")
        expect(curator.find("#name")).to_have_value(proposal.name)

        curator.go("p", "Pages")
        record = next(record for record in workspace.catalog.records if record.url.endswith("/gorsecombe"))
        curator.search(f'"{record.title}"', record.title)
        assert curator.find(".prose mark").count()
        curator.press("p")
        curator.type("tennis")
        curator.press("Enter")
        curator.sees("#verdicts", "pinned")
        assert record.url in under(workspace, "tennis")

        curator.go("t", "Taxonomy")
        curator.search("golf", "Golf")
        curator.press("m", "Backspace")
        curator.pick("Winter sports")
        curator.press("Enter")
        curator.accept("from Ball games to Winter sports")
        curator.sees(".crumbs", "Winter sports")
        assert record.url in under(workspace, "golf") <= under(workspace, "winter-sports")
        curator.press("u")
        curator.sees(".crumbs", "Ball games")


def test_a_proposal_is_rejected_and_folded_in(curator, app, workspace):
    curator.open(app, "/proposals")
    curator.press("x")
    curator.sees("#preview-body", "Reject proposal")
    curator.press("Escape")
    assert workspace.catalog.proposals.open()
    curator.press("x")
    curator.accept("Reject proposal")
    curator.sees(".empty", "The inbox is empty")
    curator.press("u")
    expect(curator.find("#name")).to_have_value("Baking")
    curator.press("r")
    curator.type("Sports")
    curator.press("Enter")
    curator.sees("#proposal .error", "exists already")
    curator.press("Escape", "f")
    curator.type("chess")
    curator.press("Enter")
    curator.accept("into Chess")
    assert set(urls("baking")) <= under(workspace, "chess")


def test_a_key_that_comes_before_the_next_frame_is_not_lost(curator, app):
    """A browser tells of a closed dialog only with its next frame, which a busy machine delays."""
    curator.open(app, "/proposals")
    curator.press("x")
    curator.sees("#preview-body", "Reject proposal")
    curator.page.evaluate("""async () => {
        document.querySelector("#preview").close();
        for (let turn = 0; turn < 100; turn++) await null;
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "x", bubbles: true }));
    }""")
    curator.accept("Reject proposal")


def test_a_proposal_that_fills_the_empty_inbox_keeps_what_is_typed(curator, app):
    rejection = app.change("Reject", proposal="bake")
    curator.open(app, "/proposals")
    curator.page.wait_for_load_state("networkidle")
    curator.page.evaluate("""() => new MutationObserver((_, observer) => {
        const name = document.querySelector("#name");
        if (name) observer.disconnect(), (name.value = "Bread");
    }).observe(document.body, { childList: true, subtree: true })""")
    app.change("Undo", number=rejection["number"])
    curator.page.wait_for_selector("#fold", state="attached")
    assert curator.find("#name").input_value() == "Bread"


def test_a_template_is_corrected(curator, app, workspace):
    curator.open(app, "/category?id=golf")
    first = curator.find("[data-term]").first.get_attribute("data-term")
    curator.press("e")
    curator.type("0")
    curator.tab_to("[data-new-term]")
    curator.type("sourdough")
    curator.press("Enter")
    curator.accept("Set terms of Golf")
    curator.press("h")
    curator.type("0.9")
    curator.press("Enter")
    curator.accept("threshold of Golf to 0.9")
    curator.sees("main", "set by a curator")
    golf = workspace.catalog.versions.taxonomy()["golf"]
    assert (golf.terms, golf.threshold) == ({first: 0, "sourdough": 1}, 0.9)


def test_the_review_takes_a_key_for_each_page(curator, app, workspace):
    def answer(*keys):
        url = shown.get_attribute("data-url")
        curator.press(*keys)
        expect(shown).not_to_have_attribute("data-url", url)
        return url

    curator.open(app, "/review")
    shown = curator.find(".question:not([hidden])")
    best = shown.locator("[data-answer]").first.get_attribute("data-answer")
    first, skipped, none, _ = answer("1"), answer("s"), answer("n"), answer("2")
    answer("u")
    other = answer("o", *"games", "Tab", "Tab", "Enter")
    assert examples(workspace) == {first: (best,), none: (), other: ("games",)}
    later = [answer("s") for _ in range(20)]
    assert skipped not in later and len(set(later)) == len(later)


def test_a_new_workspace_is_set_up_and_crawled(curator, empty_app, proxy, tmp_path):
    subjects = ["golf", "chess", "hockey", *["baking"] * 25] * 2
    pages = {f"/{n}": article(subject, n) for n, subject in enumerate(subjects)}
    proxy.routes = {"/": article("golf", "home", list(pages)), **pages}
    (file := tmp_path / "topics.yaml").write_text(taxonomy_yaml())
    curator.open(empty_app, "/taxonomy")
    curator.press("i")
    curator.find("[type=file]").set_input_files(file)
    curator.tab_to("#import .primary")
    curator.press("Enter")
    curator.accept("Import topics.yaml")
    curator.press("j", "ArrowLeft")
    expect(curator.find(".node a:visible", has_text="Chess")).to_have_count(1)

    curator.go("o", "Overview")
    curator.press("c")
    curator.type("not a seed")
    curator.press("Tab", "Tab", "Enter")
    curator.sees("#crawl .error", "not a web address")
    curator.find("[name=seeds]").fill("club.test")
    curator.find("[name=delay]").fill("0")
    curator.press("Enter")
    curator.sees("#crawl-card", "finished")
    curator.sees("#stat-pages b", str(len(pages) + 1))
    curator.go("i", "Proposals")
    curator.press("d")
    until(lambda: curator.find("#fold").count())
    curator.sees("#proposal", re.compile("flour|yeast|dough|oven"))


def test_someone_elses_change_is_not_overwritten(curator, app):
    curator.open(app, "/category?id=golf")
    curator.press("r")
    curator.type("Links")
    curator.press("Enter")
    expect(curator.find("#preview-apply")).to_be_focused()
    app.change("Rename", id="golf", name="Putting")
    curator.press("Enter")
    curator.sees("#toasts", "got there first")
    curator.sees("h1", "Putting")


@pytest.mark.parametrize("width", [360, 1280])
def test_every_screen_fits_and_names_its_controls(curator, app, width):
    app.change("Add", id="long", name="Long" * 100, parents=["golf", "games"], keywords=["word" * 100])
    app.change("Pin", url=urls("golf")[0], category="long")
    curator.page.set_viewport_size({"width": width, "height": 800})
    screens = ["/proposals", "/taxonomy", "/category?id=long", "/category?id=golf", "/pages?category=long"]
    for path in ["/", *screens, f"/page?url={urls('golf')[0]}", "/review", "/history", "/api", "/nowhere"]:
        curator.open(app, path)
        assert curator.find("html").evaluate("html => html.scrollWidth") <= width, path
        nameless = re.findall(r"- (?:button|link|\w+box|spinbutton)(?! \").*", curator.find("body").aria_snapshot())
        assert not nameless, path
