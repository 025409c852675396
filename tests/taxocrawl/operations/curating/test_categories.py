import pytest

from crawler.launch import ensure_taxonomy
from taxocrawl.operations.curating import Approve, apply, history, undo
from taxocrawl.operations.models import export_model, import_model
from taxonomy.edits import Add, Merge, Retire
from taxonomy.formats import write_taxonomy
from tests.support.curating import everything, importing, labels, propose, store, under, urls
from tests.support.prose import taxonomy_yaml

REVISED = taxonomy_yaml().replace("name: Golf", "name: Links golf")


def taxonomy_of(workspace):
    return workspace.catalog.versions.taxonomy()


def test_a_revised_file_keeps_the_training_and_what_was_approved_since(trained):
    apply(trained, Approve(propose(trained)))
    before = labels(trained)
    entry = apply(trained, importing(REVISED))
    assert entry.notes[0].startswith("Kept what curators have added and the file lacks: Baking.")
    assert (labels(trained), trained.catalog.versions.current().trained) == (before, True)
    assert taxonomy_of(trained)["golf"].name == "Links golf"

    entry = apply(trained, importing(REVISED, drop_added=True))
    assert entry.notes == ("Dropped what curators had added: Baking.",)
    assert (taxonomy_of(trained).retired, under(trained, "baking")) == ({"baking": None}, set())


def test_a_category_that_a_file_has_listed_is_that_files_to_delete(stocked):
    apply(stocked, Add("", "Darts"))
    apply(stocked, importing(write_taxonomy(taxonomy_of(stocked))))
    apply(stocked, importing())
    assert taxonomy_of(stocked).retired == {"darts": None}
    assert apply(stocked, Add("", "Darts")).categories == ("darts-2",)


def test_the_same_file_again_changes_nothing(trained):
    version = trained.catalog.versions.number()
    assert apply(trained, importing()).number == 0
    assert trained.catalog.versions.number() == version


@pytest.mark.parametrize("added", [False, True])
def test_a_file_replaces_the_starter_taxonomy_but_not_what_was_added_to_it(workspace, added):
    ensure_taxonomy(workspace.catalog)
    starter = list(taxonomy_of(workspace))
    store(workspace, ["golf"])
    if added:
        apply(workspace, Add("quoits", "Quoits"))
    apply(workspace, importing())
    taxonomy = taxonomy_of(workspace)
    assert (len(taxonomy), bool(taxonomy.retired)) == (5 + added, added)
    assert under(workspace, "golf") == set(urls("golf"))
    undo(workspace)
    assert [category for category in taxonomy_of(workspace) if category.id != "quoits"] == starter


def test_a_model_from_elsewhere_neither_drops_approved_categories_nor_revives_retired_ones(trained, tmp_path):
    export_model(trained, tmp_path / "model.zip")
    apply(trained, Approve(propose(trained)))
    apply(trained, Retire("chess"))
    apply(trained, Merge("hockey", "golf"))
    before = everything(trained)

    import_model(trained, tmp_path / "model.zip")
    assert taxonomy_of(trained).retired == {"chess": None, "hockey": "golf"}
    assert under(trained, "baking") == set(urls("baking"))
    assert under(trained, "golf") == {*urls("golf"), *urls("hockey")}
    left_out, kept = history(trained, 1)[0].notes
    assert "Chess" in left_out and "Hockey" in left_out and "Baking" in kept
    undo(trained)
    assert everything(trained) == before

    import_model(trained, tmp_path / "model.zip", drop_added=True)
    assert taxonomy_of(trained).retired == {"baking": None}
    assert under(trained, "chess") == set(urls("chess"))
