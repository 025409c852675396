import numpy as np
import pytest
from scipy.sparse import csr_array

from categorizer.document import Document
from categorizer.methods.cmac import Cmac, tiling, train
from categorizer.model import Corpus
from taxonomy.errors import UserError
from tests.support.method_corpus import examples, flat


def test_nearer_states_share_more_hypercubes():
    cubes = tiling(levels=7, layers=3)
    assert cubes.max() + 1 == 27  # three layers of three blocks by three
    assert [len(set(cubes[0, 0]) & set(cubes[0, step])) for step in range(5)] == [3, 2, 1, 0, 0]


def test_one_step_of_the_learning_rule():
    """Two of three features are present, so each covered cube gains alpha * 1 / (2 features * 3 layers)."""
    options = Cmac.Options(learning_rate=0.6, epochs=1)
    memory = train(csr_array([[1, 0, 1]]), np.zeros(3, int), np.array([[1]]), np.array([[True]]), options)
    expected = np.zeros_like(memory)
    expected[np.ix_([0, 2], tiling(2, 3)[1, 1])] = 0.1
    assert memory == pytest.approx(expected)


def test_each_step_closes_alpha_of_the_error():
    options = Cmac.Options(learning_rate=0.5, epochs=3)
    model = Cmac.fit(flat("x", "y"), examples(x="puck rink", y="oven"), options)
    assert model.outputs([Document(text="puck rink")])[0] == pytest.approx([1 - 0.5**3, 0], abs=1e-4)


def test_the_output_sums_the_features_present_however_often_they_occur():
    model = Cmac.fit(flat("x", "y"), examples(x="puck rink", y="oven"))
    puck, rink, both, nothing = model.outputs([Document(text=t) for t in ("puck", "rink", "puck rink rink", "zoo")])
    assert both == pytest.approx(puck + rink)
    assert (puck[0] > 0, nothing.tolist()) == (True, [0, 0])


def test_the_keyword_changes_what_a_feature_means():
    """No weighted sum of the words can learn this: stick is for hockey only with the keyword, and puck without."""
    corpus = examples(hockey="hockey stick|puck", other="stick|hockey puck|oven|oven")
    model = Cmac.fit(flat("hockey", "other"), corpus, Cmac.Options(epochs=300, learning_rate=0.5, shared_features=True))
    outputs = model.outputs([Document(text=text) for text in ("hockey stick", "puck", "stick", "hockey puck")])
    assert outputs[:, 0] == pytest.approx([1, 1, 0, 0], abs=0.01)


def test_more_levels_let_counts_matter():
    corpus = examples(x="puck puck puck", y="puck|oven")
    model = Cmac.fit(flat("x", "y"), corpus, Cmac.Options(levels=4, epochs=200))
    assert model.outputs([Document(text="puck " * 9), Document(text="puck")])[:, 0] == pytest.approx([1, 0], abs=0.01)


def test_features_are_the_words_of_most_information_gain():
    corpus = examples(x="the puck rink page|the puck page", y="oven page|flour page", z="pawn page|pawn page")
    own = Cmac.fit(flat("x", "y", "z"), corpus, Cmac.Options(features=1))
    assert (list(own.parts["x"].memory), list(own.parts["z"].memory)) == (["puck"], ["pawn"])
    shared = Cmac.fit(flat("x", "y", "z"), corpus, Cmac.Options(features=2, shared_features=True))
    assert [set(module.memory) for module in shared.parts.values()] == [{"puck", "pawn"}] * 3


def test_it_needs_examples():
    with pytest.raises(UserError, match="cmac needs examples"):
        Cmac.fit(flat("x"), Corpus())
