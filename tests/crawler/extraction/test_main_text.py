import pytest

from benchmarks.extraction import main_text_f1, responses
from crawler.extraction import extract, page_from_text
from tests.support.pages import BEES, URL, read

NOTICE = [
    "We use cookies and similar technologies to improve your experience and to measure our audience.",
    "Our partners may store information on your device and process personal data for advertising.",
    "You can change your preferences or withdraw consent at any time from the privacy page.",
] * 9
NOTICE_HTML = "".join(f"<p>{line}</p>" for line in NOTICE)
RECIPE = "We use dark chocolate in these cookies. Cream the butter and sugar, then bake the cookies until golden."
MENU = "<a href=/>Home</a> | <a href=/shop>Shop</a>"


@pytest.mark.parametrize(
    "furniture",
    [
        f"<nav>{MENU}</nav>",
        f"<header>Acme {MENU}</header>",
        f"<footer>{'All rights reserved. ' * 50}</footer>",
        f"<div role=navigation>{MENU}</div>",
        f"<ul id=mainMenu><li>{MENU}</ul>",
        "<div class='x cookie-bar'>Got it</div>",
        "<div style='display: none'>Added to basket</div>",
        "<script>var a</script><style>p {}</style><svg><title>Icon</title></svg><select><option>One</select>",
    ],
)
def test_furniture_is_left_out(furniture):
    assert read(f"{furniture}<h1>Bees</h1><p>{BEES}</p>{furniture}").text == f"Bees\n{BEES}"


def test_an_unmarked_menu_above_an_article_is_left_out():
    assert read(f"<div>{MENU}</div><p>{BEES}<p>{BEES}").text == f"{BEES}\n{BEES}"


@pytest.mark.parametrize("wrapper", ["form", "div class=has-sidebar", "div class=sidebar-layout", "nav", "noscript"])
@pytest.mark.parametrize("text", ["Closed today.", BEES * 3])
def test_a_wrapper_that_looks_like_furniture_keeps_its_text(wrapper, text):
    assert read(f"<body><{wrapper}><p>{text}</p>").text == text


def test_a_page_of_links_is_not_emptied():
    assert read(f"<h1>Acme</h1><nav>{MENU}</nav>").text == "Acme\nHome | Shop"


@pytest.mark.parametrize("own", [RECIPE, "The under-twelves won the county hockey final on Saturday."])
@pytest.mark.parametrize(
    "template",
    [
        "<div class=k7><p>Cookies</p>{notice}<a href=#>Got it</a></div><p>{own}</p>",
        "<div><p>{own}</p><div>{notice}</div></div>",
        "<div>{notice}<p>{own}</p></div>",
        "<p>{own}</p>{notice}",
        "<div id=cookie-notice>{notice}</div><p>{own}</p>",
    ],
)
def test_a_long_consent_notice_goes_and_a_short_page_stays(template, own):
    assert read("<title>Chocolate cookies</title>" + template.format(notice=NOTICE_HTML, own=own)).text == own


def test_a_notice_goes_from_plain_text_too():
    assert page_from_text(URL, "\n".join([RECIPE, *NOTICE])).text == RECIPE


@pytest.mark.parametrize("title", ["How browser cookies work", "Banner fatigue"])
def test_an_article_on_cookies_keeps_its_text(title):
    lines = [
        "Every site says “We use cookies to improve your experience”.",
        "A browser sends cookies to third parties.",
    ]
    assert read(f"<title>{title}</title><div><p>{lines[0]}<p>{lines[1]}</div><p>End").text.split("\n") == [
        *lines,
        "End",
    ]


def test_fields():
    page = read(
        "<title> A\n title </title><meta name=Description content='In brief'><nav><h2>Menu</h2><b>Sale</b></nav>"
        "<article><header><h1>Head</h1></header>H<sub>2</sub>O is <b>wet</b>,<br><font size=+1>big</font>&nbsp;and "
        "<font size=1>sm&shy;all</font><br>\n<br>x&#27;y<table><tr><td>a<td>b</table>"
    )
    assert (page.title, page.description, page.headings, page.emphasis) == ("A title", "In brief", "Head", "wet\nbig")
    assert page.text == "Head\nH2O is wet, big and small\nx y\na b"


@pytest.mark.accuracy
def test_real_pages(shared_data):
    pages = {name: [extract(*r) for r in responses(shared_data / name)] for name in ("modern", "schools")}
    assert min(main_text_f1(pages["modern"], shared_data / "modern").values()) >= 0.84
    for found in pages.values():
        assert sum(page.unfit not in ("", "noindex") for page in found) <= 0.01 * len(found)
