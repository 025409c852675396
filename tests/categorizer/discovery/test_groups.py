import subprocess
import sys

import msgspec
import pytest

from categorizer.discovery import METHODS, FiledPage, Proposal, communities, discover
from categorizer.document import Document
from taxonomy.errors import UserError
from taxonomy.graph import Taxonomy
from tests.support.subject_pages import SPORTS, known_pages, pages_on, subjects_of


def found(taxonomy, pages, **options):
    return sorted((p.name, p.kind, p.parents) for p in discover(taxonomy, pages, **options).proposals)


@pytest.mark.parametrize("taxonomy", [Taxonomy(), SPORTS])
def test_three_subjects_among_unrelated_pages_give_three_proposals(taxonomy):
    pages = [*pages_on("bees", 40), *pages_on("orchids", 40), *pages_on("rowing", 40), *pages_on("odd", 60)]
    proposals = discover(taxonomy, pages).proposals
    assert sorted(map(sorted, map(subjects_of, proposals))) == [["bees"], ["orchids"], ["rowing"]]
    assert all(p.page_count >= 38 and p.kind == "new" and p.parents == () for p in proposals)


def test_subjects_are_found_at_their_own_sizes_and_the_larger_comes_first():
    pages = [*pages_on("bees", 300), *pages_on("orchids", 13), *pages_on("rowing", 50), *known_pages()]
    assert [(subjects_of(p), p.page_count) for p in discover(SPORTS, pages).proposals] == [
        ({"bees"}, 300),
        ({"rowing"}, 50),
        ({"orchids"}, 13),
    ]


@pytest.mark.parametrize("count", [15, 40, 70, 200])
def test_pages_all_on_one_subject_give_one_proposal(count):
    [proposal] = discover(Taxonomy(), pages_on("bees", count)).proposals
    assert proposal.name == "Bees"
    assert proposal.page_count >= 0.8 * count


@pytest.mark.parametrize("count", [12, 60, 400])
def test_unrelated_pages_give_a_reason_and_no_proposal(count):
    result = discover(SPORTS, pages_on("odd", count))
    assert result.proposals == []
    assert f"{count} of them negative examples" in result.reason


def test_pages_with_a_siblings_label_are_found_by_their_lack_of_examples():
    pages = [*known_pages(60, every=3), *pages_on("curling", 45, label="tennis")]
    assert found(SPORTS, pages) == [("Curling", "new", ("sports",))]


def test_examples_for_one_category_do_not_make_the_others_look_missing():
    pages = [*pages_on("golf", 40, label="golf", every=1), *pages_on("tennis", 40, label="tennis")]
    assert found(SPORTS, [*pages, *pages_on("bread", 40, label="bread")]) == []


def test_a_small_group_of_negative_examples_is_found_where_examples_are_sparse():
    pages = [*known_pages(every=6), *pages_on("curling", 15, stopped=("sports",))]
    assert found(SPORTS, pages) == [("Curling", "new", ("sports",))]


@pytest.mark.parametrize("every", [0, 2])
def test_only_a_leaf_with_clear_groups_is_split(every):
    mixed = [page for subject in ("bees", "orchids") for page in pages_on(subject, 35, label="bread", every=every)]
    pages = [*mixed, *pages_on("golf", 120, label="golf", every=every)]
    assert found(SPORTS, pages) == [("Bees", "split", ("bread",)), ("Orchid", "split", ("bread",))]


def test_pages_beyond_the_sample_join_their_groups_and_a_small_subject_is_not_lost(monkeypatch):
    monkeypatch.setattr(communities, "SAMPLE_PAGES", 200)
    pages = [*pages_on("bees", 200), *pages_on("curling", 20), *pages_on("odd", 900)]
    bees, curling = discover(Taxonomy(), pages).proposals
    assert (subjects_of(bees), subjects_of(curling)) == ({"bees"}, {"curling"})
    assert bees.page_count >= 190
    assert curling.page_count >= 15


def test_a_proposal_describes_its_pages_and_survives_json():
    pages = [*known_pages(), *pages_on("curling", 20, stopped=("sports",))]
    [proposal] = discover(SPORTS, pages).proposals
    assert (proposal.page_count, proposal.site_count, len(set(proposal.pages))) == (20, 20, 20)
    assert {*proposal.typical, *proposal.borderline} < set(proposal.pages)
    assert set(proposal.typical).isdisjoint(proposal.borderline)
    assert {neighbour.id for neighbour in proposal.nearest} == {"golf", "tennis", "bread"}
    assert 0 < proposal.score <= 1
    own = [point for point in proposal.map if not point.category]
    others = [point for point in proposal.map if point.category]
    assert {point.url for point in own} == set(proposal.pages)
    assert all(0 <= point.x <= 1 and 0 <= point.y <= 1 for point in proposal.map)
    for point in own:
        nearest = min((p for p in own + others if p != point), key=lambda p: abs(p.x - point.x) + abs(p.y - point.y))
        assert nearest in own
    assert msgspec.json.decode(msgspec.json.encode(proposal), type=Proposal) == proposal


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("count", [0, 10])
def test_too_few_pages_give_a_plain_reason(method, count):
    result = discover(SPORTS, pages_on("bees", count), method=method)
    assert (result.proposals, result.reason) == ([], f"too few pages: a proposal needs 11, and there are {count}")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("text", ["", "the of and", "{word}", "{word} \ud800 \x00", "same {word}"])
@pytest.mark.parametrize("label", [None, "golf", "gone"])
def test_pages_with_next_to_no_words_are_no_error(method, text, label):
    words = [first + second for first in "bcdfgjkq" for second in "qvwxzjkh"]
    filing = {"labels": [(label, 0.9)]} if label else {"negative_of": ["root"]}
    pages = [FiledPage(Document(f"http://{w}.test/", w, text=text.format(word=w)), **filing) for w in words]
    result = discover(SPORTS, pages, method=method)
    assert bool(result.reason) != bool(result.proposals)
    assert "same" in text or not result.proposals


def test_an_unknown_method_is_refused():
    with pytest.raises(UserError, match="default or lee-shin"):
        discover(SPORTS, [], method="kmeans")


def test_importing_the_package_loads_no_numerical_library():
    code = "import sys, categorizer.discovery; sys.exit(bool({'numpy', 'scipy', 'sklearn'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
