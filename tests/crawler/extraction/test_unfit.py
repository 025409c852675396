import pytest

from tests.support.pages import BEES, read


@pytest.mark.parametrize(
    ("title", "body", "reason"),
    [
        ("Just a moment...", "<noscript>Enable JavaScript and cookies to continue</noscript>", "bot-wall"),
        ("Attention Required! | Shield", "Please complete the check.", "bot-wall"),
        ("shop.test", "<h1>Checking your browser before accessing shop.test</h1>", "bot-wall"),
        ("Security check", "Please verify that you are human.", "bot-wall"),
        ("boats.test is for sale", "Make an offer today.", "parked"),
        ("boats.test", f"<p>{BEES}<p>{BEES}<p>This domain may be for sale.", "parked"),
        ("Page not found - Acme", f"<nav><a href=/>Home</a></nav>{BEES}", "soft-404"),
        ("Acme", "<h1>Oops! That page can’t be found.</h1>", "soft-404"),
        ("404: Not Found", "", "soft-404"),
        ("Acme", "Sorry, the page you were looking for doesn't exist.", "soft-404"),
        ("Are you human? How bot checks work", 'Sites say "Checking your browser" or “verify you are human”.', ""),
        ("Bot checks", f"<p>They ask you to verify you are human.<p>{BEES}<p>{BEES}", ""),
        ("Access denied", f"<p>{BEES}" * 6, ""),
        ("Error 404: what it means", BEES, ""),
        ("Peugeot 404 for sale", "A fine car.", ""),
        ("Room 404", "Office hours are on Monday.", ""),
    ],
)
def test_stand_ins_are_told_from_real_pages(title, body, reason):
    assert read(f"<title>{title}</title><body>{body}").unfit == reason
