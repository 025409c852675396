import numpy as np
import pytest

from categorizer.document import Document
from categorizer.label import Decisions, Label
from categorizer.labeller import BATCH, Labeller
from categorizer.model import Model
from taxonomy.graph import ROOT, Category, Taxonomy
from tests.support.method_corpus import edited

TAXONOMY = Taxonomy(
    [
        Category("sports", "Sports"),
        Category("winter", "Winter"),
        Category("hockey", "Hockey", ("sports",)),
        Category("ice", "Ice hockey", ("hockey", "winter")),
        Category("golf", "Golf", ("sports",)),
    ],
    {"links": "golf", "polo": None},
)


class Dictated(Model):
    """Reads its scores from the page. Its columns are in an order of their own, and one is no category."""

    fit = explain = template = state = from_state = None

    def __init__(self, leaf_cancels_internal=False):
        self.categories = ["ice", "gone", "golf", "winter", "sports", "hockey"]
        self.thresholds = np.full(6, 0.5, np.float32)
        self.leaf_cancels_internal = leaf_cancels_internal

    def score(self, documents):
        pages = [dict(pair.split("=") for pair in document.text.split()) for document in documents]
        return np.array([[float(page.get(id_, 0)) for id_ in self.categories] for page in pages], np.float32)


def label(text, pinned=(), forbidden=(), taxonomy=TAXONOMY, model=None):
    decisions = [Decisions(frozenset(pinned), frozenset(forbidden))]
    return Labeller(taxonomy, model or Dictated()).label([Document(text=text)], decisions)[0]


def ids(labels):
    return [label.id for label in labels]


def test_the_most_specific_matches_are_the_labels_best_first():
    found = label("sports=1 hockey=.9 ice=.7 golf=.812345 gone=1")
    assert found.labels == [Label("golf", "Golf", 0.8123), Label("ice", "Ice hockey", 0.7)]
    assert found.ancestors == ["hockey", "sports", "winter"]
    assert found.paths == ["Sports > Golf", "Sports > Hockey > Ice hockey", "Winter > Ice hockey"]
    assert (ids(found.candidates), found.negative_of) == (["golf", "ice"], [])


def test_a_match_that_stops_at_a_parent_is_its_negative_example():
    found = label("sports=.9 hockey=.9 ice=.1 golf=.05")
    assert (ids(found.labels), found.negative_of) == (["hockey"], ["hockey"])
    assert ids(found.candidates) == ["hockey", "golf", "winter"]


def test_a_page_with_no_match_still_has_candidates():
    found = label("golf=.2")
    assert (found.labels, found.negative_of, found.candidates[0].id) == ([], [ROOT], "golf")


@pytest.mark.parametrize(("cancels", "expected"), [(False, ["winter", "golf"]), (True, ["golf"])])
def test_a_leaf_cancels_internal_matches_if_the_method_says_so(cancels, expected):
    assert ids(label("winter=.9 golf=.8", model=Dictated(cancels)).labels) == expected


def test_a_curators_threshold_replaces_the_models():
    assert ids(label("golf=.2", taxonomy=edited(TAXONOMY, "golf", threshold=0.1)).labels) == ["golf"]
    assert label("golf=.8", taxonomy=edited(TAXONOMY, "golf", threshold=0.9)).labels == []


def test_forbidding_a_category_forbids_its_descendants():
    found = label("sports=1 hockey=1 ice=1", forbidden=["hockey"])
    assert (ids(found.labels), found.negative_of) == (["sports"], ["sports"])
    assert not {"hockey", "ice"} & set(ids(found.candidates))


def test_a_pin_wins_and_follows_merges():
    found = label("sports=1 ice=.9", pinned=["links", "polo"])
    assert found.labels == [Label("golf", "Golf", 1, "curator"), Label("ice", "Ice hockey", 0.9)]
    assert found.candidates[0] == found.labels[0]
    assert ids(label("ice=1", pinned=["hockey"]).labels) == ["hockey"]


def test_decisions_stay_with_their_pages_across_batches():
    decisions = [None] * (BATCH + 1) + [Decisions(pinned=frozenset(["golf"]))]
    found = Labeller(TAXONOMY, Dictated()).label([Document()] * len(decisions), decisions)
    assert [index for index, labelling in enumerate(found) if labelling.labels] == [BATCH + 1]


def test_a_page_near_a_threshold_is_the_most_uncertain():
    assert label("golf=.52").uncertainty > label("golf=.8").uncertainty > label("golf=1").uncertainty == 0
