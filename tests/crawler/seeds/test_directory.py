import pytest

from crawler.seeds.directory import read_directory_page

ROOT = "http://d.test/"


def read(path, html, root=ROOT):
    return read_directory_page(path if "://" in path else ROOT + path, html.encode(), "text/html; charset=utf-8", root)


def entries(page):
    return [(entry.url, entry.title, entry.description, "/".join(entry.section)) for entry in page.entries]


def subsections(page):
    return [(found.url.removeprefix(ROOT), found.name, found.cross_listed) for found in page.subsections]


CURLIE_LIKE = """<title>Directory - Sports: Ice Hockey</title><body class="sidebar">
<header><h1><a href="/">The Directory</a></h1><a href="http://forum.test/">Forum</a></header>
<nav><a href="/Arts/">Arts</a></nav>
<ol class="breadcrumb"><li><a href="/">Top</a><li><a href="/Sports/">Sports</a><li>Ice Hockey (123)</ol>
<h3>Subcategories <span>3</span></h3>
<div class="cat-item"><a href="/Sports/Hockey/Leagues/"><div>Leagues</div></a> <span>40</span></div>
<div class="cat-item"><a href="/Shopping/Skates/">Skates@</a></div>
<h3>Related categories</h3><div><a href="/Sports/Curling/">Curling</a></div>
<h3>Sites 3</h3>
<div class="site-item"><a href="http://a.test/"><img src="a.png"></a>
  <div class="title"><a href="http://a.test/">Rink News</a></div><div class="descr">Scores and <b>news</b>.</div>
  <div><a href="/flag?id=1">Report</a></div></div>
<div class="site-item"><div><a href="/out?id=4&url=http%3A%2F%2Fb.test%2Fx%3Fa%3D1">Pucks</a></div>
  <div>A shop.</div></div>
<div class="site-item"><div><a href="/go/17">Goalies</a></div></div>
<div class="pages">Page <a href="?page=1">1</a> <a href="?page=2">2</a> <a href="?page=2">Next »</a></div>
<a href="https://twitter.com/intent/tweet?url=x">Tweet</a> <a href="/add?c=1">Suggest a site</a>
<footer><a href="http://host.test/">Our host</a></footer>"""


def test_a_curlie_like_page():
    page = read("Sports/Hockey/", CURLIE_LIKE)
    assert page.section == ("Sports", "Ice Hockey")
    assert subsections(page) == [("Sports/Hockey/Leagues/", "Leagues", False), ("Shopping/Skates/", "Skates", True)]
    assert page.more == [ROOT + "Sports/Hockey/?page=1", ROOT + "Sports/Hockey/?page=2"]
    assert entries(page) == [
        ("http://a.test/", "Rink News", "Scores and news.", "Sports/Ice Hockey"),
        ("http://b.test/x?a=1", "Pucks", "A shop.", "Sports/Ice Hockey"),
        (ROOT + "go/17", "Goalies", "", "Sports/Ice Hockey"),
    ]


def test_a_crawl_that_starts_in_a_branch_stays_in_it():
    page = read("Sports/Hockey/", CURLIE_LIKE, ROOT + "Sports/")
    assert (page.section, [found.name for found in page.subsections]) == (("Ice Hockey",), ["Leagues"])
    assert len(page.entries) == 3


def test_an_old_links_page():
    page = read(
        "~me/links.html",
        """<h1>My links</h1><a href="index.html">Back to my page</a>
        <h2>Bees</h2><p><a href="http://a.test">Hives</a> - how to build one<br><a href="http://b.test">Honey</a>
        <p><b>Clubs:</b><br><a href="http://c.test">North</a>, <a href="http://e.test">South</a>
        <h2>Birds</h2><dl><dt><a href="http://f.test">Owls</a><dd>Calls, by <a href="http://g.test">a friend</a>
        <dt>Waders<dd><a href="http://h.test">Snipe</a></dl>
        <a href="http://[oops">x</a> <a href="mailto:me@d.test">Mail</a>
        <hr><p>Powered by <a href="http://editor.test">Editor</a>""",
        ROOT + "~me/links.html",
    )
    assert (page.section, page.subsections) == ((), [])
    assert entries(page) == [
        ("http://a.test/", "Hives", "how to build one", "Bees"),
        ("http://b.test/", "Honey", "", "Bees"),
        ("http://c.test/", "North", "", "Bees/Clubs"),
        ("http://e.test/", "South", "", "Bees/Clubs"),
        ("http://f.test/", "Owls", "Calls, by a friend", "Birds"),
        ("http://h.test/", "Snipe", "", "Birds/Waders"),
    ]


def test_an_awesome_list_on_a_code_host():
    page = read(
        "me/awesome",
        """<a href="/me/awesome/issues">Issues</a><a href="http://docs.test/">Docs</a><article class="markdown-body">
        <h1>Awesome Bees <a href="http://badge.test/"><img alt="Awesome"></a></h1>
        <h2>Contents</h2><ul><li><a href="#tools">Tools</a></ul>
        <div class="markdown-heading"><h2>Tools</h2><a class="anchor" href="#tools"><svg></svg></a></div>
        <ul><li>Counting<ul><li><a href="/you/count">count</a> - Counts bees. (<a href="http://demo.test">Demo</a>)</ul>
        <li><a href="http://a.test">Scale</a> - Weighs hives.</ul>
        <h2>License</h2><p><a href="http://licence.test">CC0</a></article>""",
        ROOT + "me/awesome",
    )
    assert page.subsections == []
    assert entries(page) == [
        (ROOT + "you/count", "count", "Counts bees. (Demo)", "Tools/Counting"),
        ("http://a.test/", "Scale", "Weighs hives.", "Tools"),
    ]


