import pytest

from benchmarks.discovery import RUNS, measure
from categorizer.encoder import load_encoder


@pytest.mark.accuracy
def test_withheld_leaves_come_back(shared_data, tmp_path):
    total = measure(shared_data, RUNS, load_encoder(cache=tmp_path))
    assert total["withheld"] == 34
    assert total["recovered"] >= 27
    assert total["placed"] >= 23
    assert total["useful"] >= 0.75 * total["proposals"]
