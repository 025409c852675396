import pytest

from categorizer.discovery import discover
from taxonomy.graph import Category, Taxonomy
from tests.support.subject_pages import SPORTS, known_pages, pages_on, subjects_of


def only_proposal(taxonomy, pages):
    [proposal] = discover(taxonomy, pages).proposals
    return proposal


@pytest.mark.parametrize("known", [known_pages(), known_pages(every=2), pages_on("tennis", 30, label="tennis")])
def test_tiger_woods_found_under_sports_is_proposed_under_golf(known):
    proposal = only_proposal(SPORTS, [*known, *pages_on("woods", 25, stopped=("sports",))])
    assert (proposal.kind, proposal.name, proposal.parents) == ("new", "Tiger Woods", ("golf",))


@pytest.mark.parametrize("stopped", [[("biology", "chemistry")] * 2, [("biology",), ("chemistry",)]])
def test_a_group_that_belongs_under_two_parents_gets_both(stopped):
    taxonomy = Taxonomy(
        [
            *SPORTS,
            Category("science", "Science"),
            Category("biology", "Biology", ("science",)),
            Category("cells", "Cells", ("biology",)),
            Category("chemistry", "Chemistry", ("science",)),
            Category("acids", "Acids", ("chemistry",)),
        ]
    )
    pages = [*known_pages(), *pages_on("cells", 20, label="cells"), *pages_on("acids", 20, label="acids")]
    pages += [*pages_on("enzymes", 15, stopped=stopped[0]), *pages_on("enzymes", 15, stopped=stopped[1], start=15)]
    assert sorted(only_proposal(taxonomy, pages).parents) == ["biology", "chemistry"]


def test_a_group_that_repeats_a_category_is_an_offer_to_extend_it():
    pages = [*pages_on("tennis", 30, label="tennis"), *pages_on("golf", 30, stopped=("sports",))]
    proposal = only_proposal(SPORTS, pages)
    assert (proposal.kind, proposal.extends, proposal.name, proposal.parents) == ("extend", "golf", "Golf", ())


@pytest.mark.parametrize("filed", [0, 30])
def test_a_group_like_a_category_in_another_branch_offers_it_a_second_parent(filed):
    pages = [*pages_on("tennis", 30, label="tennis"), *pages_on("bread", 30, label="bread")]
    pages += [*pages_on("golf", filed, label="golf"), *pages_on("links", 30, stopped=("hobbies",))]
    proposal = only_proposal(SPORTS, pages)
    assert (proposal.kind, proposal.extends, proposal.parents) == ("extend", "golf", ("hobbies",))
    assert subjects_of(proposal) == {"links"}


def test_a_subject_like_no_category_becomes_a_top_category():
    assert only_proposal(SPORTS, [*known_pages(), *pages_on("enzymes", 25)]).parents == ()
