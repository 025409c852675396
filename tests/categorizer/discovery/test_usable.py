import pytest
from msgspec.structs import replace

from categorizer.discovery import METHODS, FiledPage, discover
from categorizer.discovery.usable import usable_pages
from categorizer.document import Document
from taxonomy.graph import Taxonomy
from tests.support.subject_pages import SPORTS, SUBJECTS, known_pages, pages_on, subjects_of, text_on

NOTICE = " ".join(
    f"We and our partners store cookies for {purpose} and ask your consent to {use} personal data under our policy."
    for purpose in ("analytics", "advertising", "measurement", "personalisation", "security")
    for use in ("process", "share", "retain", "combine")
)
RECIPE = "Cream the butter and sugar, add an egg, and bake the cookies until golden. Store the cookies in a tin."


@pytest.mark.parametrize("site", [None, "one.test"])
@pytest.mark.parametrize("layout", ["{notice}\n{text}", "{text}\n{notice}", "{notice} {text}", "{text} {notice}"])
def test_a_shared_cookie_notice_makes_no_group_and_hides_none(site, layout):
    def dress(text, number):
        return layout.format(notice=NOTICE, text=text)

    recipe = FiledPage(Document("http://one.test/recipe/1", "one.test", text=dress(RECIPE, 0)), negative_of=["root"])
    pages = [
        recipe,
        *(p for subject in ("bees", "rowing") for p in pages_on(subject, 20, site=site, dress=dress, words=20)),
    ]
    assert sorted((p.name, *subjects_of(p)) for p in discover(Taxonomy(), pages).proposals) == [
        ("Bees", "bees"),
        ("Rowing", "rowing"),
    ]
    assert RECIPE in [page.document.text for page in usable_pages(pages)]


@pytest.mark.parametrize("method", METHODS)
def test_one_sites_furniture_makes_no_proposal(method):
    def dress(text, number):
        return (
            f"Gazette home\nSubscribe today\nCrosswords and puzzles\n{text}\nViewed {number} times by Gazette readers"
        )

    pages = [
        replace(page, document=replace(page.document, title=f"{page.document.text[:20]} | Harbour Gazette"))
        for page in pages_on("odd", 40, site="gazette.test", dress=dress)
    ]
    assert not any("Gazette" in p.document.title + p.document.text for p in usable_pages(pages))
    proposals = discover(SPORTS, [*pages, *known_pages()], method=method).proposals
    assert "gazette" not in [term.lower() for proposal in proposals for term in proposal.terms]
    assert method == "lee-shin" or not proposals  # the paper's method keeps any cluster that is large enough


@pytest.mark.parametrize("words", [20, 200])
@pytest.mark.parametrize("layout", ["{text}", "{text} Copy {number}.", "Mirrored at host{letter}\n{text}"])
def test_mirrors_make_no_proposal(layout, words):
    def dress(text, number):
        return layout.format(text=text_on("bees", 0, words), number=number, letter=chr(97 + number))

    assert discover(SPORTS, [*known_pages(), *pages_on("bees", 25, dress=dress)]).proposals == []


def test_hubs_neither_form_a_group_nor_join_one():
    def dress(text, number):
        return "\n".join(text_on(subject, number, 20) for subject in SUBJECTS)

    hubs = [replace(p, document=replace(p.document, hub=True)) for p in pages_on("hubs", 30, dress=dress)]
    pages = [*known_pages(), *pages_on("bees", 20)]
    with_hubs = discover(SPORTS, pages + hubs).proposals
    assert [subjects_of(proposal) for proposal in with_hubs] == [{"bees"}]
    assert with_hubs == discover(SPORTS, pages).proposals
