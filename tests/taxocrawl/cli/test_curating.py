"""Curating from the command line."""

import os
from pathlib import Path

import pytest

from tests.support.curating import everything, labels, propose, under, urls
from tests.support.prose import taxonomy_yaml

GOLF, BAKING = urls("golf"), urls("baking")


def category(cli, text):
    return cli.json("category", "show", text, "--json")[0]["category"]


@pytest.mark.parametrize(
    ("arguments", "field", "value"),
    [
        (["rename", "golf", "Links"], "name", "Links"),
        (["move", "Sports > Golf", "games"], "parents", ["games"]),
        (["move", "golf", "root"], "parents", []),
        (["add-parent", "GOLF", "Games"], "parents", ["sports", "games"]),
        (["drop-parent", "golf", "sports"], "parents", []),
        (["keywords", "golf", "tee", "sand wedge"], "keywords", ["tee", "sand wedge"]),
        (
            ["keywords", "golf", "--add", "tee", "--remove", "Putter"],
            "keywords",
            ["fairway", "birdie", "caddie", "tee"],
        ),
        (["describe", "golf", "A good walk"], "description", "A good walk"),
        (["terms", "golf", "flour=1", "tee=-0.5"], "terms", {"flour": 1, "tee": -0.5}),
        (["threshold", "golf", "0.9"], "threshold", 0.9),
        (["merge", "golf", "chess"], "id", "chess"),
    ],
    ids=lambda value: value[0] if isinstance(value, list) and value else "",
)
def test_an_edit_is_previewed_made_logged_and_undone(cli, stocked, arguments, field, value):
    before = everything(stocked)
    assert "give --seen 1 in place of --preview" in cli("category", *arguments, "--preview").err
    assert everything(stocked) == before

    assert cli("category", *arguments, "--seen", 1).err.startswith("Change 2: ")
    assert (category(cli, "golf").get(field) or []) == value
    newest = cli.json("history", "--json", "--category", "golf")[0]
    assert newest["number"] == 2 and newest["author"] and newest["at"]

    cli("undo")
    assert everything(stocked) == before
    assert "[undone by 3]" in cli("history").out


def test_a_preview_names_the_pages_that_would_change(cli, stocked):
    shown = cli("category", "add", "Baking", "--keyword", "flour", "--keyword", "dough", "--preview").out
    cli("category", "add", "Baking", "--keyword", "flour", "--keyword", "dough")
    gained = under(stocked, "baking")
    assert len(gained) >= 10 and gained <= set(BAKING)
    assert f"{len(gained)} pages would get other labels." in shown
    assert all(f"Notes {url}" in shown for url in gained)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["category", "move", "sports", "golf"], "cycle"),
        (["category", "rename", "glof", "Links"], "did you mean 'Golf'"),
        (["category", "rename", "golf", " "], "name"),
        (["category", "add", "Golf", "--id", "golf"], "never reused"),
        (["category", "merge", "golf", "golf"], "itself"),
        (["category", "threshold", "golf", "-0.5"], "from 0 to 1"),
        (["category", "threshold", "golf", "nan"], "from 0 to 1"),
        (["category", "terms", "golf", "tee"], "TERM=WEIGHT"),
        (["category", "keywords", "golf"], "--clear"),
        (["category", "keywords", "golf", "--remove", "puck"], "no keyword"),
        (["pin", "http://site0.test/missing", "golf"], "not a stored page"),
        (["proposals", "approve", "nothing"], "no proposal"),
        (["taxonomy", "import", "missing.yaml"], "missing.yaml"),
        (["undo", "7"], "no change 7"),
    ],
)
def test_a_refusal_is_one_line_and_changes_nothing(cli, stocked, arguments, message):
    before = everything(stocked)
    [line] = cli(*arguments, status=1).err.splitlines()
    assert message in line
    assert everything(stocked) == before


def test_a_change_made_since_the_preview_is_not_overwritten(cli, stocked):
    cli("category", "keywords", "golf", "tee")
    assert "got there first, in change 2" in cli("category", "keywords", "golf", "wedge", "--seen", 1, status=1).err
    assert category(cli, "golf")["keywords"] == ["tee"]


def test_a_proposal_is_rejected_reopened_and_approved_as_the_curator_wishes(cli, stocked):
    propose(stocked)
    assert "Baking" in cli("proposals", "list").out
    assert all(url in cli("proposals", "show", "bake", "--pages").out for url in BAKING)
    cli("proposals", "reject", "bake")
    assert not cli.json("proposals", "list", "--json")
    assert "reopen it first" in cli("proposals", "approve", "bake", status=1).err
    cli("proposals", "reopen", "bake")
    cli("proposals", "approve", "bake", "--name", "Bread", "--parent", "Games", "--leave-out", BAKING[0])
    records = cli.records()
    assert {url for url, record in records.items() if "Games > Bread" in record["paths"]} == set(BAKING[1:])
    assert [p["id"] for p in cli.json("proposals", "list", "--state", "approved", "--json")] == ["bake"]


def test_a_proposal_is_folded_into_a_category(cli, stocked):
    cli("proposals", "fold", propose(stocked), "Golf")
    assert under(stocked, "golf") >= set(BAKING)


def test_pins_and_bans_are_given_and_cleared(cli, stocked):
    cli("pin", GOLF[0].removeprefix("http://"), "Chess")
    cli("forbid", GOLF[0], "golf")
    assert [(c["id"], c["source"]) for c in cli.records()[GOLF[0]]["labels"]] == [("chess", "curator")]
    cli("unpin", GOLF[0])
    assert labels(stocked)[GOLF[0]] == {"golf"}


def test_a_revised_file_shows_its_differences_and_says_what_it_keeps(cli, stocked):
    cli("proposals", "approve", propose(stocked))
    Path("revised.yaml").write_text(taxonomy_yaml().replace("name: Golf", "name: Links"))
    result = cli("taxonomy", "import", "revised.yaml")
    assert result.out.split("\n") == ["  renamed Golf (golf): to Links", ""]
    assert "Kept what curators have added and the file lacks: Baking" in result.err
    assert under(stocked, "baking") == set(BAKING)
    assert "removed Baking" in cli("taxonomy", "import", "revised.yaml", "--drop-added").out


@pytest.mark.parametrize("name", ["topics.yaml", "topics.ttl", "topics.rdf", "topics.csv", "topics.tsv"])
def test_an_exported_taxonomy_imports_as_the_same(cli, stocked, name):
    cli("category", "terms", "golf", "tee=0.5")
    cli("category", "merge", "hockey", "golf")
    cli("taxonomy", "export", "-o", name)
    assert cli("taxonomy", "import", name).out == ""


def test_the_tree_has_counts(cli, stocked):
    assert cli("taxonomy", "show", "sports").out.splitlines() == [
        "Sports  42",
        "├── Chess  14  (also under Games)",
        "├── Golf  14",
        "└── Hockey  14",
    ]
    rows = cli.json("taxonomy", "show", "--json", "--depth", 1)
    assert {row["id"]: row["pages"] for row in rows} == {"sports": 42, "games": 14}


def test_a_terminal_that_lacks_a_character_still_gets_the_rest(cli, stocked):
    cli("category", "rename", "golf", "Golf à deux")
    with cli.start("taxonomy", "show", env={**os.environ, "PYTHONIOENCODING": "ascii"}) as process:
        assert "Golf ? deux  14" in process.communicate(timeout=60)[0]
