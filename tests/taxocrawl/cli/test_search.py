import pytest

from catalog.keys import Key
from catalog.page import Page
from taxocrawl.operations.searching.index import index_path
from tests.support.curating import examples, under, urls
from tests.support.shelf import failed, shelve

PAGES = {
    "rink": ("Ice hockey", "The league plays on Fridays.", "en"),
    "lawn": ("Field notes", "Hockey on grass needs no ice, says the café's owner.", "en"),
    "tokyo": ("東京の天気", "明日は東京で雨が降ります。", "ja"),
}


@pytest.fixture
def shelved(workspace):
    made = (Page(f"http://{name}.a.test/", title, text, language=code) for name, (title, text, code) in PAGES.items())
    shelve(workspace, *made)
    return workspace


def found(cli, *arguments):
    return [hit["url"].split(".")[0].removeprefix("http://") for hit in cli.json("search", "--json", *arguments)]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["ICE", "hockey"], ["rink", "lawn"]),
        (['"ice hockey"'], ["rink"]),
        (["leagues played"], ["rink"]),
        (["cafe"], ["lawn"]),
        (["東京"], ["tokyo"]),
        (["京東"], []),
        (["hockey", "--offset", 1], ["lawn"]),
        (["hockey", "--site", "lawn.a.test"], ["lawn"]),
        (["--site", "a.test", "--language", "JA"], ["tokyo"]),
        (["hockey OR rain"], []),
        (['league* ("'], ["rink"]),
        (["title:hockey"], []),
        (["?!"], []),
    ],
)
def test_queries(cli, shelved, arguments, expected):
    assert found(cli, *arguments) == expected


def test_the_index_follows_the_pages_even_past_a_gap_or_damage(cli, shelved):
    assert found(cli, "league") == ["rink"]
    shelve(
        shelved,
        Page("http://rink.a.test/", "Closed", "The rink has melted."),
        failed("http://lawn.a.test/", "http-410"),
    )
    assert (found(cli, "hockey"), found(cli, "melted")) == ([], ["rink"])

    shelve(shelved, failed("http://rink.a.test/", "http-410"), Page("http://pond.a.test/", "Pond", "It melted too."))
    store = shelved.catalog.store
    store.send([("XTRIM", key, "MAXLEN", 1) for key in store.scan(f"*:{Key.FEED}")])
    assert found(cli, "melted") == ["pond"]
    index_path(shelved).write_bytes(b"not a database" * 1000)
    assert found(cli, "melted") == ["pond"]


def test_filters_follow_the_labels(cli, stocked):
    def urls_found(*arguments):
        return {hit["url"] for hit in cli.json("search", "--json", "--limit", 100, *arguments)}

    assert urls_found("--unlabelled") == set(urls("baking"))
    assert urls_found("--category", "games") == set(urls("chess"))
    cli("category", "move", "golf", "games")
    assert urls_found("--category", "games") == under(stocked, "games") > set(urls("chess"))


def test_hits_become_examples_but_overrule_none(cli, stocked):
    cli("category", "add", "Bread")
    [first] = (hit["url"] for hit in cli.json("search", "flour", "--limit", 1, "--add-to", "golf", "--json"))
    result = cli("search", "flour", "--limit", 5, "--add-to", "Bread")
    assert "added 4 examples" in result.err and "Left 1 earlier example" in result.err
    added = examples(stocked)
    assert added.pop(first) == ("golf",)
    assert set(added.values()) == {("bread",)} and all(url in result.out for url in added)


@pytest.mark.parametrize(
    "arguments", [["a" * 501], [" ".join(f"w{n}" for n in range(33))], ["--limit", 1001], ["ice", "--add-to", "none"]]
)
def test_what_is_past_a_limit_is_refused(cli, shelved, arguments):
    result = cli("search", *arguments, status=1)
    assert not result.out and len(result.err.splitlines()) == 1
