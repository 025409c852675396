"""What the default method does beyond the contract of all methods."""

import numpy as np
import pytest
from msgspec.structs import replace

from categorizer.document import Document, LinkContext
from categorizer.focus import link_priorities
from categorizer.labeller import Labeller
from categorizer.methods.default import TemplateModel
from categorizer.model import Corpus, Example
from taxonomy.errors import UserError
from taxonomy.graph import Category, Taxonomy
from tests.support.method_corpus import FILLER, LEARNED, TAXONOMY, corpus, edited, examples, flat, page

WRITTEN = Taxonomy(
    [
        Category("sports", "Sports", keywords=("team", "league")),
        Category("hockey", "Hockey", ("sports",)),
        Category("ice", "Ice hockey", ("hockey",), keywords=("puck", "power play")),
        Category("field", "Field hockey", ("hockey",)),
        Category("food", "Food and drink"),
    ]
)
PADDING = " ".join(f"{a}{b}o" for a in "bcdfgk" for b in "lmnprz")


def labels(model, taxonomy, document):
    return {label.id for label in Labeller(taxonomy, model).label([document])[0].labels}


def unreadable():
    raise AssertionError("the store was read")


@pytest.fixture(scope="module")
def trained():
    return TemplateModel.fit(TAXONOMY, corpus())


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        ("Ice hockey", "Ice hockey is played with a puck.", {"ice"}),
        ("Hockey", "Hockey is a family of games. Hockey is old.", {"hockey"}),
        ("Curling", "A sport for two teams on ice. Each team in the league throws stones.", {"sports"}),
        ("Drinks", "Cold drinks, and how to mix a drink.", {"food"}),
        ("Ice", "Ice is frozen water, and has the power to split rock.", set()),
    ],
)
def test_names_and_keywords_label_with_no_training(title, text, expected):
    model = TemplateModel.fit(WRITTEN, Corpus())
    assert labels(model, WRITTEN, Document(title=title, text=f"{text} {PADDING}")) == expected


def test_a_bare_number_in_a_name_matches_no_other_number():
    taxonomy = Taxonomy([Category("young", "Children 4-11"), Category("f1", "Formula 1")])
    model = TemplateModel.fit(taxonomy, Corpus())
    assert labels(model, taxonomy, Document(text="It weighs 2.33 tons, or 5.12 with 7.25 of fuel.")) == set()
    assert labels(model, taxonomy, Document(text="Formula 1 results")) == {"f1"}


@pytest.mark.parametrize(
    "taxonomy",
    [
        flat("tennis", "skiing"),
        Taxonomy([Category("a", "A"), Category("tennis", "B", ("a",)), Category("skiing", "C", ("a",))]),
    ],
    ids=["two leaves", "one top category"],
)
def test_words_that_all_examples_share_earn_no_label(taxonomy):
    known = [Example(page(i, subject), frozenset([subject])) for subject in ("tennis", "skiing") for i in range(16)]
    model = TemplateModel.fit(taxonomy, Corpus(known))
    assert labels(model, taxonomy, page(100, "tennis")) == {"tennis"}
    assert labels(model, taxonomy, Document(text=" ".join(FILLER))) == set()
    assert [labels(model, taxonomy, page(i, "tax")) for i in range(10)] == [set()] * 10


def test_chinese_and_japanese_are_learned_from_examples():
    taxonomy = flat("a", "b")
    model = TemplateModel.fit(
        taxonomy, examples(a="冰球比赛今晚开始|冰球队赢得比赛", b="パンを焼く方法|おいしいパンを焼く店")
    )
    assert labels(model, taxonomy, Document(text="冰球比赛结束")) == {"a"}
    assert labels(model, taxonomy, Document(text="家でパンを焼く")) == {"b"}


def test_a_page_on_two_subjects_gets_both(trained):
    assert labels(trained, TAXONOMY, page(100, "hockey", "baking")) == {"hockey", "baking"}


def test_links_alone_label_a_page_and_are_named_as_the_reason(trained):
    document = Document(inbound=page(100, "tennis").inbound)
    assert labels(trained, TAXONOMY, document) == {"tennis"}
    reasons = trained.explain(document, "tennis")
    assert {reason.field for reason in reasons} <= {"inbound anchors", "inbound headings", "link context"}
    column = trained.templates.columns.filing.index("tennis")
    assert sum(reason.weight for reason in reasons) == pytest.approx(trained.margins([document])[0, column], abs=1e-3)


