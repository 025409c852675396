from categorizer.discovery import discover, lee_shin
from tests.support.subject_pages import SPORTS, known_pages, pages_on, subjects_of


def test_ward_clusters_each_categorys_negative_examples_apart():
    pages = [*pages_on("curling", 15, stopped=("sports",)), *pages_on("bees", 15, stopped=("hobbies",))]
    pages += [*pages_on("rowing", 10, stopped=("sports",)), *known_pages()]
    proposals = discover(SPORTS, pages, method="lee-shin").proposals
    assert sorted((p.parents, *subjects_of(p), p.page_count) for p in proposals) == [
        (("hobbies",), "bees", 15),
        (("sports",), "curling", 15),
    ]


def test_single_link_takes_over_above_500_pages():
    pages = pages_on("curling", 60, stopped=("sports",), dress=lambda text, _: f"Curling, curling, curling. {text}")
    pages += pages_on("odd", lee_shin.WARD_LIMIT, stopped=("sports",))
    [proposal] = discover(SPORTS, pages, method="lee-shin").proposals
    assert (proposal.name, subjects_of(proposal)) == ("Curling", {"curling"})
    assert proposal.page_count > 40
