"""`examples`, `train`, `evaluate`, `model` and `review`."""

import csv
import io
import os
import pty
import select
import subprocess
import sys
import termios
from dataclasses import replace
from pathlib import Path

import pytest

from taxocrawl.workspace import Workspace
from tests.support.curating import KNOWN, examples, labels, redirect, store, stored_filings, urls
from tests.support.prose import article, prose
from tests.support.servers import eventually
from tests.support.shelf import page, shelve

GOLF, CHESS, BAKING = urls("golf"), urls("chess"), urls("baking")


def add(cli, rows, header="url,category", status=0):
    Path("examples.csv").write_text("\n".join([header, *map(",".join, rows)]))
    return cli("examples", "add", "examples.csv", status=status)


def teach(cli, count=14):
    add(cli, [(url, subject) for subject in KNOWN for url in urls(subject, count)])


def test_examples_are_added_listed_and_removed(cli, stocked):
    redirect(stocked, "http://old.test/", GOLF[1])
    rows = [(GOLF[0], "Golf"), (GOLF[0], "Games > Chess"), ("old.test", "golf"), (BAKING[0], ""), ("new.test", "golf")]
    told = add(cli, rows).err
    assert 'added 4 examples, 1 as "none of these"' in told and "such as http://new.test/" in told
    listed = {row["url"]: (row["categories"], row["stored"]) for row in cli.json("examples", "list", "--json")}
    assert listed == {
        GOLF[0]: (["chess", "golf"], True),
        "http://old.test/": (["golf"], True),
        BAKING[0]: ([], True),
        "http://new.test/": (["golf"], False),
    }
    assert [row["url"] for row in cli.json("examples", "list", "--category", "games", "--json")] == [GOLF[0]]

    Path("again.csv").write_text(cli("examples", "list", "--csv").out)
    assert "Nothing to change" in cli("examples", "add", "again.csv").err
    assert "none was removed" in cli("examples", "remove", GOLF[0], GOLF[5], status=1).err
    cli("examples", "remove", GOLF[0], GOLF[1])
    assert examples(stocked).keys() == {BAKING[0], "http://new.test/"}


@pytest.mark.parametrize(
    ("row", "message"),
    [((GOLF[1], "glof"), "did you mean"), (("a sentence", "golf"), "not a URL"), ((GOLF[0], ""), "and none")],
)
def test_one_bad_row_refuses_the_file_and_is_named(cli, stocked, row, message):
    [line] = add(cli, [(GOLF[0], "golf"), row], status=1).err.splitlines()
    assert "examples.csv:3: " in line and message in line
    assert not examples(stocked)


def test_examples_teach_a_category_whose_name_says_nothing(cli, stocked):
    cli("category", "add", "Class 7")
    add(cli, [(url, "Class 7") for url in BAKING[:5]] + [(url, s) for s in KNOWN for url in urls(s, 5)])
    assert not any(labels(stocked)[url] for url in BAKING)
    assert "no sentence encoder" in cli("train").err
    assert all(labels(stocked)[url] == {"class-7"} for url in BAKING)


def test_a_clearly_worse_model_is_published_only_by_force(cli, stocked):
    store(stocked, count=40)
    teach(cli, 40)
    cli("train")
    version, before = stocked.catalog.versions.number(), stored_filings(stocked)
    strict = ("train", "--method", "lee-shin", "--option", "threshold=0.99")
    [line] = cli(*strict, status=1).err.splitlines()
    assert "was not published" in line and "--force" in line
    assert (stocked.catalog.versions.number(), stored_filings(stocked)) == (version, before)

    cli(*strict, "--force")
    assert not any(labels(stocked).values())
    assert "lee-shin (threshold=0.99)" in cli("train").err
    cli("undo")
    cli("undo")
    assert stored_filings(stocked) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--method", "svm"], "choose from"), (["--option", "depth"], "KEY=VALUE"), (["--option", "a=1"], "no option")],
)
def test_train_and_evaluate_name_a_wrong_setting(cli, stocked, arguments, message):
    for command in ("train", "evaluate"):
        assert message in cli(command, *arguments, status=1).err


def test_evaluate_finds_the_confusion_and_publishes_nothing(cli, stocked):
    assert "needs examples" in cli("evaluate", status=1).err
    teach(cli)
    add(cli, [(url, "golf") for url in CHESS[:2]])
    [result] = cli.json("evaluate", "--json")
    golf = next(row for row in result["categories"] if row["id"] == "golf")
    assert (result["examples"], result["by"], result["top1"]) == (42, "site", round(40 / 42, 4))
    assert (golf["examples"], golf["precision"], golf["recall"]) == (16, 1, 14 / 16)
    assert result["confusions"][0] == {"true": "golf", "given": "chess", "pages": 2}
    assert "42 examples held out, from 4 folds by site" in cli("evaluate").out
    assert stocked.catalog.versions.number() == 1


