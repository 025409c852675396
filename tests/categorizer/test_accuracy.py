"""Floors under the figures in docs/labels.md."""

import pytest

from benchmarks.labels import Bench
from categorizer.encoder import load_encoder

pytestmark = pytest.mark.accuracy


@pytest.fixture(scope="module")
def bench(shared_data, vectors):
    return Bench(shared_data, load_encoder(cache=vectors))


@pytest.mark.parametrize(("name", "top1", "f1"), [("schools", 0.77, 0.81), ("dmoz", 0.855, 0.91)])
def test_with_examples_on_stored_pages_and_on_later_ones(bench, name, top1, f1):
    [(_, stored)], [(_, later)] = bench.labels([name]), bench.later([name])
    assert stored["top1"] >= top1
    assert stored["hF1"] >= f1
    assert later["top1"] >= stored["top1"] - 0.03


@pytest.mark.parametrize(("name", "top1"), [("schools", 0.58), ("dmoz", 0.66)])
def test_from_names_alone(bench, name, top1):
    [(_, found)] = bench.names([name])
    assert found["top1"] >= top1


def test_on_another_university(bench):
    [(_, found)] = bench.webkb()
    assert found["top1"] >= 0.945


def test_off_topic_pages_get_no_leaf(bench):
    for _, found in bench.strangers():
        assert found["given a leaf"] <= 0.15
        assert found["top1"] >= 0.91
