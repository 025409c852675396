import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import mutual_info_score

from categorizer.entropy import expected_entropy_loss, information_gain


def test_worked_example():
    positive = np.array([True, True, False, False])
    perfect, against, useless, everywhere, partial = [1, 1, 0, 0], [0, 0, 1, 1], [1, 0, 1, 0], [1] * 4, [1, 1, 1, 0]
    presence = csr_array(np.array([perfect, against, useless, everywhere, partial]).T)
    # The last leaves three documents, two to one: 1 - 3/4 * 0.9183 bits.
    assert expected_entropy_loss(presence, positive) == pytest.approx([1, 1, 0, 0, 0.3113], abs=1e-4)


def test_gain_over_many_classes_is_mutual_information():
    random = np.random.default_rng(0)
    presence, classes = random.random((60, 8)) < 0.3, random.integers(4, size=60)
    expected = [mutual_info_score(classes, feature) / np.log(2) for feature in presence.T]
    assert information_gain(csr_array(presence.astype(float)), np.eye(5)[classes]) == pytest.approx(expected)


@pytest.mark.parametrize("documents", [0, 3])
def test_nothing_is_gained_without_two_classes(documents):
    presence = csr_array(np.eye(documents, 2))
    assert expected_entropy_loss(presence, np.ones(documents, bool)) == pytest.approx([0, 0])
