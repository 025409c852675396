import random
from dataclasses import replace

import pytest
from sklearn.model_selection import cross_val_score

from categorizer.estimator import Categorizer
from categorizer.evaluation import evaluate, fit_and_measure, why_worse
from categorizer.folds import assign_folds
from categorizer.label import Label, Labelling
from categorizer.methods import METHODS
from categorizer.model import Corpus, Example
from categorizer.quality import Confusion, Counts, measure
from taxonomy.errors import UserError
from tests.support.method_corpus import LEARNED, TAXONOMY, corpus, page


def given(*ids):
    labels = [Label(id_, id_, 1) for id_ in ids]
    return Labelling(labels, labels, [], [], [], 0)


def test_figures_count_ancestors():
    truths = [frozenset(ids) for ids in (["tennis"], ["hockey"], [])]
    quality = measure(TAXONOMY, truths, [given("tennis"), given("tennis"), given("baking")])
    assert (quality.top1, quality.overall) == (0.5, Counts(examples=5, labelled=5, right=3))
    assert (quality.categories["tennis"].precision, quality.categories["sports"].f1) == (0.5, 1)
    assert quality.confusions == [Confusion("hockey", "tennis", 1), Confusion("root", "baking", 1)]


def test_folds_keep_groups_together_unless_a_category_has_only_one():
    examples = [replace(example, group=str(index % 4)) for index, example in enumerate(corpus().examples)]
    assert len({(e.group, fold) for e, fold in zip(examples, assign_folds(examples), strict=True)}) == 4
    by_subject = [replace(example, group=example.document.title) for example in examples]
    assert assign_folds(by_subject).tolist() == assign_folds(by_subject, by="page").tolist()
    with pytest.raises(UserError, match="two groups"):
        assign_folds(corpus().examples, by="group")


def shuffled(examples):
    categories = random.Random(0).sample([example.categories for example in examples], len(examples))
    return [Example(example.document, ids) for example, ids in zip(examples, categories, strict=True)]


def test_evaluation_is_on_held_out_examples():
    assert evaluate(TAXONOMY, corpus(), folds=2).top1 == 1
    assert evaluate(TAXONOMY, Corpus(shuffled(corpus().examples)), folds=2).top1 < 0.5
    with pytest.raises(UserError, match="two examples"):
        evaluate(TAXONOMY, Corpus())


def test_only_a_clearly_worse_model_is_objected_to():
    examples = corpus().examples
    good, bad = (fit_and_measure(TAXONOMY, Corpus(e)) for e in (examples, shuffled(examples)))
    assert "held-out examples" in why_worse(bad, good, TAXONOMY, examples)
    assert why_worse(good, bad, TAXONOMY, examples) is None
    assert why_worse(good, good, TAXONOMY, examples) is None
    assert why_worse(bad, bad, TAXONOMY, shuffled(examples)) is None, "knowing the examples by heart is no merit"


@pytest.mark.parametrize("method", METHODS)
def test_every_method_is_an_estimator(method):
    subjects = [subject for subject in LEARNED for _ in range(16)]
    documents = [page(index, subject) for index, subject in enumerate(subjects)]
    assert cross_val_score(Categorizer(method), documents, subjects, cv=2).min() > 0.9


def test_an_estimator_takes_texts_and_numbered_classes():
    estimator = Categorizer().fit(["puck rink", "puck goalie", "flour oven", "flour yeast"], [7, 7, 3, 3])
    assert estimator.predict(["a puck", "some flour"]).tolist() == [7, 3]
    with pytest.raises(UserError, match="not in the taxonomy"):
        Categorizer(taxonomy=TAXONOMY).fit(["puck"], ["polo"])
