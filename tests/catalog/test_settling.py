from secrets import token_hex

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.catalog import Location
from catalog.keys import PARTITIONS, Key, page_id
from catalog.page import Page
from catalog.pages import lease as leasing
from catalog.pages.entries import put
from catalog.record import ALL, negative, under
from catalog.versions import Conflict
from taxocrawl.workspace import Workspace
from tests.support.prose import SUBJECTS, taxonomy_yaml
from tests.support.shelf import failed, fetched, page, publish_taxonomy, shelve

URLS = [f"http://s{n % 3}.test/{'p' * n}" for n in range(7)]
urls = st.sampled_from(URLS)
articles = st.builds(
    lambda url, kind, links, canonical: page(url, kind[0], links, seed=kind[1], canonical=canonical),
    urls,
    st.sampled_from([(subject, seed) for subject in list(SUBJECTS)[:2] for seed in ("x", "y")]),
    st.lists(urls, max_size=4, unique=True),
    st.just("") | urls,
)
visits = articles | st.builds(lambda url, target: Page(url, redirect=target), urls, urls) | urls


def comparable(records):
    return {url: msgspec.structs.replace(record, fetched_at="", version=0) for url, record in records.items()}


def feed_length(workspace):
    store = workspace.catalog.store
    return sum(store.send([("XLEN", store.key(partition, Key.FEED)) for partition in PARTITIONS]))


class Killed(Exception):
    pass


def test_records_depend_on_the_last_visits_alone_whatever_came_before_and_wherever_settlers_died(
    redis_url, tmp_path, monkeypatch
):
    monkeypatch.setattr(leasing, "LEASE_SECONDS", 0.02)

    def die_after(store, writes):
        run = store.run

        def limited(*arguments):
            nonlocal writes
            if (writes := writes - 1) < 0:
                raise Killed
            return run(*arguments)

        store.run = limited

    @settings(max_examples=25)
    @given(st.lists(st.tuples(visits, st.integers(1, 12)), min_size=4, max_size=16))
    def check(history):
        with (
            Workspace(Location(tmp_path, redis_url, token_hex(6))) as stormy,
            Workspace(Location(tmp_path, redis_url, token_hex(6))) as calm,
        ):
            publish_taxonomy(stormy)
            publish_taxonomy(calm)
            last = {}
            for visit, writes in history:
                arrival = fetched(visit) if isinstance(visit, Page) else failed(visit, "http-410")
                last[arrival.url] = arrival
                die_after(stormy.catalog.store, writes)
                try:
                    stormy.catalog.settler.admit([arrival])
                    stormy.catalog.settler.step()
                except Killed:
                    pass
                del stormy.catalog.store.run
            calm.catalog.settler.admit(last.values())
            assert comparable(shelve(stormy)) == comparable(shelve(calm))
            assert stormy.catalog.records.counts() == calm.catalog.records.counts()

    check()


def test_a_second_parent_counts_a_page_once_in_each_ancestor(workspace):
    publish_taxonomy(workspace)
    records = shelve(workspace, page(URLS[0], "chess"), page(URLS[1], "golf"), page(URLS[2], "baking"))
    assert records[URLS[0]].paths == ["Games > Chess", "Sports > Chess"]
    counts = workspace.catalog.records.counts()
    assert [counts[tag] for tag in (ALL, under("sports"), under("games"), negative("root"))] == [3, 2, 1, 1]


def test_pages_are_stored_with_no_taxonomy_and_labelled_when_one_comes(workspace):
    [record] = shelve(workspace, page(URLS[0], "golf")).values()
    assert (record.labels, record.negative_of, record.version) == ([], ["root"], 0)
    publish_taxonomy(workspace)
    [record] = shelve(workspace).values()
    assert ([label.id for label in record.labels], record.version) == (["golf"], 1)


def test_what_changes_nothing_does_not_reach_the_feed(workspace):
    publish_taxonomy(workspace)
    before = shelve(workspace, page(URLS[0], links=[URLS[1]]), page(URLS[1], "golf"))
    length = feed_length(workspace)
    publish_taxonomy(workspace)
    assert shelve(workspace, page(URLS[0], links=[URLS[1]]), failed(URLS[1], "timeout")) == before
    assert feed_length(workspace) == length


def test_a_version_marks_only_the_pages_that_it_can_affect(workspace):
    publish_taxonomy(workspace)
    shelve(workspace, page(URLS[0], "chess"), page(URLS[1], "golf"))
    publish_taxonomy(workspace, affected=[])
    assert workspace.catalog.settler.pending() == 0
    publish_taxonomy(workspace, affected=["sports"])
    assert workspace.catalog.settler.pending() == 2


def test_labels_from_an_older_version_are_refused(workspace, monkeypatch):
    publish_taxonomy(workspace)
    old = workspace.catalog.versions.labeller()
    publish_taxonomy(workspace, taxonomy_yaml().replace("name: Golf", "name: Golfing"))
    with monkeypatch.context() as slow_worker:
        slow_worker.setattr(workspace.catalog.versions, "labeller", lambda: old)
        workspace.catalog.settler.admit([fetched(page(URLS[0], "golf"))])
    assert list(workspace.catalog.records) == []
    assert shelve(workspace)[URLS[0]].labels[0].name == "Golfing"


def test_two_publishers_cannot_overwrite_each_other(workspace):
    versions, first = workspace.catalog.versions, publish_taxonomy(workspace)
    publish_taxonomy(workspace)
    with pytest.raises(Conflict, match="tester published version 2"):
        versions.publish(first, versions.taxonomy(), versions.model(first), author="other", note="", trained=False)


def test_an_entry_has_one_settler_at_a_time(workspace):
    store, id_ = workspace.catalog.store, page_id(URLS[0])
    put(store, [fetched(page(URLS[0]))])
    assert len(leasing.lease(store, "aa", [id_], {})) == 1
    assert workspace.catalog.settler.settle([id_]) == 0
    assert workspace.catalog.settler.pending() == 1


def test_a_sample_of_records_is_about_the_size_asked_and_repeatable(workspace):
    workspace.catalog.settler.admit(fetched(Page(f"http://a.test/{n}", f"Page {n}")) for n in range(1200))
    records = workspace.catalog.records
    everything, sample = ([id_ for ids in records.ids(limit=limit) for id_ in ids] for limit in (None, 300))
    assert len(set(everything)) == len(everything) == 1200
    assert 240 < len(sample) < 360
    assert sample == everything[: len(sample)]
