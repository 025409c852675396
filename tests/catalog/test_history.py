from catalog import history
from tests.support.shelf import page, publish_taxonomy, shelve


def test_only_a_change_is_sampled(workspace):
    log = workspace.catalog.history
    publish_taxonomy(workspace)
    log.sample(at=1)
    log.sample(at=2)
    shelve(workspace, page("http://a.test/", "golf"), page("http://b.test/", "baking"))
    log.sample(at=3)
    assert log.samples() == [(1, 0, 0), (3, 2, 1)]
    assert log.counts(log.samples()[1]) == {"golf": 1, "sports": 1}


def test_the_past_thins_out_and_keeps_its_ends(workspace, monkeypatch):
    monkeypatch.setattr(history, "MOST_SAMPLES", 8)
    log = workspace.catalog.history
    for n in range(30):
        shelve(workspace, page(f"http://a.test/{n}"))
        log.sample(at=100 * n)
    times = [sample.at for sample in log.samples()]
    assert len(times) == 8 and (times[0], times[-1]) == (0, 2900)
    assert times[1] - times[0] > times[-1] - times[-2]
