import pytest

from catalog.versions import MODELS_KEPT
from taxocrawl.operations.curating import Answer, Approve, Forbid, Pin, Reject, Reopen, apply, history, undo
from taxocrawl.operations.training import train
from taxonomy import edits
from taxonomy.errors import UserError
from tests.support.curating import everything, examples, importing, labels, propose, under, urls

BAKING, URL = urls("baking"), urls("golf")[0]


def test_undoing_again_and_again_walks_back_through_every_state(trained):
    propose(trained)
    states = []
    for change in [
        Pin(URL, "chess"),
        Approve("bake"),
        edits.Rename("golf", "Links"),
        edits.SetThreshold("golf", 1.0),
        edits.Move("baking", ("games",)),
        Answer(BAKING[0], ("hockey",)),
        edits.Merge("hockey", "golf"),
        edits.Retire("sports"),
    ]:
        states.append(everything(trained))
        apply(trained, change)
        assert everything(trained) != states[-1], change
    while states:
        undo(trained)
        assert everything(trained) == states.pop(), len(states)
    assert trained.catalog.versions.taxonomy().retired == {"baking": None}


def test_an_earlier_approval_is_undone_around_later_changes_and_can_be_redone(trained):
    approval = apply(trained, Approve(propose(trained)))
    apply(trained, edits.SetKeywords("golf", ("putter",)))
    apply(trained, Answer(BAKING[0], ("chess",)))
    undone = undo(trained, approval.number)

    taxonomy = trained.catalog.versions.taxonomy()
    assert (taxonomy.retired, taxonomy["golf"].keywords) == ({"baking": None}, ("putter",))
    assert {url: examples(trained).get(url) for url in BAKING[:2]} == {BAKING[0]: ("chess",), BAKING[1]: None}
    assert [proposal.id for proposal in trained.catalog.proposals.open()] == ["bake"]
    assert undone.notes == ("Left 1 of its examples alone, as they have been changed since.",)
    assert {e.number: e.undone_by for e in history(trained) if e.undone_by} == {approval.number: undone.number}

    redone = undo(trained, undone.number)
    assert under(trained, "baking") >= set(BAKING[1:])
    assert {e.number: e.undone_by for e in history(trained) if e.undone_by} == {undone.number: redone.number}


def test_a_training_is_undone_without_losing_what_was_approved_after_it(trained):
    lee_shin = train(trained, "lee-shin", force=True)
    training = history(trained, 1)[0]
    assert (training.kind, training.version) == ("train", lee_shin.version.number)
    apply(trained, Approve(propose(trained)))
    with pytest.raises(UserError, match=f"change {training.number} has since replaced its model"):
        undo(trained, training.number - 1)
    undo(trained, training.number)
    assert trained.catalog.versions.current().method == "default"
    assert all(under(trained, subject) == set(urls(subject)) for subject in ("hockey", "golf", "chess", "baking"))


def test_a_training_cannot_be_undone_once_the_model_before_it_is_gone(trained):
    train(trained, "lee-shin", force=True)
    number = history(trained, 1)[0].number
    for count in range(MODELS_KEPT):
        apply(trained, edits.SetTerms("golf", {f"word{count}": 1}), settle=False)
    with pytest.raises(UserError, match="the model before it is gone"):
        undo(trained, number)


def test_one_of_two_decisions_on_a_page_is_undone(stocked):
    first = apply(stocked, Pin(URL, "chess"))
    apply(stocked, Pin(URL, "hockey"))
    undo(stocked, first.number)
    assert labels(stocked)[URL] == {"golf", "hockey"}


@pytest.mark.parametrize(
    ("first", "later", "message"),
    [
        (edits.Rename("golf", "Links"), edits.Rename("golf", "Putting"), "has since been changed to 'Putting'"),
        (Approve("bake"), edits.Add("bread", "Bread", ("baking",)), "Bread would be left under Baking"),
        (Pin(URL, "chess"), Forbid(URL, "chess"), "later changes have replaced all that it did"),
        (Reject("bake"), Reopen("bake"), "is now open"),
    ],
)
def test_a_change_that_later_ones_rest_on_is_not_undone(stocked, first, later, message):
    propose(stocked)
    number = apply(stocked, first).number
    apply(stocked, later)
    before = everything(stocked)
    with pytest.raises(UserError, match=message):
        undo(stocked, number)
    assert everything(stocked) == before


def test_a_colleagues_change_is_undone_only_by_its_number(workspace, colleague):
    with pytest.raises(UserError, match="no change to undo"):
        undo(workspace)
    apply(colleague, importing())
    with pytest.raises(UserError, match=r"the last change is colleague's .* give its number, 1"):
        undo(workspace)
    undo(workspace, 1)
    assert len(workspace.catalog.versions.taxonomy()) == 0
    for number, message in [(1, "undone already"), (0, "no change 0"), (3, "no change 3")]:
        with pytest.raises(UserError, match=message):
            undo(workspace, number)
