from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.keys import Key, page_id
from catalog.page import Link, Page
from catalog.pages.attached import read_attached
from catalog.pages.inbound import OTHER_SITES_CAP, OWN_SITE_CAP, PER_SITE_CAP, record_links, sample
from catalog.store import Store
from categorizer.document import LinkContext
from tests.support.shelf import failed, page, publish_taxonomy, shelve

A, B, C = (f"http://{name}.test/" for name in "abc")


def test_links_count_whenever_they_arrive_and_go_when_dropped(workspace):
    records = shelve(workspace, page(A, links=[(C, "by a")]), page(C), page(B, links=[(C, "by b")]))
    assert (records[C].inbound.count, records[C].inbound.anchors) == (2, ["by a", "by b"])
    records = shelve(workspace, page(A))
    assert (records[C].inbound.count, records[C].inbound.anchors) == (1, ["by b"])
    assert shelve(workspace, failed(B, "http-410"))[C].inbound.count == 0


def test_storing_a_page_again_does_not_count_its_links_twice(workspace):
    assert shelve(workspace, page(C), page(A, links=[C]), page(A, links=[C]))[C].inbound.count == 1


def test_a_nofollow_link_is_no_evidence(workspace):
    source = Page(A, "A", links=[Link(C, LinkContext("paid"), follow=False)])
    assert shelve(workspace, page(C), source)[C].inbound.count == 0


def test_links_are_carried_across_redirects_and_a_page_counts_once(workspace):
    old, older = C + "old", C + "older"
    records = shelve(
        workspace,
        page(A, links=[(older, "first name"), (C, "first name")]),
        page(B, links=[(old, "second name")]),
        Page(older, redirect=old),
        Page(old, redirect=C),
        page(C, links=[old]),
    )
    assert records.keys() == {A, B, C}
    assert records[C].aliases == [old, older]
    assert (records[C].inbound.count, records[C].inbound.anchors) == (2, ["first name", "second name"])


def test_an_empty_page_becomes_a_record_and_gets_a_label_from_a_late_link(workspace):
    publish_taxonomy(workspace)
    assert shelve(workspace, Page(C)) == {}
    records = shelve(workspace, page(A, links=[(C, "golf putter fairway birdie")]))
    assert records[C].candidates[0].id == "golf"


def test_the_sample_is_capped_and_refilled_when_a_member_withdraws(workspace):
    own = [page(f"{C}{n}", links=[C]) for n in range(12)]
    others = [page(f"http://s{site}.test/{n}", links=[C]) for site in range(7) for n in range(4)]
    record = shelve(workspace, page(C), *own, *others)[C]
    assert (record.inbound.count, len(record.inbound.anchors)) == (40, OWN_SITE_CAP + OTHER_SITES_CAP)
    sites = [anchor.split("/")[2] for anchor in record.inbound.anchors]
    assert max(sites.count(site) for site in sites if site != "c.test") == PER_SITE_CAP

    gone = [anchor.removeprefix("from ") for anchor in record.inbound.anchors][::3]
    record = shelve(workspace, *map(page, gone))[C]
    assert (record.inbound.count, len(record.inbound.anchors)) == (40 - len(gone), OWN_SITE_CAP + OTHER_SITES_CAP)
    assert not {f"from {url}" for url in gone} & set(record.inbound.anchors)


def test_the_script_keeps_the_sample_that_the_rule_gives(redis_url):
    store = Store(lambda: redis_url, "sample-rule")
    target = "http://s0.test/"
    key = store.page_key(Key.INBOUND, page_id(target))

    @settings(max_examples=60)
    @given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 14)), min_size=1, max_size=120))
    def check(sources):
        store.call("DEL", key)
        pages = [page(f"http://s{site}.test/{n}", links=[target]) for site, n in sources]
        record_links(store, [(page_id(each.url), each) for each in pages])
        stored = {source: value for source, value in store.call("HGETALL", key).items() if source}
        inbound = read_attached(store, [page_id(target)])[page_id(target)].inbound
        assert inbound.total == len(set(sources))
        assert inbound.members == sample(value[:8] + source for source, value in stored.items())
        assert [page_id(context.anchor.removeprefix("from ")) for context in inbound.contexts()] == inbound.sources
        assert sum(len(value) > 8 for value in stored.values()) == len(inbound.members)

    check()
