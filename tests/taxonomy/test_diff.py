import pytest
from hypothesis import given

from taxonomy.diff import diff, kept_categories, reconcile, revert
from taxonomy.edits import Add, AddParent, Merge, Move, Rename, Retire, SetKeywords, SetTerms, SetThreshold, new_id
from taxonomy.errors import UserError
from taxonomy.formats import parse_taxonomy
from tests.support.taxonomies import parents_of, sciences, taxonomies, taxonomy_of


def undo_first(first, later):
    before = sciences()
    after = first.apply(before)
    return revert(later.apply(after), before, after)


@pytest.mark.parametrize(
    ("first", "later"),
    [
        (Rename("biology", "Life"), SetThreshold("biology", 0.3)),
        (SetTerms("biology", {"cell": 1}), SetTerms("biology", {"gene": 1})),
        (AddParent("enzymes", "biology"), AddParent("enzymes", "chemistry")),
        (Merge("biology", "chemistry"), Rename("chemistry", "Matter")),
        (Retire("biochemistry"), Add("dna", "DNA", ("biology",))),
    ],
)
def test_undoing_keeps_later_changes(first, later):
    assert undo_first(first, later) == later.apply(sciences())


def test_undoing_keywords_keeps_those_added_since():
    assert undo_first(SetKeywords("biology", ("a",)), SetKeywords("biology", ("a", "b")))["biology"].keywords == ("b",)


def test_an_undone_addition_keeps_its_id_taken():
    assert new_id(undo_first(Add("dna", "DNA"), Rename("biology", "Life")), "DNA") == "dna-2"


@pytest.mark.parametrize(
    ("first", "later", "message"),
    [
        (Rename("biology", "Life"), Rename("biology", "Cells"), "name of Cells has since been changed"),
        (Rename("biology", "Life"), Retire("biology"), "Life has since been merged or retired"),
        (Add("dna", "DNA"), Add("rna", "RNA", ("dna",)), "RNA would be left under DNA"),
        (Add("dna", "DNA"), Merge("dna", "biology"), "DNA has since been merged"),
        (Move("enzymes", ("biology",)), Move("enzymes", ("chemistry",)), "moved again"),
        (Move("enzymes", ()), Move("biochemistry", ("enzymes",)), "cycle"),
        (Retire("enzymes"), Retire("biochemistry"), "Enzymes would be left under Biochemistry"),
    ],
)
def test_a_conflict_is_named(first, later, message):
    with pytest.raises(UserError, match=f"cannot undo.*{message}"):
        undo_first(first, later)


def test_a_file_is_reordered_with_one_renamed_one_merged_and_one_deleted():
    current = taxonomy_of(a="", b="", c="", d="")
    revised = parse_taxonomy("categories: [{id: c, name: C}, {id: a, name: New}]\nretired: {b: c}", "yaml", "f")
    result = reconcile(current, revised, set())
    assert [(found.kind, found.id) for found in diff(current, result)] == [
        ("renamed", "a"),
        ("merged", "b"),
        ("removed", "d"),
    ]
    later = reconcile(result, taxonomy_of(a="", c=""), set())
    assert (later.retired, new_id(later, "D")) == ({"b": "c", "d": None}, "d-2")


def test_approved_categories_outlast_an_import_that_drops_their_parent():
    imported = taxonomy_of(science="", biology="science")
    assert kept_categories(sciences(), imported, {"enzymes", "biology"}) == ["enzymes"]
    assert parents_of(reconcile(sciences(), imported, {"enzymes"}))["enzymes"] == "biology science"
    assert "enzymes" in reconcile(sciences(), imported, {"enzymes"}, drop_protected=True).retired


def test_corrections_stay_unless_the_file_sets_them():
    current = SetTerms("biology", {"cell": 1}).apply(SetThreshold("biology", 0.3).apply(sciences()))
    assert reconcile(current, sciences(), set()) == current
    result = reconcile(current, SetThreshold("biology", 0.0).apply(sciences()), set())
    assert (result["biology"].threshold, result["biology"].terms) == (0.0, {"cell": 1})


def test_a_retired_category_comes_back_visibly():
    current = Retire("enzymes").apply(sciences())
    [difference] = diff(current, reconcile(current, sciences(), set()))
    assert str(difference) == "added Enzymes (enzymes): under Biochemistry, back from retirement"


@given(taxonomies(), taxonomies())
def test_any_import_forgets_no_id_and_can_be_undone(current, imported):
    result = reconcile(current, imported, set())
    assert all(map(result.knows, [*current.ids, *current.retired]))
    undone = revert(result, current, result)
    assert list(undone) == list(current)
    assert all(undone.current(id_) == current.current(id_) for id_ in current.retired)