def test_methods_are_compared_on_folds_by_group(cli, stocked):
    add(cli, [(url, s, "abc"[n % 3]) for s in KNOWN for n, url in enumerate(urls(s))], "url,category,group")
    results = cli.json("evaluate", "--method", "default", "--method", "cmac", "--json")
    assert [(r["method"], r["by"], r["folds"]) for r in results] == [("default", "group", 3), ("cmac", "group", 3)]
    overall = cli("evaluate", "--method", "all", "--rounds", 1)
    assert all(name in overall.out + overall.err for name in ("lee-shin", "link-rules", "semantic-graph"))


def test_a_model_labels_the_same_in_another_workspace_and_in_none(cli, trained, location, monkeypatch):
    cli("model", "export", "model.zip")
    with Workspace(replace(location, prefix=f"{location.prefix}-2")) as other:
        store(other)
        cli("--redis-prefix", other.catalog.location.prefix, "model", "import", "model.zip")
        assert stored_filings(other) == stored_filings(trained)

    Path("a.html").write_text(article("golf", 1))
    expected = cli.json("classify", "a.html", "--json")
    monkeypatch.delenv("TAXOCRAWL_REDIS_URL")
    assert cli.json("classify", "a.html", "--model", "model.zip", "--json") == expected
    assert not location.folder.exists()


def test_a_damaged_model_file_changes_nothing(cli, trained):
    cli("model", "export", "model.zip")
    whole, version = Path("model.zip").read_bytes(), trained.catalog.versions.number()
    for damaged in (b"", whole[: len(whole) // 2], whole[:200] + bytes(50) + whole[250:]):
        Path("model.zip").write_bytes(damaged)
        assert "model.zip is damaged" in cli("model", "import", "model.zip", status=1).err
    assert "gone.zip" in cli("model", "import", "gone.zip", status=1).err
    assert trained.catalog.versions.number() == version


@pytest.fixture
def doubtful(cli, stocked):
    """Pages on two subjects at once, so that some are near a threshold."""
    mixed = [page(f"http://mixed.test/{n}", "baking") for n in range(6)]
    for n, each in enumerate(mixed):
        each.title, each.text = f"=Notes {n}", f"{prose('baking', n)} {prose('golf', n, 8 + 4 * n)} putter"
    shelve(stocked, *mixed)
    return [question["url"] for question in cli.json("review", "--limit", 4, "--json")]


def test_review_asks_about_doubtful_pages_until_they_are_answered(cli, stocked, doubtful):
    assert len(doubtful) == 4 and "mixed.test" in doubtful[0]
    assert doubtful[0] in cli("review").out
    add(cli, [(doubtful[0], "golf")])
    cli("pin", doubtful[1], "golf")
    assert not {q["url"] for q in cli.json("review", "--limit", 50, "--json")} & set(doubtful[:2])
    assert "1 to 2,000" in cli("review", "--limit", 0, status=1).err


def test_a_review_sheet_is_filled_in_and_added(cli, stocked, doubtful):
    sheet = cli("review", "--limit", 4, "--csv").out
    assert not any(cell.startswith("=") for row in csv.reader(io.StringIO(sheet)) for cell in row)
    Path("sheet.csv").write_text(sheet)
    assert "no answers yet" in cli("examples", "add", "sheet.csv", status=1).err
    Path("sheet.csv").write_text(sheet.replace(",?,", ",Golf,", 1).replace(",?,", ",,", 1))
    assert "Passed over 2 rows" in cli("examples", "add", "sheet.csv").err
    assert examples(stocked) == {doubtful[0]: ("golf",), doubtful[1]: ()}


def test_review_takes_one_key_an_answer_on_a_terminal(cli, stocked, doubtful):
    first_choice = cli.json("review", "--limit", 4, "--json")[0]["choices"][0]["id"]
    ours, theirs = pty.openpty()

    def prompt(text, is_for_one_key):
        shown = b""
        while text not in shown:
            assert select.select([ours], [], [], 60)[0], shown
            shown += os.read(ours, 4096)
        # Entering raw mode throws away what was typed before.
        eventually(lambda: bool(termios.tcgetattr(theirs)[3] & termios.ICANON) != is_for_one_key)

    command = [sys.executable, "-m", "taxocrawl", "review", "--limit", "4"]
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs)
    try:
        for key in (b"1", b"2", b"u", b"n", b"s", b"o"):
            prompt(b"[q]uit: ", True)
            os.write(ours, key)
        prompt(b"between: ", False)
        os.write(ours, b"Hockey; chess\n")
        prompt(b"3 answers; `taxocrawl train` learns from them.\r\n", False)
        assert process.wait(60) == 0
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)
    assert examples(stocked) == {doubtful[0]: (first_choice,), doubtful[1]: (), doubtful[3]: ("chess", "hockey")}
    assert labels(stocked)[doubtful[3]] == {"chess", "hockey"}
