import pytest

from benchmarks.discovery import RUNS, measure
from benchmarks.discovery_scale import generate
from categorizer.discovery import discover
from categorizer.encoder import load_encoder


@pytest.mark.accuracy
def test_withheld_leaves_come_back(shared_data, vectors):
    total = measure(shared_data, RUNS, load_encoder(cache=vectors))
    assert total["withheld"] == 34
    assert total["recovered"] >= 27
    assert total["placed"] >= 23
    assert total["useful"] >= 0.75 * total["proposals"]


@pytest.mark.accuracy
def test_subjects_are_found_in_a_language_that_the_encoder_does_not_know():
    taxonomy, pages, _ = generate(negative=3000, labelled=1000)
    without = discover(taxonomy, pages).proposals
    assert len(without) >= 40
    assert discover(taxonomy, pages, encoder=load_encoder()).proposals == without
