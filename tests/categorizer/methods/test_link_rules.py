import numpy as np
import pytest
from scipy.sparse import csc_array, csr_array

from categorizer.document import Document, LinkContext
from categorizer.methods.link_rules import LinkRules
from categorizer.methods.link_rules.ripper import Ripper
from categorizer.methods.link_rules.voting import combine
from categorizer.model import Corpus, Example
from taxonomy.errors import UserError
from tests.support.method_corpus import edited, examples, flat


def planted(noise):
    """Positive where (0 and 1) or (2 and 3 and 4), with some labels flipped."""
    random = np.random.default_rng(1)
    rows = random.random((3000, 30)) < 0.35
    positive = (rows[:, :2].all(axis=1) | rows[:, 2:5].all(axis=1)) ^ (random.random(3000) < noise)
    return csc_array(rows.astype(np.float32)), positive


def test_ripper_recovers_planted_rules():
    assert sorted(map(sorted, Ripper(*planted(0)).learn())) == [[0, 1], [2, 3, 4]]


def test_ripper_prunes_away_noise():
    """150 labels are wrong. Growing alone would fit them all."""
    ripper = Ripper(*planted(0.05))
    true, spurious = np.split(np.array(sorted(map(frozenset, ripper.learn()), key=len)), [2])
    assert true.tolist() == [{0, 1}, {2, 3, 4}]
    assert sum(ripper.covered(tuple(rule)).sum() for rule in spurious) < 15


def test_ripper_without_features_has_no_rules():
    assert Ripper(csc_array((4, 0)), np.array([True, True, False, False])).learn() == []


# Links by categories A, B and C; the last three links fall to the default rule, which says C.
CONFIDENCE = np.array([[0.9, 0.6, 0], [0, 0.6, 0], [0, 0.7, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0]], np.float32)


@pytest.mark.parametrize(
    ("scheme", "expected"),
    [
        ("vote-all", [1 / 6, 2 / 6, 3 / 6]),
        ("vote", [1 / 3, 2 / 3, 0]),
        ("weight", [0.9 / 3, 1.9 / 3, 0]),
        ("norm", [0.6 / 3, 2.4 / 3, 0]),
        ("max", [0.9, 0.7, 0]),
    ],
)
def test_the_five_voting_schemes(scheme, expected):
    assert combine(scheme, CONFIDENCE, csr_array(np.eye(3)), np.ones(3), default=2) == pytest.approx(expected)


def test_a_tie_goes_to_the_larger_category():
    votes = combine("vote", np.array([[0.8, 0.8]]), csr_array(np.eye(2)), np.array([1, 5]), default=0)
    assert votes.tolist() == [0, 1]


@pytest.mark.parametrize(("scheme", "expected"), [("vote", 1), ("norm", 1), ("weight", 2.2 / 3), ("max", 0.9)])
def test_a_parent_has_the_support_of_its_children(scheme, expected):
    below = csr_array(np.array([[1, 0, 0], [0, 1, 0], [1, 1, 1]]))
    assert combine(scheme, CONFIDENCE, below, np.ones(3), default=0)[2] == pytest.approx(expected)


@pytest.fixture(scope="module")
def departments():
    """The word "advisor" marks faculty only in the paragraph: in a heading it marks students."""

    def pages(category, count, link):
        return [
            Example(Document(f"{category}{i}", inbound=[link(f"{category}{i}")] * 2), frozenset({category}))
            for i in range(count)
        ]

    faculty = pages("faculty", 9, lambda name: LinkContext(name, before="my advisor"))
    return Corpus(faculty + pages("student", 14, lambda name: LinkContext(name, "advisor", before="my")))


def test_each_link_is_an_example_and_rules_print_with_their_laplace_confidence(departments):
    model = LinkRules.fit(flat("faculty", "student"), departments)
    assert [(r.term, r.weight) for r in model.template("faculty")] == [('"advisor" in paragraph', 19 / 20)]
    assert [(r.term, r.weight) for r in model.template("student")] == [('"advisor" in headings', 29 / 30)]


def test_a_page_that_no_rule_covers_leans_to_the_largest_category_without_a_label(departments):
    faculty, student = LinkRules.fit(flat("faculty", "student"), departments).score([Document(text="advisor")])[0]
    assert faculty < student < 0.001


def test_feature_sets_can_be_left_out(departments):
    model = LinkRules.fit(flat("faculty", "student"), departments, LinkRules.Options(paragraph=False))
    assert model.template("faculty") == []
    with pytest.raises(UserError, match="one of the options"):
        LinkRules.fit(flat("a"), departments, LinkRules.Options(anchor=False, headings=False, paragraph=False))


def test_a_curator_strikes_the_rules_that_use_a_word(departments):
    model = LinkRules.fit(edited(flat("faculty", "student"), "faculty", terms={"Advisor": 0}), departments)
    assert (model.template("faculty"), len(model.template("student"))) == ([], 1)


def test_without_links_only_the_full_text_will_do():
    corpus = examples(a="|".join(["puck"] * 6), b="|".join(["oven"] * 6))
    with pytest.raises(UserError, match="inbound links"):
        LinkRules.fit(flat("a", "b"), corpus)
    model = LinkRules.fit(flat("a", "b"), corpus, LinkRules.Options(full_text=True))
    assert [reason.term for reason in model.explain(Document(text="a puck"), "a")] == ['"puck" in text']
