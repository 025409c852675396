import msgspec
import pytest

from taxonomy import edits
from taxonomy.diff import diff, revert
from taxonomy.errors import UserError
from tests.support.taxonomies import parents_of, sciences

EDITS = [
    (edits.Add("dna", "DNA", ("biology",)), "add DNA under Biology", "added DNA (dna): under Biology"),
    (edits.Rename("biology", "Life"), "rename Biology to Life", "renamed Biology (biology): to Life"),
    (edits.Move("enzymes", ()), "move Enzymes under the root", "from Biochemistry to the root"),
    (edits.AddParent("enzymes", "biology"), "put Enzymes also under Biology", "to Biochemistry, Biology"),
    (edits.DropParent("biochemistry", "biology"), "take Biochemistry out of Biology", "Chemistry to Chemistry"),
    (edits.Merge("enzymes", "biology"), "merge Enzymes into Biology", "merged Enzymes (enzymes): into Biology"),
    (edits.Retire("biology"), "retire Biology", "removed Biology (biology)"),
    (edits.SetKeywords("biology", ("cell", "cell")), "set the keywords of Biology to cell", "keywords +cell"),
    (edits.SetDescription("biology", "Life"), "set the description of Biology to 'Life'", "from none to 'Life'"),
    (edits.SetTerms("biology", {"cell": 0.5}), "set terms of Biology: cell 0.5", "term 'cell' from learned to 0.5"),
    (edits.SetThreshold("biology", 0.0), "set the threshold of Biology to 0", "threshold from learned to 0"),
]


@pytest.mark.parametrize(("edit", "description", "difference"), EDITS)
def test_an_edit_is_stored_described_applied_and_undone(edit, description, difference):
    before = sciences()
    assert msgspec.json.decode(msgspec.json.encode(edit), type=edits.Edit) == edit
    assert edit.describe(before) == description
    after = edit.apply(before)
    assert any(str(found).endswith(difference) for found in diff(before, after))
    assert list(revert(after, before, after)) == list(before)


def test_children_of_a_retired_category_go_to_its_parents():
    taxonomy = edits.Retire("biochemistry").apply(sciences())
    assert (taxonomy["enzymes"].parents, taxonomy.retired) == (("biology", "chemistry"), {"biochemistry": None})


def test_merges_forward_and_hand_over_children():
    taxonomy = edits.Merge("biology", "chemistry").apply(sciences())
    assert (taxonomy["biochemistry"].parents, taxonomy["chemistry"].keywords) == (("chemistry",), ("Biology",))
    assert edits.Merge("chemistry", "science").apply(taxonomy).current("biology") == "science"


def test_merging_into_a_descendant_makes_no_cycle():
    taxonomy = edits.Merge("biology", "enzymes").apply(sciences())
    assert parents_of(taxonomy)["biochemistry"] == "science chemistry"


def test_one_term_is_corrected_at_a_time():
    taxonomy = edits.SetTerms("biology", {"cell": 1, "gene": 0}).apply(sciences())
    assert edits.SetTerms("biology", {"cell": None, "dna": -1}).apply(taxonomy)["biology"].terms == {
        "gene": 0,
        "dna": -1,
    }


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (edits.Add("enzymes", "Again"), "never reused"),
        (edits.Rename("enzymes", "X"), "merged into 'biochemistry'"),
        (edits.Rename("biology", " "), "needs an id and a name"),
        (edits.Move("science", ("biochemistry",)), "cycle"),
        (edits.AddParent("biology", "science"), "already under"),
        (edits.DropParent("biochemistry", "science"), "not directly under"),
        (edits.Merge("biology", "biology"), "itself"),
        (edits.Retire("biolgy"), "did you mean 'biology'"),
        (edits.SetThreshold("biology", 1.5), "from 0 to 1"),
    ],
)
def test_refused_edits(edit, message):
    with pytest.raises(UserError, match=message):
        edit.apply(edits.Merge("enzymes", "biochemistry").apply(sciences()))
