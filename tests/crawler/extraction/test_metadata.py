import pytest

from tests.support.pages import URL, read


@pytest.mark.parametrize(
    ("meta", "header", "indexed", "followed"),
    [
        ("<meta name=ROBOTS content='NOINDEX, follow'>", "", False, True),
        ("<meta name=taxocrawl content=nofollow>", "", True, False),
        ("<meta name=robots content=all><meta name=robots content=none>", "", False, False),
        ("<meta name=otherbot content=none>", "", True, True),
        ("<meta name=robots content='max-image-preview:none'>", "", True, True),
        ("", "noindex", False, True),
        ("", "otherbot: noindex, nofollow", True, True),
        ("", "otherbot: noindex\nnofollow", True, False),
        ("", "otherbot: nofollow, TaxoCrawl: noindex", False, True),
        ("", "unavailable_after: Friday, 25 Jun 2100 15:00:00 GMT, noindex", False, True),
    ],
)
def test_robots_directives(meta, header, indexed, followed):
    page = read(f"{meta}<a href=x>x</a>", robots_header=header)
    assert (page.unfit, page.links[0].follow) == ("" if indexed else "noindex", followed)


@pytest.mark.parametrize(
    ("content", "redirect", "links"),
    [
        ("0; URL='/new'", "http://a.test/new", []),
        ("1,new", "http://a.test/dir/new", []),
        ("60;url=/new", "", ["http://a.test/new"]),
        ("0", "", []),
        ("0;url=page", "", []),
        ("0;url=javascript:x", "", []),
    ],
)
def test_refresh(content, redirect, links):
    page = read(f'<meta http-equiv=Refresh content="{content}">')
    assert (page.redirect, [link.url for link in page.links]) == (redirect, links)


def test_a_refresh_for_browsers_without_scripts_is_ignored():
    assert not read("<noscript><meta http-equiv=refresh content='0;url=/no-js'></noscript><p>Text").redirect


@pytest.mark.parametrize(
    ("url", "hrefs", "canonical"),
    [
        (URL, ["https://a.test/dir/page"], "https://a.test/dir/page"),
        ("http://a.test/index.html", ["/"], "http://a.test/"),
        ("http://a.test/homework", ["/"], ""),
        (URL, ["page"], ""),
        (URL, ["http://b.test/dir/page"], ""),
        (URL, ["/x", "/y"], ""),
    ],
)
def test_canonical(url, hrefs, canonical):
    assert read("".join(f"<link rel=canonical href={href}>" for href in hrefs), url).canonical == canonical


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Les abeilles vivent en colonies et récoltent le nectar des fleurs pendant tout l'été.", "fr"),
        ("דבורים חיות במושבות גדולות ואוספות צוף מפרחים במשך כל הקיץ", "he"),
        ("蜜蜂成群生活，整个夏天都在采集花蜜，并把它们带回蜂巢。", "zh"),
        ("12 34", ""),
    ],
)
def test_language_comes_from_the_words(text, language):
    assert read(f"<html lang=en><p>{text}").language == language
