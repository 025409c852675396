import random
from contextlib import suppress
from itertools import count

import msgspec
import pytest

from catalog.store import Store
from taxocrawl.operations import curating
from taxocrawl.operations.curating import Approve, Change, Conflict, Forbid, Pin, Reject, apply, latest, preview
from taxocrawl.operations.curating.applying import commit, plan_change
from taxonomy import edits
from taxonomy.errors import UserError
from tests.support.curating import (
    everything,
    examples,
    fresh_filings,
    importing,
    labels,
    propose,
    stock,
    stored_filings,
    under,
    urls,
)
from tests.support.prose import SUBJECTS

BAKING, URL = urls("baking"), urls("golf")[0]


def any_change(chance, workspace):
    ids = workspace.catalog.versions.taxonomy().ids or ["golf"]
    one, other, subject = chance.choice(ids), chance.choice(ids), chance.choice(list(SUBJECTS))
    word, url = chance.choice(SUBJECTS[subject].split()), chance.choice(urls(subject, 2))
    return chance.choice(
        [
            *[edits.Rename(one, word), edits.SetThreshold(one, chance.choice([None, 0.001, 0.5, 0.97, 1.0]))] * 3,
            edits.Add("", word, (other,)),
            edits.Move(one, (other,)),
            edits.AddParent(one, other),
            edits.DropParent(one, chance.choice(["sports", "games"])),
            edits.Merge(one, other),
            edits.Retire(one),
            edits.SetKeywords(one, (word,)),
            edits.SetDescription(one, word),
            edits.SetTerms(one, {word: chance.choice([1, 0, -1])}),
            Pin(url, one),
            Forbid(url, one),
            curating.Unpin(url),
            curating.Answer(url, (one,)),
            Approve("bake", parents=(other,)),
            curating.Fold("bake", one),
            importing(),
            curating.Undo(),
            *[curating.Undo(chance.randint(1, latest(workspace)))] * 2,
        ]
    )


@pytest.mark.parametrize(("seed", "method"), [(0, None), (1, "default"), (2, "default"), (3, "lee-shin")])
def test_after_any_changes_the_records_are_as_if_all_were_relabelled_and_as_previewed(workspace, seed, method):
    propose(stock(workspace, trained=bool(method), method=method))
    chance, made = random.Random(seed), 0
    while made < 20:
        change = msgspec.json.decode(msgspec.json.encode(any_change(chance, workspace)), type=Change)
        before = labels(workspace)
        try:
            foreseen = preview(workspace, change, limit=100)
        except UserError:
            continue
        made += bool(apply(workspace, change, foreseen.seen).number)
        assert stored_filings(workspace) == fresh_filings(workspace), change
        assert {page.url: {label.id for label in page.after} for page in foreseen.pages} == {
            url: now for url, now in labels(workspace).items() if now != before[url]
        }, change


def test_a_new_name_or_a_higher_threshold_marks_only_the_pages_concerned(trained):
    apply(trained, edits.Add("cakes", "Cakes", keywords=("flour", "dough")))
    for change in (edits.Rename("golf", "Links"), edits.SetThreshold("golf", 0.9)):
        concerned = [r for r in trained.catalog.records if any(c.id == "golf" for c in (*r.labels, *r.candidates))]
        apply(trained, change, settle=False)
        assert trained.catalog.settler.pending() == len(concerned) < trained.catalog.records.count()
        trained.settle()


def test_a_preview_writes_nothing_and_says_when_it_is_a_sample(stocked):
    propose(stocked)
    before = everything(stocked), latest(stocked)
    found = preview(stocked, Approve("bake"), limit=3)
    assert (found.changed, found.gained, len(found.pages), found.examined) == (14, {"baking": 14}, 3, found.reached)
    assert [str(difference) for difference in found.differences] == ["added Baking (baking): under the root"]
    assert preview(stocked, edits.Rename("sports", "Sport")).refiled == 42

    sampled = preview(stocked, edits.Retire("golf"), sample=28)
    assert sampled.examined < sampled.reached == 56
    assert 7 <= sampled.lost["golf"] <= 21
    assert (everything(stocked), latest(stocked), stocked.catalog.settler.pending()) == (*before, 0)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (Approve("bake"), Approve("bake", name="Cakes")),
        (Approve("bake"), Reject("bake")),
        (Approve("bake"), Forbid(BAKING[0], "games")),
        (edits.SetKeywords("golf", ("tee",)), edits.SetKeywords("golf", ("wedge",))),
        (Pin(URL, "chess"), Forbid(URL, "chess")),
    ],
)
def test_of_two_curators_at_the_same_thing_the_second_is_told(stocked, colleague, ours, theirs):
    propose(stocked)
    planned = plan_change(stocked, ours)
    apply(colleague, theirs)
    before = everything(stocked)
    with pytest.raises(Conflict, match="colleague got there first"):
        commit(planned)
    assert everything(stocked) == before


def test_only_what_a_curator_has_not_seen_and_would_overwrite_is_a_conflict(stocked, colleague):
    seen = latest(stocked)
    apply(colleague, edits.Rename("golf", "Links"))
    apply(colleague, Pin(urls("golf")[1], "chess"))
    assert apply(stocked, Pin(URL, "chess"), seen).number == seen + 3
    with pytest.raises(Conflict, match="rename Golf to Links"):
        apply(stocked, edits.Rename("golf", "Putting"), seen)
    with pytest.raises(UserError, match="no change 99"):
        apply(stocked, edits.Rename("golf", "Putting"), 99)


class Died(BaseException):
    pass


def test_dying_in_the_middle_of_any_write_leaves_all_or_nothing(stocked, colleague, monkeypatch):
    propose(stocked)
    apply(stocked, Pin(BAKING[0], "games"))
    before, outcomes = everything(stocked), []
    for fatal in count():
        planned, calls = plan_change(stocked, Approve("bake", f"Baking {fatal}", ("games",))), count()

        def run(script, arguments, *common, fatal=fatal, calls=calls):
            if next(calls) != fatal:
                return Store.run(stocked.catalog.store, script, arguments, *common)
            Store.run(stocked.catalog.store, script, dict(list(arguments.items())[: len(arguments) // 2]), *common)
            raise Died

        monkeypatch.setattr(stocked.catalog.store, "run", run)
        survived = False
        with suppress(Died):
            survived = bool(commit(planned, settle=False))
        monkeypatch.undo()
        colleague.settle()
        outcomes.append(not colleague.catalog.proposals.open())
        if outcomes[-1]:
            assert under(colleague, f"baking-{fatal}") == set(examples(colleague)) == set(BAKING)
            curating.undo(stocked)
        assert everything(colleague) == before
        if survived:
            break
    assert outcomes == [False, True, True, True, True]
