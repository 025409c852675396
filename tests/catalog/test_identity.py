from itertools import permutations

import pytest

from catalog.keys import page_id, partition_of
from catalog.page import Page
from tests.support.shelf import failed, fetched, page, shelve

HOME, COPY, MIRROR = "http://a.test/", "http://a.test/index.html", "http://mirror.test/a/copy"


@pytest.mark.parametrize("urls", list(permutations([HOME, COPY, MIRROR])))
def test_duplicates_become_one_record_in_any_order(workspace, urls):
    pages = [page(url, seed="same", links=["http://t.test/"]) for url in urls]
    records = shelve(workspace, page("http://t.test/"), *pages)
    assert records.keys() == {HOME, "http://t.test/"}
    assert records[HOME].aliases == [COPY, MIRROR]
    assert records["http://t.test/"].inbound.count == 1
    assert workspace.catalog.records.resolve([MIRROR, "http://nowhere.test/"]) == [page_id(HOME), None]


def test_more_copies_than_a_band_holds_still_make_one_record(workspace):
    records = shelve(workspace, *(page(HOME + "x" * n, seed="same") for n in reversed(range(50))))
    assert list(records) == [HOME]
    assert len(records[HOME].aliases) == 49


@pytest.mark.parametrize("change", [lambda: page(HOME, "golf"), lambda: failed(HOME, "http-410")])
def test_a_duplicate_takes_over_when_its_record_changes_or_goes(workspace, change):
    shelve(workspace, *(page(url, seed="same") for url in (HOME, COPY, MIRROR)))
    records = shelve(workspace, change())
    assert records[COPY].aliases == [MIRROR]
    assert HOME not in records or records[HOME].aliases == []


def test_a_canonical_merges_only_once_its_target_is_stored_and_outranks_the_shorter_url(workspace):
    assert list(shelve(workspace, page(HOME, seed="same", canonical=COPY))) == [HOME]
    records = shelve(workspace, page(COPY, seed="same"))
    assert {url: record.aliases for url, record in records.items()} == {COPY: [HOME]}


def test_loops_of_canonicals_and_redirects_lose_no_page(workspace):
    records = shelve(
        workspace,
        page(HOME, seed="same", canonical=COPY),
        page(COPY, seed="same", canonical=HOME),
        page("http://b.test/x", canonical="http://b.test/y"),
        Page("http://b.test/y", redirect="http://b.test/x"),
        Page("http://c.test/x", redirect="http://c.test/y"),
        Page("http://c.test/y", redirect="http://c.test/x"),
    )
    assert {url: r.aliases for url, r in records.items()} == {HOME: [COPY], "http://b.test/x": ["http://b.test/y"]}


def test_a_site_that_names_its_home_page_everywhere_keeps_its_pages(workspace):
    assert len(shelve(workspace, page(HOME), page(HOME + "golf", "golf", canonical=HOME))) == 2


def test_hubs_that_read_alike_but_list_different_sites_stay_two(workspace):
    hubs = [page(url, seed="same", hub=True, links=[f"http://{len(url)}.test/"]) for url in (HOME, COPY)]
    assert len(shelve(workspace, *hubs)) == 2


def test_empty_pages_are_not_duplicates(workspace):
    assert len(shelve(workspace, Page(HOME, "Untitled"), Page(MIRROR, "Untitled"))) == 2


@pytest.mark.parametrize(
    ("visits", "is_kept"),
    [
        (["http-503", "timeout", "bot-wall", "robots", "http-403"], True),
        (["http-404"], True),
        (["http-404", "not-modified", "http-404"], True),
        (["http-404", "http-404"], False),
        (["soft-404", "parked"], False),
        (["http-410"], False),
    ],
)
def test_a_page_is_deleted_only_on_firm_evidence(workspace, visits, is_kept):
    before = shelve(workspace, page(HOME))
    assert shelve(workspace, *(failed(HOME, fate) for fate in visits)) == (before if is_kept else {})


def test_a_visit_that_is_sent_twice_is_one_miss(workspace):
    miss = failed(HOME, "http-404")
    assert HOME in shelve(workspace, page(HOME), miss, miss)


def test_a_temporary_redirect_displaces_a_page_only_when_it_lasts(workspace):
    shelve(workspace, page(HOME), page(MIRROR, "golf"))
    assert HOME in shelve(workspace, fetched(Page(HOME, redirect=MIRROR), temporary=True))
    assert shelve(workspace, fetched(Page(HOME, redirect=MIRROR), temporary=True))[MIRROR].aliases == [HOME]


def test_ids_are_part_of_the_stored_format():
    assert page_id("http://schools.test/wiki/Humour").hex() == "603e80286b770046e1808c6d"
    for hosts in (["a.test", "www.a.test", "x.y.a.test:8080"], ["bbc.co.uk", "news.bbc.co.uk"]):
        assert len({partition_of(page_id(f"http://{host}/")) for host in hosts}) == 1
    assert len({partition_of(page_id(f"http://site{n}.co.uk/")) for n in range(200)}) > 50
