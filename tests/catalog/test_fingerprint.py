import pytest

from catalog.fingerprint import bands, believable_canonical, same_page
from catalog.page import Page
from tests.support.pages import BEES

NOTICE = "\n".join(f"Clause {word} binds every reader of this site to its terms." for word in BEES.split())


def page(text, title="Bees", url="http://a.test/a"):
    return Page(url, title, text)


def pair(first, second):
    return page(first), page(second, url="http://b.test/b")


def test_keys_never_change():
    assert [key.hex() for key in bands(page(BEES))] == ["10d863ea7144f841", "5cb3f3a2cc9287a1", "af94c26f0d9f0972"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("", ""),
        ("Last modified: Tue Nov 26 13:07:45 1996", "Last modified: Wed Dec 4 09:00:01 1996"),
        ("Updated 3 May 2024", "Updated 21st June 2025"),
        ("Generated 2024-05-03T10:00:00Z", "Generated 2024-06-04T11:30:00Z"),
        ("You are visitor number 1,041.", "You are visitor number 998."),
        ("17 views", "230 views"),
        ("Session 9f8e7d6c5b4a39281706f5e4", "Session 0a1b2c3d4e5f60718293a4b5"),
    ],
)
def test_copies_share_a_key_and_merge(first, second):
    a, b = pair(f"{BEES}\n{first}", f"{BEES}\n{second}")
    assert set(bands(a)) & set(bands(b))
    assert same_page(a, b) and same_page(b, a)


def test_a_line_added_to_a_long_page_leaves_a_copy():
    a, b = pair(NOTICE, f"{NOTICE}\nPrinted from our archive")
    assert set(bands(a)) & set(bands(b))
    assert same_page(a, b) and same_page(b, a)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The hall is closed for repairs.", "The choir won its first prize."),
        ("Colour: red", "Colour: blue"),
        ("Size 42, $19.99", "Size 44, $19.99"),
        ("Version 1.2.10", "Version 1.2.11"),
        ("", BEES),
    ],
)
def test_pages_in_one_template_stay_two(first, second):
    a, b = pair(f"{first}\n{NOTICE}".strip(), f"{second}\n{NOTICE}")
    assert not same_page(a, b) and not same_page(b, a)


def test_other_titles_mean_other_keys():
    a, b = page(NOTICE, "Minutes of 2024-05-03"), page(NOTICE, "Minutes of 2024-05-10")
    assert not set(bands(a)) & set(bands(b))
    assert not same_page(a, b)


def test_a_short_text_merges_only_with_another_spelling_of_its_address():
    home = page("Under construction", url="http://a.test/me/")
    assert same_page(home, page(home.text, url="https://www.a.test/me/index.html"))
    assert not same_page(home, page(home.text, url="http://a.test/you/"))


def test_empty_pages_are_never_copies():
    assert bands(page("")) == []
    assert not same_page(page(""), page(""))


def test_a_canonical_is_believed_only_of_a_page_that_says_the_same():
    article = page(f"{BEES}\nShare this story")
    assert believable_canonical(page(BEES, "Print: Bees", "http://a.test/print/a"), article)
    assert not believable_canonical(page(NOTICE, url="http://a.test/a?page=2"), article)
    assert not believable_canonical(page(BEES), Page(article.url, "Bees", BEES, unfit="noindex"))


def test_a_site_that_names_its_home_page_everywhere_is_not_merged():
    home = page(f"Welcome\n{NOTICE}", "Shop", "http://a.test/")
    assert not believable_canonical(page(f"Red boots\n{NOTICE}", "Shop", "http://a.test/boots"), home)
    assert not believable_canonical(page(f"Red boots\n{NOTICE}", "Shop", "http://a.test/?item=7"), home)
    assert not believable_canonical(page("", "Shop", "http://a.test/boots"), home)
    assert believable_canonical(page(home.text, "Shop", "http://a.test/?from=mail"), home)
