import pytest

from catalog.examples import StoredExample
from categorizer.methods.default.model import TemplateModel
from taxocrawl.operations.curating import Answer, Approve, Fold, Forbid, Pin, Reject, Reopen, apply, latest, undo
from taxonomy.edits import Merge, Retire
from taxonomy.errors import UserError
from tests.support.curating import everything, examples, labels, propose, stock, store, under, urls
from tests.support.shelf import page, shelve

BAKING = urls("baking")


def test_an_approved_proposal_becomes_a_category_that_takes_new_pages_without_a_retrain(trained, monkeypatch):
    before = labels(trained)
    monkeypatch.setattr(TemplateModel, "fit", None)
    entry = apply(trained, Approve(propose(trained), name="Home baking", parents=("Games", "sports")))

    category = trained.catalog.versions.taxonomy()["home-baking"]
    assert (category.parents, category.keywords) == (("games", "sports"), ("flour", "dough"))
    assert (entry.categories, entry.author) == (("home-baking",), "tester")
    assert labels(trained) == before | {url: {"home-baking"} for url in BAKING}
    assert {examples(trained)[url] for url in BAKING} == {("home-baking",)}
    assert trained.catalog.proposals.get("bake").state == "approved"
    [label] = shelve(trained, page("http://new.test/", "baking"))["http://new.test/"].labels
    assert (label.id, label.source) == ("home-baking", "model")


@pytest.mark.parametrize("method", ["lee-shin", "anchor-svm"])
def test_approving_keeps_a_papers_method(workspace, method):
    apply(workspace, Approve(propose(stock(workspace, trained=True, method=method))))
    assert workspace.catalog.versions.current().method == method
    assert under(workspace, "baking") >= set(BAKING)


def test_a_first_taxonomy_is_learned_from_proposals(workspace):
    store(workspace)
    apply(workspace, Approve(propose(workspace, terms=())))
    assert under(workspace, "baking") == set(BAKING)
    assert {label.source for record in workspace.catalog.records for label in record.labels} == {"model"}


def test_the_curator_has_the_last_word_on_which_pages_belong(stocked):
    apply(stocked, Pin(BAKING[1], "games"))  # would hide any label below it
    entry = apply(stocked, Approve(propose(stocked, parents=("games",)), left_out=(BAKING[0],)))
    assert under(stocked, "baking") == set(BAKING[1:])
    assert set(examples(stocked)) == set(BAKING[1:])
    assert [note.split(" of ")[0] for note in entry.notes] == ["Pinned the label on 1", "Forbade the label on 1"]


def test_what_people_said_of_its_pages_is_kept_where_it_still_holds(stocked):
    said = [StoredExample(BAKING[0], ("games", "golf"), "fold 1"), StoredExample(BAKING[1], ())]
    stocked.catalog.examples.put(said)
    apply(stocked, Forbid(BAKING[2], "games"))
    apply(stocked, Pin(BAKING[3], "games"))
    apply(stocked, Answer(BAKING[3], ()))
    before = everything(stocked)

    entry = apply(stocked, Approve(propose(stocked, parents=("games",))))
    assert stocked.catalog.examples.get(BAKING[:3]) == [
        StoredExample(BAKING[0], ("baking", "golf"), "fold 1"),
        StoredExample(BAKING[1], ("baking",)),
        None,
    ]
    assert under(stocked, "baking") == set(BAKING) - {BAKING[2]}
    assert entry.notes[0].startswith("Left out 1 of the pages")

    undo(stocked)
    assert stocked.catalog.examples.get(BAKING[:2]) == said
    assert everything(stocked)[3] == before[3]


def test_folding_and_extending_teach_a_category_that_exists(trained):
    apply(trained, Fold(propose(trained, pages=BAKING[:12]), "Golf"))
    assert under(trained, "golf") == {*urls("golf"), *BAKING}
    undo(trained)

    apply(trained, Approve(propose(trained, "more", kind="extend", name="Golf", extends="golf", parents=("games",))))
    taxonomy = trained.catalog.versions.taxonomy()
    assert (len(taxonomy), taxonomy["golf"].parents) == (5, ("sports", "games"))
    assert under(trained, "golf") == {*urls("golf"), *BAKING}


def test_an_offer_to_extend_can_be_approved_as_a_sibling(stocked):
    apply(stocked, Approve(propose(stocked, kind="extend", name="Golf", extends="golf"), name="Baking"))
    assert stocked.catalog.versions.taxonomy()["baking"].parents == ("sports",)


def test_a_split_files_its_pages_below_the_leaf(trained):
    some = urls("golf")[:6]
    apply(trained, Approve(propose(trained, kind="split", name="Links", parents=("golf",), pages=some, terms=())))
    assert {examples(trained)[url] for url in some} == {("links",)}
    assert set(some) <= under(trained, "links") <= under(trained, "golf") == set(urls("golf"))


def test_a_proposal_follows_its_parent_through_a_merge_but_not_into_retirement(stocked):
    propose(stocked, parents=("games",))
    apply(stocked, Retire("games"))
    with pytest.raises(UserError, match="has since been retired"):
        apply(stocked, Approve("bake"))
    undo(stocked)
    apply(stocked, Merge("games", "sports"))
    apply(stocked, Approve("bake"))
    assert stocked.catalog.versions.taxonomy()["baking"].parents == ("sports",)


def test_a_rejected_proposal_must_be_reopened(stocked):
    apply(stocked, Reject(propose(stocked)))
    assert stocked.catalog.proposals.open() == []
    with pytest.raises(UserError, match="reopen it first"):
        apply(stocked, Approve("bake"))
    apply(stocked, Reopen("BAKE"))
    apply(stocked, Approve("bake"))
    with pytest.raises(UserError, match="already approved"):
        apply(stocked, Reopen("bake"))


def test_a_refused_approval_changes_nothing(stocked):
    propose(stocked)
    before = everything(stocked), latest(stocked)
    for change, message in [
        (Approve("nope"), "no proposal 'nope'"),
        (Approve("bake", name="  "), "needs an id and a name"),
        (Approve("bake", name="games"), "exists already"),
        (Approve("bake", parents=("golff",)), "no category 'golff'"),
        (Approve("bake", left_out=(urls("golf")[0],)), "not among the pages"),
        (Approve("bake", left_out=tuple(BAKING)), "reject it instead"),
        (Fold("bake", "cooking"), "no category 'cooking'"),
    ]:
        with pytest.raises(UserError, match=message):
            apply(stocked, change)
    assert (everything(stocked), latest(stocked)) == before
