import pytest

from categorizer.document import CONTEXT_CHARS, LinkContext
from tests.support.pages import BEES, contexts, read


def test_bad_links_cost_only_themselves():
    hrefs = ["one", "http://[oops", "http://a.test:port/", "javascript:go()", "mailto:a@a.test", "#top", "", "/two"]
    page = read(f"<p>{BEES}" + "".join(f'<a href="{href}">x</a> ' for href in hrefs))
    assert [link.url for link in page.links] == ["http://a.test/dir/one", "http://a.test/two"]
    assert page.text.startswith(BEES)


def test_context_is_the_anchor_its_headings_and_the_text_around_it():
    page = read("<title>Staff</title><p>Intro<h2>Faculty</h2><p>Ask\n <a href=ann> Ann <b>Lee</b> </a> first.<p>Next")
    context = contexts(page)["ann"]
    assert context == LinkContext("Ann Lee", "Staff\nFaculty", "Intro\nFaculty\nAsk", "first.\nNext")
    assert context.paragraph == "Ask Ann Lee first."


def test_a_heading_holds_until_one_of_its_rank_or_higher():
    html = (
        "<title>T</title><h1>A</h1><h2>B</h2><h3>C</h3><h2>D</h2><dl><dt>E<dd><a href=x>x</a></dl><h1>F</h1><a href=y>y"
    )
    assert {name: c.headings for name, c in contexts(read(html)).items()} == {"x": "T\nA\nD\nE", "y": "T\nF"}


def test_context_is_bounded_and_halves_no_word():
    context = contexts(read(f"<p>{'before ' * 99}<a href=x>here</a>{' afterwards' * 99}"))["x"]
    assert set(context.before.split()) == {"before"} and set(context.after.split()) == {"afterwards"}
    assert CONTEXT_CHARS - 20 < len(context.before) <= CONTEXT_CHARS >= len(context.after)


def test_images_maps_cards_and_frames_are_links():
    html = """<p>See <a href=i><img alt="A hive"></a> and <a href=e></a> this <map><area href=m alt=North></map>
    <div>More: <a href=c><h3>Card</h3><p>blurb</p></a></div><iframe src=f title=Clip></iframe>"""
    found = contexts(read(html))
    anchors = {name: context.anchor for name, context in found.items()}
    assert anchors == {"i": "A hive", "e": "", "m": "North", "c": "Card blurb", "f": "Clip"}
    assert found["i"].paragraph == "See A hive and this"
    assert list(contexts(read("<frameset><frame src=left><frame src=right></frameset>"))) == ["left", "right"]


def test_menu_links_keep_their_anchor_alone_and_lose_to_links_in_the_text():
    html = (
        f"<title>T</title><nav><a href=a>Home</a><a href=b>Bees</a></nav><p>{BEES} <a href=b>bee</a><footer><a href=c>C"
    )
    found = contexts(read(html))
    assert (found["a"], found["c"]) == (LinkContext("Home"), LinkContext("C"))
    assert found["b"].anchor == "bee" and found["b"].before.endswith("capped.") and not found["b"].after


def test_the_lists_of_an_old_page_keep_their_context():
    page = read("<h2>Students</h2><menu><li><a href=a>Al</a><li><a href=b>Bo</a></menu><form><input></form>")
    assert contexts(page)["b"] == LinkContext("Bo", "Students", "Students\nAl\n", "")


def test_base_applies_to_every_link():
    assert read('<a href=x>x</a><base href="//b.test/sub/">').links[0].url == "http://b.test/sub/x"


def test_targets_over_the_limit_are_counted():
    page = read("".join(f"<a href={n % 8}>x</a>" for n in range(20)) + f"<a href={'y' * 9000}>y</a>", max_links=5)
    assert (len(page.links), page.links_over_limit) == (5, 4)


def test_a_followed_link_beats_a_nofollow_one():
    page = read('<a href=a rel="ugc NoFollow">a</a> <a href=b rel=nofollow>b b b</a> <a href=b>b</a>')
    assert [link.follow for link in page.links] == [False, True]


@pytest.mark.parametrize("blurb", ["", " is a friendly club with news, results and a long history of its own."])
def test_a_hub_is_flagged_and_its_links_are_followed(blurb):
    page = read("".join(f"<li><a href=/{n}>Site {n}</a>{blurb}" for n in range(200)))
    assert page.hub and len(page.links) == 200 and all(link.follow for link in page.links)


def test_an_article_with_many_links_is_no_hub():
    menu = "".join(f"<a href=/m{n}>Section number {n}</a>" for n in range(900))
    assert not read(f"<nav>{menu}</nav>" + "".join(f"<p>{BEES} <a href=/{n}>more</a>" for n in range(60))).hub
