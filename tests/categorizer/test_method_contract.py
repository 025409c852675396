"""What every registered method must do."""

import msgspec
import numpy as np
import pytest

from categorizer.document import Document, LinkContext
from categorizer.labeller import Labeller
from categorizer.methods import METHODS, model_class, parse_options
from categorizer.model import Corpus
from categorizer.model_file import dump_model, load_model
from categorizer.text import words
from taxonomy.errors import UserError
from taxonomy.graph import ROOT, Category, Taxonomy
from tests.support.method_corpus import LEARNED, SUBJECTS, TAXONOMY, corpus, edited, page

UNSEEN = [page(100, subject) for subject in LEARNED]
ODD = [
    Document(),
    Document(title="hockey"),
    Document(inbound=[LinkContext("")]),
    Document(text="冰球 \x00 🏒 the of " * 500, inbound=[LinkContext("冰球", "\n", "\n", "\n")]),
]


@pytest.fixture(scope="module", params=METHODS)
def model(request):
    return model_class(request.param).fit(TAXONOMY, corpus())


def labels(model, documents, taxonomy=TAXONOMY):
    return [{label.id for label in found.labels} for found in Labeller(taxonomy, model).label(documents)]


def score_of(model, document, category):
    return model.score([document])[0, model.categories.index(category)]


def unreadable():
    raise AssertionError("the store was read")


def test_there_is_a_score_from_0_to_1_for_every_category(model):
    scores = model.score([*UNSEEN, *ODD])
    assert sorted(model.categories) == sorted(TAXONOMY.ids)
    assert scores.shape == (len(UNSEEN) + len(ODD), len(TAXONOMY))
    assert scores.dtype == model.thresholds.dtype == np.float32
    assert model.thresholds.shape == (len(TAXONOMY),)
    for values in (scores, model.uncertainty(scores, model.thresholds)):
        assert ((values >= 0) & (values <= 1)).all()


def test_an_empty_batch_has_no_rows(model):
    assert model.score([]).shape == (0, len(TAXONOMY))


def test_a_row_does_not_depend_on_its_batch(model):
    documents = [*ODD, *UNSEEN]
    assert model.score(documents) == pytest.approx(np.vstack([model.score([d]) for d in documents]), abs=1e-6)


def test_unseen_pages_get_their_categories(model):
    assert labels(model, UNSEEN) == [{subject} for subject in LEARNED]
    assert [found.candidates[0].id for found in Labeller(TAXONOMY, model).label(UNSEEN)] == list(LEARNED)


def test_a_page_on_two_subjects_has_both_as_candidates(model):
    [found] = Labeller(TAXONOMY, model).label([page(100, "hockey", "baking")])
    assert {label.id for label in found.candidates[:2]} == {"hockey", "baking"}


def test_each_parent_learns_from_a_shared_child(model):
    hockey, baking = page(100, "hockey"), page(100, "baking")
    for parent in ("sports", "winter"):
        assert score_of(model, hockey, parent) > score_of(model, baking, parent) + 0.2


def test_a_page_off_topic_is_a_negative_example_of_the_root(model):
    found = Labeller(TAXONOMY, model).label([page(100, "tax"), page(100, "sailing"), Document()])
    assert [labelling.negative_of for labelling in found] == [[ROOT]] * 3


def test_the_same_input_gives_the_same_model(model):
    assert dump_model(type(model).fit(TAXONOMY, corpus())) == dump_model(model)


def test_a_saved_model_scores_and_explains_the_same(model):
    loaded = load_model(dump_model(model))
    assert (type(loaded), loaded.categories, loaded.options) == (type(model), model.categories, model.options)
    assert np.array_equal(loaded.score([*UNSEEN, *ODD]), model.score([*UNSEEN, *ODD]))
    assert np.array_equal(loaded.thresholds, model.thresholds)
    assert loaded.template("hockey") == model.template("hockey")
    assert loaded.explain(UNSEEN[0], "hockey") == model.explain(UNSEEN[0], "hockey")


def test_templates_and_explanations_name_the_subject(model):
    assert 1 <= len(model.template("tennis", limit=3)) <= 3
    for reasons in (model.template("tennis"), model.explain(page(100, "tennis"), "tennis")):
        assert set(words(" ".join(reason.term for reason in reasons[:5]))) & set(SUBJECTS["tennis"].split())
        assert reasons[0].weight == max(reason.weight for reason in reasons) > 0
    assert model.explain(Document(), "tennis") == []


def test_a_rename_a_move_and_a_removal_need_no_learning(model):
    before = dump_model(model)
    new = edited(edited(TAXONOMY, "tennis", name="Lawn games"), "skiing", parents=("sports", "winter"))
    new = Taxonomy((category for category in new if category.id != "baking"), {"baking": None})
    revised = model.revise(TAXONOMY, new, unreadable)
    assert sorted(revised.categories) == sorted(new.ids)
    assert labels(revised, UNSEEN, new) == [{"hockey"}, {"tennis"}, {"skiing"}, set()]
    assert dump_model(model) == before


def test_a_new_category_is_learned_from_its_examples(model):
    new = Taxonomy([*TAXONOMY, Category("chess", "Chess")])
    revised = model.revise(TAXONOMY, new, lambda: corpus([*LEARNED, "chess"]))
    assert labels(revised, [*UNSEEN, page(100, "chess")], new) == [{subject} for subject in (*LEARNED, "chess")]


def test_a_new_category_with_only_a_name_harms_no_other(model):
    new = Taxonomy([*TAXONOMY, Category("squash", "Squash", ("sports",))])
    revised = model.revise(TAXONOMY, new, Corpus)
    assert np.isfinite(revised.score([*UNSEEN, *ODD])).all()
    assert labels(revised, UNSEEN, new) == [{subject} for subject in LEARNED]


def test_a_category_that_gains_examples_is_learned_again(model):
    gained = corpus([*LEARNED, "chess"])
    moved = [type(e)(e.document, frozenset({"curling"})) if "chess" in e.categories else e for e in gained.examples]
    revised = model.revise(TAXONOMY, TAXONOMY, lambda: Corpus(moved), relearn=["curling"])
    assert labels(revised, [page(100, "chess")]) == [{"curling"}]


def test_a_curators_terms_move_the_score_and_can_be_taken_back(model):
    text = "tennis report padel"
    document = Document(text=text, inbound=[LinkContext(text)])
    corrected = edited(TAXONOMY, "tennis", terms={"padel": 1})
    revised = model.revise(TAXONOMY, corrected, corpus)
    for learned in (revised, type(model).fit(corrected, corpus())):
        assert score_of(learned, document, "tennis") > score_of(model, document, "tennis")
    restored = revised.revise(corrected, TAXONOMY, corpus)
    assert score_of(restored, document, "tennis") == pytest.approx(score_of(model, document, "tennis"), abs=0.01)


@pytest.mark.parametrize("taxonomy", [TAXONOMY, Taxonomy()], ids=["categories", "no categories"])
@pytest.mark.parametrize("examples", [0, 1])
def test_too_little_to_learn_from_is_no_crash(model, taxonomy, examples):
    try:
        learned = type(model).fit(taxonomy, Corpus(corpus().examples[: examples * bool(taxonomy)]))
    except UserError as error:
        assert "\n" not in str(error)
    else:
        assert np.isfinite(learned.score([*UNSEEN, *ODD])).all()


def test_every_option_can_be_typed(model):
    typed = {name: str(value) for name, value in msgspec.structs.asdict(model.options).items() if value is not None}
    assert parse_options(model.method, typed) == type(model).Options()
