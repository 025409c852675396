from math import hypot, log

import numpy as np
import pytest

from categorizer.document import Document
from categorizer.labeller import Labeller
from categorizer.methods.lee_shin import LeeShin, page_vectors
from categorizer.model import Corpus
from taxonomy.errors import UserError
from taxonomy.graph import Category, Taxonomy
from tests.support.method_corpus import edited, examples, flat


def weights(model, category):
    return {reason.term: reason.weight for reason in model.template(category)}


def test_a_page_vector_is_tf_idf_with_the_title_weighted_above_the_body():
    documents = [Document(title="Skating", text="the skating rink, a rink, and ice"), Document(text="ice skates")]
    vectors, terms = page_vectors([*documents, Document(text="ice")])
    expected = {"skates": (0.3 + 0.7) * log(4 / 2), "rink": 2 * 0.3 * log(4 / 1), "ice": 0.3 * log(4 / 3)}
    length = hypot(*expected.values())
    assert dict(zip(terms, vectors.toarray()[0], strict=True)) == pytest.approx(
        {t: w / length for t, w in expected.items()}
    )


def test_only_the_top_twenty_terms_are_kept():
    vectors, terms = page_vectors([Document(text=" ".join(f"w{i}x " * i for i in range(1, 31))), Document()])
    assert set(terms) == {f"w{i}x" for i in range(11, 31)}
    assert np.diff(vectors.indptr).tolist() == [20, 0]


def test_the_stemmer_is_porters():
    assert len(page_vectors([Document(text="generous general")])[1]) == 1  # Snowball keeps these apart


def test_stems_stop_words_and_field_weights_are_adjustable():
    options = LeeShin.Options(stem=False, stop_words=False, title_weight=0, emphasis_weight=1)
    _, terms = page_vectors([Document(title="title", text="the skate skates", emphasis="bold")], options)
    assert set(terms) == {"the", "skate", "skates", "bold"}
    with pytest.raises(UserError, match="above 0"):
        LeeShin.fit(flat("a"), Corpus(), LeeShin.Options(body_weight=0, title_weight=0))


def test_a_template_is_the_centroid_of_the_examples_and_the_score_a_cosine():
    model = LeeShin.fit(flat("a", "b"), examples(a="puck|puck|rink", b="oven"))
    assert weights(model, "a") == pytest.approx({"puck": 2 / 5**0.5, "rink": 1 / 5**0.5})
    assert model.score([Document(text="pucks")])[0] == pytest.approx([2 / 5**0.5, 0])
    assert model.thresholds == pytest.approx([0.6, 0.6])


def test_search_hits_stand_in_for_examples():
    pages = [Document("1", text="hockey puck"), Document("2", text="oven"), Document("3", text="hockey menu", hub=True)]
    assert set(weights(LeeShin.fit(flat("hockey"), Corpus(pages=pages)), "hockey")) == {"hockey", "puck"}
    names_only = LeeShin.fit(flat("hockey"), Corpus(pages=pages), LeeShin.Options(search_hits=0))
    assert weights(names_only, "hockey") == {"hockey": 1}


def test_a_curator_adds_removes_and_opposes_words():
    taxonomy = edited(flat("a", "b"), "a", terms={"Rinks": 0, "goalie": 1, "field": -1})
    model = LeeShin.fit(taxonomy, examples(a="puck|puck|rink", b="oven"))
    assert weights(model, "a") == pytest.approx({"puck": 3**-0.5, "goalie": 3**-0.5, "field": -(3**-0.5)})


@pytest.mark.parametrize(("cancels", "expected"), [(True, {"oven"}), (False, {"oven", "hockey"})])
def test_a_leaf_match_cancels_internal_matches_in_other_branches(cancels, expected):
    taxonomy = Taxonomy([Category("hockey", "hockey"), Category("ice", "ice", ("hockey",)), Category("oven", "oven")])
    model = LeeShin.fit(taxonomy, Corpus(), LeeShin.Options(leaf_cancels_internal=cancels))
    [found] = Labeller(taxonomy, model).label([Document(text="hockey oven")])
    assert {label.id for label in found.labels} == expected


def test_a_merge_relearns_only_the_category_that_remains():
    old, corpus = flat("a", "b", "c"), examples(a="puck", b="rink", c="oven")
    new = Taxonomy(flat("a", "c"), {"b": "a"})
    revised = LeeShin.fit(old, corpus).revise(old, new, lambda: examples(a="puck", b="rink", c="changed"))
    assert (set(weights(revised, "a")), set(weights(revised, "c"))) == ({"puck", "rink"}, {"oven"})
