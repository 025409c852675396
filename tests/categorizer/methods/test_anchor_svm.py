import numpy as np
import pytest
from scipy.sparse import csr_array

from categorizer.document import Document, LinkContext
from categorizer.labeller import Labeller
from categorizer.methods.anchor_svm import AnchorSvm, Svm, select_features
from categorizer.model import Corpus
from taxonomy.errors import UserError
from tests.support.method_corpus import TAXONOMY, corpus, examples, flat


def given(links, text=None, **options):
    """A model of one category whose SVMs have these weights and no bias."""
    parts = {"a": {"links": Svm(links, 0), "text": Svm(text or {}, 0)}}
    return AnchorSvm(flat("a"), AnchorSvm.Options(**options), ["links", "text"], parts)


def linked(anchor, text=""):
    return Document(text=text, inbound=[LinkContext(anchor)])


@pytest.mark.parametrize(
    ("links", "text", "expected"),
    [(-0.4, 0.5, 0.5), (-0.4, 0.3, -0.4), (-0.4, -2, -0.4), (-1.2, 3, -1.2), (0.2, -3, 0.2), (0.2, 3, 0.2)],
)
def test_only_a_stronger_positive_overturns_and_only_an_uncertain_negative(links, text, expected):
    model, document = given({"x": links}, {"y": text}), linked("x", "y")
    assert model.outputs([document])[0, 0] == pytest.approx(expected)
    assert [reason.field for reason in model.explain(document, "a")] == ["links" if expected == links else "text"]


def test_a_page_without_links_is_judged_on_its_text():
    assert given({"x": 1}, {"y": -2}).outputs([Document(text="y")])[0, 0] == -2


@pytest.mark.parametrize(("reach", "expected"), [(25, 1 + 2 + 4), (2, 1 + 2), (0, 1)])
def test_the_virtual_document_reaches_25_words_either_side(reach, expected):
    link = LinkContext("anchor", before="beyond edge" + " w" * 23 + " near", after="w " * 25 + "beyond")
    model = given({"anchor": 1, "near anchor w": 2, "edge": 4, "beyond": 8}, context_words=reach)
    assert model.outputs([Document(inbound=[link])])[0, 0] == expected


def test_no_phrase_spans_two_links():
    assert given({"x y": 1}).outputs([Document(inbound=[LinkContext("x"), LinkContext("y")])])[0, 0] == 0


def test_the_uncertain_band_feeds_review():
    model = given({"sure": 1.5, "against": -1.1, "leaning": -0.75, "torn": 0.1})
    found = Labeller(flat("a"), model).label([linked(word) for word in ("sure", "against", "leaning", "torn")])
    assert [labelling.uncertainty for labelling in found] == pytest.approx([0, 0, 0.25, 0.9], abs=1e-3)


def test_features_pass_either_frequency_threshold_and_are_ranked_by_entropy_loss():
    positive = np.arange(20) < 10
    in_positives_and_negatives = [(2, 0), (5, 0), (0, 9), (10, 10), (0, 3)]
    columns = [[i < p for i in range(10)] + [i < n for i in range(10)] for p, n in in_positives_and_negatives]
    presence = csr_array(np.array(columns, np.float32).T)
    for limit, expected in ((10, [2, 1]), (1, [2])):
        options = AnchorSvm.Options(positive_share=0.3, negative_share=0.4, features=limit)
        assert select_features(presence, presence.sum(axis=0), positive, options).tolist() == expected


def test_a_phrase_tells_apart_what_its_words_cannot():
    model = AnchorSvm.fit(flat("a", "b"), examples(a="ice hockey|ice hockey", b="hockey ice|hockey ice"))
    assert model.template("a")[0].term == "ice hockey"


def test_without_links_the_combination_says_so_and_links_alone_refuse():
    unlinked, said = examples(a="puck|puck", b="oven|oven").examples, []
    AnchorSvm.fit(flat("a", "b"), Corpus(unlinked, report=said.append))
    assert "full text alone" in said[0]
    with pytest.raises(UserError, match="inbound links"):
        AnchorSvm.fit(flat("a", "b"), Corpus(unlinked), AnchorSvm.Options(source="links"))
    with pytest.raises(UserError, match="needs examples"):
        AnchorSvm.fit(TAXONOMY, Corpus(pages=corpus().pages))
