"""`classify` and `explain`."""

import io
from pathlib import Path

import pytest

from tests.support.curating import KNOWN, urls
from tests.support.pages import pdf
from tests.support.prose import article, prose
from tests.support.shelf import page, shelve
from tests.support.web import WebServer, redirect

GOLF = urls("golf")[0]


def label_ids(result):
    return [label["id"] for label in result["labels"]]


def test_html_pdf_text_and_the_standard_input_are_labelled_and_not_stored(cli, stocked, monkeypatch):
    Path("a.html").write_text(article("golf", 1))
    Path("b.pdf").write_bytes(pdf("gambit checkmate pawn rook chess"))
    Path("c.txt").write_text(prose("hockey", 1), encoding="utf-16")
    Path("empty").touch()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(prose("baking", 1).encode())))
    results = cli.json("classify", "a.html", "b.pdf", "c.txt", "-", "empty", "--json")
    assert list(map(label_ids, results)) == [["golf"], ["chess"], ["hockey"], [], []]
    assert [result["unfit"] for result in results] == ["", "", "", "", "empty"]
    assert "Sports > Golf" in cli("classify", "a.html").out
    assert stocked.catalog.records.count() == 56


def test_a_url_gets_the_labels_that_a_crawl_gives_it(cli, trained):
    routes = {"/": article("chess", 1, [("/old", "golf putter")]), "/old": redirect("/new"), "/new": article("golf", 2)}
    with WebServer(routes) as web:
        cli("crawl", web.url, "--delay", 0, "--no-discover")
        [result] = cli.json("classify", f"{web.url}/old", "--json")
    record = cli.records()[f"{web.url}/new"]
    assert label_ids(result) == ["golf"]
    assert all(result[field] == record[field] for field in result.keys() & record.keys())


def test_what_cannot_be_read_is_one_line(cli, stocked):
    with WebServer({"/robots.txt": "User-agent: *\nDisallow: /private", "/private": article("golf", 1)}) as web:
        sources = {f"{web.url}/private": "robots", f"{web.url}/gone": "404", "gone.html": "no file", ".": "."}
        for source, cause in sources.items():
            [line] = cli("classify", source, status=1).err.splitlines()
            assert cause in line
    assert "/private" not in web.paths()


def test_with_no_taxonomy_the_starter_is_lent_and_not_kept(cli, workspace):
    Path("a.html").write_text(article("golf", 1))
    result = cli("classify", "a.html")
    assert "Golf" in result.out and "starter" in result.err
    assert not workspace.catalog.versions.number()


@pytest.mark.parametrize("method", ["default", "lee-shin", "anchor-svm", "link-rules", "semantic-graph", "cmac"])
def test_explain_agrees_with_the_record_under_every_method(cli, trained, method):
    links = [(url, f"the {subject} club") for subject in KNOWN for url in urls(subject)]
    shelve(trained, *(page(f"http://far{n}.test/", "baking", links) for n in range(2)))
    cli("train", "--method", method, "--force")
    [found] = cli.json("explain", GOLF, "--category", "golf", "--json")
    assert (found["method"], found["labels"]) == (method, cli.records()[GOLF]["labels"])
    [verdict] = found["verdicts"]
    assert verdict["terms"] and verdict["terms"][0]["term"] in cli("explain", GOLF, "--category", "golf").out


def test_explain_shows_terms_fields_and_inbound_links(cli, stocked):
    shelve(stocked, page("http://far.test/", "baking", [(GOLF, "a fairway\x1b[2J to try")]))
    [verdict] = cli.json("explain", GOLF, "--json")[0]["verdicts"]
    assert (verdict["id"], verdict["outcome"]) == ("golf", "label")
    assert {"body", "inbound anchors"} <= verdict["fields"].keys()
    assert verdict["links"][0]["words"] == ["fairway"]
    shown = cli("explain", GOLF).out
    assert "http://far.test/" in shown and "\x1b" not in shown


def test_explain_tells_why_a_category_is_no_label(cli, stocked):
    def outcome(category):
        return cli.json("explain", GOLF, "--category", category, "--json")[0]["verdicts"][0]["outcome"]

    assert [outcome("sports"), outcome("chess")] == ["covered", "below-threshold"]
    cli("forbid", GOLF, "golf")
    cli("pin", GOLF, "chess")
    assert [outcome("golf"), outcome("chess")] == ["forbidden", "pinned"]
    assert "not a stored page" in cli("explain", "http://site0.test/missing", status=1).err