def test_a_merged_category_keeps_the_pages_of_both(trained):
    new = Taxonomy((category for category in TAXONOMY if category.id != "skiing"), {"skiing": "tennis"})
    revised = trained.revise(TAXONOMY, new, unreadable)
    assert [labels(revised, new, page(100, subject)) for subject in ("skiing", "tennis")] == [{"tennis"}] * 2


def test_a_moved_category_takes_its_pages_from_its_old_parent(trained):
    new = edited(TAXONOMY, "skiing", parents=("sports",))
    revised = trained.revise(TAXONOMY, new, unreadable)
    assert Labeller(new, revised).label([page(100, "skiing")])[0].paths == ["Sports > Skiing"]


def test_a_new_keyword_counts_in_a_trained_category(trained):
    new = edited(TAXONOMY, "tennis", keywords=("padel",))
    document = Document(text="padel")
    assert labels(trained, TAXONOMY, document) == set()
    assert labels(trained.revise(TAXONOMY, new, unreadable), new, document) == {"tennis"}


def test_a_term_corrected_to_zero_leaves_the_template(trained):
    new = edited(TAXONOMY, "tennis", terms={"Rackets": 0})
    assert "racket" in {reason.term for reason in trained.template("tennis")}
    for model in trained.revise(TAXONOMY, new, unreadable), TemplateModel.fit(new, corpus()):
        assert "racket" not in {reason.term for reason in model.template("tennis", 1000)}


@pytest.mark.parametrize("learned", [LEARNED, ()], ids=["trained", "names only"])
def test_an_approved_category_takes_pages_like_its_own_and_leaves_the_rest(learned):
    model = TemplateModel.fit(TAXONOMY, corpus() if learned else Corpus())
    new = Taxonomy([*TAXONOMY, Category("new", "Proposal", ("sports",))])
    own = [Example(page(i, "sailing"), frozenset(["new"])) for i in range(12)]
    stored = [page(i, subject) for i in range(20, 26) for subject in ("sailing", "chess", *LEARNED)]
    revised = model.revise(TAXONOMY, new, lambda: Corpus([*(corpus().examples if learned else ()), *own], stored))
    found = [labels(revised, new, document) for document in stored]
    assert found == [{"new"} if d.title == "sailing" else labels(model, TAXONOMY, d) for d in stored]
    old_columns = [revised.templates.columns.owners.index(id_) for id_ in model.templates.columns.owners]
    assert revised.margins(stored)[:, old_columns] == pytest.approx(model.margins(stored), abs=1e-4)


def test_a_split_leaf_passes_its_pages_to_its_children(trained):
    new = Taxonomy([*TAXONOMY, Category("match", "A", ("tennis",))])
    own = [Example(page(i, "tennis", "chess"), frozenset(["match"])) for i in range(12)]
    revised = trained.revise(TAXONOMY, new, lambda: Corpus([*corpus().examples, *own]))
    assert labels(revised, new, page(100, "tennis", "chess")) == {"match"}
    assert labels(revised, new, page(100, "tennis")) == {"tennis"}


def test_the_order_of_the_corpus_does_not_matter(trained):
    backwards = Corpus(corpus().examples[::-1], corpus().pages[::-1])
    assert np.array_equal(TemplateModel.fit(TAXONOMY, backwards).score(corpus().pages), trained.score(corpus().pages))


@pytest.mark.parametrize("categories", [["gone"], [], ["tennis"]])
def test_examples_with_nothing_to_learn_from_are_no_crash(categories):
    empty = [Example(Document(), frozenset(categories))] * 120
    assert np.isfinite(TemplateModel.fit(TAXONOMY, Corpus(empty)).score([page(1, "tennis")])).all()


def test_a_hub_shapes_no_template(trained):
    hub = replace(page(1, "sailing"), hub=True)
    model = TemplateModel.fit(TAXONOMY, Corpus(corpus().examples, [*corpus().pages, hub]))
    assert model.template("tennis") == trained.template("tennis")


def test_focus_prefers_telling_anchors_and_relevant_sources(trained):
    links = [("http://a.test/1", LinkContext("racket serve")), ("http://a.test/2", LinkContext("flour"))]
    sources = [page(1, "tennis"), Document(), page(1, "baking")]
    labeller = Labeller(TAXONOMY, trained)
    on_topic, none, off_topic = link_priorities(labeller, "sports", sources, [links, [], links])
    assert 1 >= on_topic[0] > on_topic[1] > off_topic[1] >= 0
    assert (len(none), link_priorities(labeller, "sports", [], [])) == (0, [])
    with pytest.raises(UserError, match="no category 'polo'"):
        link_priorities(labeller, "polo", [], [])