def test_a_table_layout_with_numbered_categories():
    page = read(
        "index.php?cat=7",
        """<table><tr><td id="menu"><a href="index.php?cat=1">Arts</a><br><a href="http://ad.test">Ad</a><td>
        <a href="index.php">Home</a> &gt; <a href="index.php?cat=2">Food</a> &gt; Cheese<br>
        <a href="index.php?cat=8">Blue</a> (4)
        <table><tr><th>Name<th>Address<th>About<tr><th colspan=3>Shops
        <tr><td>Curds<td><a href="http://a.test">http://a.test</a><td>Sells cheese
        <tr><td><a href="jump.php?id=9">Whey</a><td><td>Sells more</table>
        <a href="index.php?cat=7&start=20">Next</a></table>""",
    )
    assert (page.section, page.more) == (("Food", "Cheese"), [ROOT + "index.php?cat=7&start=20"])
    assert subsections(page) == [("index.php?cat=8", "Blue", True)]
    assert entries(page) == [
        ("http://a.test/", "Curds", "Sells cheese", "Food/Cheese/Shops"),
        (ROOT + "jump.php?id=9", "Whey", "Sells more", "Food/Cheese/Shops"),
    ]


def test_cards_whose_headings_are_the_links():
    html = """<h1>Golf</h1><article><header><h2><a href="http://a.test">Tees</a></h2></header><p>Wooden ones.</article>
    <article><h2>Clubs Inc</h2><p>Irons and woods.<p><a href="http://b.test">Visit website</a></article>
    <article><h2><a href="http://c.test">Carts</a></h2><p>Electric.</article>"""
    assert entries(read("golf/", html)) == [
        ("http://a.test/", "Tees", "Wooden ones.", "Golf"),
        ("http://b.test/", "Clubs Inc", "Irons and woods.", "Golf"),
        ("http://c.test/", "Carts", "Electric.", "Golf"),
    ]


@pytest.mark.parametrize("second", ["/?page=2", "/page/2/", "/page2.html", "/index2.html", "/2/", "-2.html", "/?p=2"])
def test_all_pages_of_a_section_agree_on_it(second):
    first = "motor-sports/formula-1"
    one = read(first + "/", f"<h1>F1</h1><a href='/{first}{second}'>2</a>")
    two = read(first + second, f"<h1>F1, page 2</h1><a href='/{first}/'>1</a>")
    assert one.section == two.section == ("Motor sports", "Formula 1")
    assert (one.more, two.more, one.subsections) == ([ROOT + first + second], [ROOT + first + "/"], [])


def test_a_url_without_names_leaves_the_heading():
    assert read("c/17?page=2", "<h1>Golf - Page 2 of 9</h1>").section == ("Golf",)


def test_sections_that_look_like_hops_or_page_numbers():
    page = read("games/", "<a href='go/clubs/'>Go clubs</a><br><a href='2012/'>2012</a>")
    assert (subsections(page), page.entries) == (
        [("games/go/clubs/", "Go clubs", False), ("games/2012/", "2012", False)],
        [],
    )


def test_a_menu_counts_when_the_page_has_nothing_else():
    page = read("", "<nav><a href='/golf/'>Golf</a><a href='/about'>About</a></nav>")
    assert subsections(page) == [("golf/", "Golf", False)]


def test_tags_left_open_lose_no_entry():
    html = "".join(f"<font><div><a href='http://s{n}.test/'>Site</a>" for n in range(1500))
    assert len(read("", html).entries) == 1500


def test_subjects_with_the_names_of_site_pages_and_mentions_in_prose():
    assert [found.name for found in read("", "<a href='/Home/'>Home</a><br><a href='/faq'>FAQ</a>").subsections] == [
        "Home"
    ]
    page = read("Web/", "<p>For shops, try <a href='/Shopping/'>Shopping</a>.<p><a href='Search/'>Search</a> 12 sites")
    assert subsections(page) == [("Web/Search/", "Search", False)]


def test_a_canonical_link_is_no_further_page_and_a_trail_may_leave_out_its_own():
    html = """<link rel=canonical href="https://d.test/s/g/"><p class=breadcrumbs><a href="/">Home</a> /
    <a href="/s/">Sport</a><h1>Golf</h1><a href="http://a.test">A</a><br><a href="ftp://b.test">B</a> files"""
    page = read("s/g/", html)
    assert (page.more, entries(page)) == ([], [("http://a.test/", "A", "", "Sport/Golf")])


def test_an_entry_with_separators_in_its_description_is_no_trail():
    page = read("Sports/Golf/", '<ul><li><a href="http://a.test/">Clubs</a> - Irons / woods > putters</ul>')
    assert entries(page) == [("http://a.test/", "Clubs", "Irons / woods > putters", "Sports/Golf")]


def test_a_trail_is_read_where_the_body_tag_is_left_out():
    page = read("c/17", '<title>x</title><nav class="breadcrumb"><a href="/">Top</a> > Golf</nav><p>Sites')
    assert page.section == ("Golf",)
