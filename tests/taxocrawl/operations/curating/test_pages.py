import pytest

from catalog.examples import StoredExample
from catalog.feed import Feed
from taxocrawl.operations.curating import Answer, Forbid, Pin, SetExamples, Unpin, apply, undo
from taxonomy.edits import Merge
from taxonomy.errors import UserError
from tests.support.curating import examples, labels, redirect, urls

URL, OTHER = urls("golf")[:2]
ALIAS = "http://old.test/golf"


def test_the_last_decision_about_a_category_stands(stocked):
    for change, expected in [
        (Pin(URL, "Chess"), {"chess", "golf"}),
        (Forbid(URL, "golf"), {"chess"}),
        (Pin(URL, "games"), {"games"}),
        (Pin(URL, "golf"), {"games", "golf"}),
        (Forbid(URL, "sports"), {"games"}),
        (Unpin(URL, "games"), set()),
        (Unpin(URL), {"golf"}),
    ]:
        assert apply(stocked, change).number
        assert labels(stocked)[URL] - {"sports"} == expected, change
    assert apply(stocked, Unpin(URL)).number == 0


def test_a_pin_reaches_the_feed_and_publishes_no_version(stocked):
    feed = Feed(stocked.catalog.store)
    cursor = feed.cursor()
    assert apply(stocked, Pin(URL, "chess")).version == 0
    [change] = feed.changes(cursor)
    assert (change.url, change.page.labels[0].source) == (URL, "curator")


def test_decisions_follow_a_page_that_moves_and_can_be_changed_under_either_url(stocked):
    apply(stocked, Pin(URL, "chess"))
    redirect(stocked, URL, OTHER)
    assert labels(stocked)[OTHER] == {"chess", "golf"}
    apply(stocked, Forbid(OTHER, "chess"))
    assert labels(stocked)[OTHER] == {"golf"}
    undo(stocked)
    assert labels(stocked)[OTHER] == {"chess", "golf"}
    apply(stocked, Unpin(URL))
    assert labels(stocked)[OTHER] == {"golf"}


def test_a_pin_follows_a_merge_and_its_undoing(stocked):
    apply(stocked, Pin(URL, "chess"))
    merge = apply(stocked, Merge("chess", "hockey"))
    apply(stocked, Forbid(URL, "golf"))
    assert labels(stocked)[URL] == {"hockey"}
    undo(stocked, merge.number)
    assert labels(stocked)[URL] == {"chess"}


@pytest.mark.parametrize("answer", [(), ("hockey",), ("sports",), ("chess", "golf")])
def test_an_answer_is_an_example_and_the_pages_labels(stocked, answer):
    apply(stocked, Answer(URL, answer))
    assert (labels(stocked)[URL], examples(stocked)) == (set(answer), {URL: answer})
    undo(stocked)
    assert (labels(stocked)[URL], examples(stocked)) == ({"golf"}, {})


def test_examples_replace_what_was_said_under_an_alias_and_may_come_before_their_pages(stocked):
    redirect(stocked, ALIAS, URL)
    apply(stocked, SetExamples((StoredExample(ALIAS, ("Chess",)), StoredExample("later.test", ()))))
    apply(stocked, SetExamples((StoredExample(URL, ("golf",)),), remove=("later.test",)))
    assert examples(stocked) == {URL: ("golf",)}
    undo(stocked)
    assert examples(stocked) == {ALIAS: ("chess",), "http://later.test/": ()}


def test_a_decision_needs_a_stored_page_and_a_category(stocked):
    with pytest.raises(UserError, match="not a stored page"):
        apply(stocked, Pin("http://nowhere.test/", "golf"))
    with pytest.raises(UserError, match="no category 'gold'"):
        apply(stocked, Forbid(URL, "gold"))
