import random

import pytest
from msgspec.structs import replace

from categorizer.discovery import discover
from tests.support.subject_pages import SPORTS, known_pages, pages_on

PAGES = [*pages_on("bees", 40), *pages_on("orchids", 40), *pages_on("odd", 30), *known_pages()]


@pytest.fixture(scope="module")
def first():
    return discover(SPORTS, PAGES).proposals


def ids(proposals):
    return sorted((proposal.name, proposal.id) for proposal in proposals)


def test_runs_agree_whatever_the_order_of_the_pages(first):
    assert len(first) == 2
    assert discover(SPORTS, PAGES).proposals == first
    assert discover(SPORTS, random.Random(1).sample(PAGES, len(PAGES))).proposals == first
    assert discover(SPORTS, PAGES, earlier=first).proposals == first


@pytest.mark.parametrize("more", [5, 100])
def test_proposals_keep_their_ids_as_pages_arrive(first, more):
    earlier = [replace(proposal, id=f"old{number}") for number, proposal in enumerate(first)]
    pages = [*PAGES, *pages_on("bees", more, start=100), *pages_on("orchids", 5, start=100)]
    assert ids(discover(SPORTS, pages, earlier=earlier).proposals) == ids(earlier)


@pytest.mark.parametrize("more", [3, 100])
def test_a_rejected_proposal_stays_rejected_as_pages_arrive(first, more):
    earlier = [replace(p, state="rejected") if p.name == "Bees" else p for p in first]
    pages = [*PAGES, *pages_on("bees", more, start=100)]
    assert [proposal.name for proposal in discover(SPORTS, pages, earlier=earlier).proposals] == ["Orchid"]


def test_the_reason_says_when_everything_was_decided(first):
    result = discover(SPORTS, PAGES, earlier=[replace(first[0], state="approved"), replace(first[1], state="rejected")])
    assert result.proposals == []
    assert "approved or rejected before" in result.reason


def test_two_parts_of_one_earlier_proposal_do_not_share_its_id(first):
    both = replace(first[0], id="both", pages=first[0].pages + first[1].pages)
    found = [proposal.id for proposal in discover(SPORTS, PAGES, earlier=[both]).proposals]
    assert len(set(found)) == 2
    assert "both" in found


def test_a_new_proposal_takes_no_earlier_id(first):
    earlier = [replace(proposal, state="rejected", pages=("http://elsewhere.test/",)) for proposal in first]
    found = discover(SPORTS, PAGES, earlier=earlier).proposals
    assert len(found) == 2
    assert {proposal.id for proposal in found}.isdisjoint(proposal.id for proposal in first)


def test_an_approved_category_can_still_be_split(first):
    pages = [page for subject in ("bees", "orchids") for page in pages_on(subject, 40, label="bread", every=1)]
    approved = replace(first[0], state="approved", pages=tuple(page.document.url for page in pages))
    found = discover(SPORTS, [*pages, *pages_on("golf", 30, label="golf")], earlier=[approved]).proposals
    assert [proposal.kind for proposal in found] == ["split", "split"]
