"""What goes wrong for curators elsewhere. Discovery's share is tested with discovery, and SKOS's with that format."""

import json
import math
from itertools import count
from pathlib import Path

import pytest

from tests.support.curating import fresh_filings, labels, store, stored_filings, under, urls
from tests.support.killing import killed_during
from tests.support.prose import article, taxonomy_yaml
from tests.support.servers import eventually
from tests.support.web import Answer, WebServer


def import_text(cli, text):
    Path("topics.yaml").write_text(text)
    return cli("taxonomy", "import", "topics.yaml")


def ingest_texts(cli, texts):
    pages = ({"url": f"http://a.test/{n}", "title": title, "text": text} for n, (title, text) in enumerate(texts))
    Path("pages.jsonl").write_text("\n".join(map(json.dumps, pages)))
    cli("ingest", "pages.jsonl")
    records = cli.records()
    return [records[f"http://a.test/{n}"] for n in range(len(texts))]


def test_a_file_is_reordered_with_one_category_renamed_one_merged_and_one_deleted(cli, trained):
    cli("pin", urls("baking")[0], "hockey")
    shown = import_text(
        cli,
        """categories:
- {id: golf, name: Club games, parents: [sports], keywords: [putter, fairway, birdie, caddie]}
- {id: games, name: Games}
- {id: sports, name: Sports}
retired: {hockey: golf}
""",
    ).out
    assert all(line in shown for line in ("renamed Golf", "merged Hockey (hockey): into Club games", "removed Chess"))
    assert under(trained, "golf") == {*urls("golf"), *urls("hockey"), urls("baking")[0]}
    assert cli.json("category", "show", "hockey", "--json")[0]["category"]["id"] == "golf"
    assert not under(trained, "chess") and stored_filings(trained) == fresh_filings(trained)
    cli("category", "add", "Chess")
    assert trained.catalog.versions.taxonomy().find("Chess") != "chess"


def test_two_parents_are_one_category_and_one_name_may_be_two(cli):
    import_text(
        cli,
        """categories:
- {id: science, name: Science}
- {id: biology, name: Biology, parents: [science]}
- {id: chemistry, name: Chemistry, parents: [science]}
- {id: biochemistry, name: Biochemistry, parents: [biology, chemistry], keywords: [enzyme, protein]}
- {id: snakes, name: Snakes}
- {id: languages, name: Languages}
- {id: snake, name: Python, parents: [snakes], keywords: [constrictor, prey, scales]}
- {id: language, name: Python, parents: [languages], keywords: [interpreter, module, decorator]}
""",
    )
    enzymes, snake, language = ingest_texts(
        cli,
        [
            ("Enzymes", "In biochemistry an enzyme is a protein that speeds a reaction."),
            ("A constrictor", "This constrictor coils round its prey, and sheds its scales."),
            ("The interpreter", "The interpreter imports a module, and applies each decorator."),
        ],
    )
    assert sorted(enzymes["paths"]) == ["Science > Biology > Biochemistry", "Science > Chemistry > Biochemistry"]
    assert [[c["id"] for c in page["labels"]] for page in (enzymes, snake, language)] == [
        ["biochemistry"], ["snake"], ["language"],
    ]  # fmt: skip
    counts = {row["id"]: row["pages"] for row in cli.json("taxonomy", "show", "--json")}
    assert counts["science"] == counts["biology"] == counts["chemistry"] == 1
    assert "Snakes > Python" in cli("category", "retire", "Python", status=1).err
    assert list(cli.json("export", "--category", "Languages > Python")) == [language]


@pytest.mark.parametrize("fixture", ["stocked", "trained"])
def test_a_new_leaf_with_only_a_name_leaves_its_parent_working(cli, request, fixture):
    workspace = request.getfixturevalue(fixture)
    cli("category", "add", "Xyzzy", "--parent", "golf")
    for _ in ("before training", "after"):
        assert all(labels(workspace)[url] == {"golf"} for url in urls("golf"))
        assert all(math.isfinite(c.score) for r in workspace.catalog.records for c in (*r.labels, *r.candidates))
        cli("train", "--force")


def test_decisions_outlast_a_recrawl_and_a_retrain(cli):
    import_text(cli, taxonomy_yaml())
    with WebServer({"/": article("golf", 1)}) as web:
        url = f"{web.url}/"
        cli("crawl", url, "--delay", 0, "--no-discover")
        cli("forbid", url, "golf")
        cli("pin", url, "chess")
        web.routes["/"] = article("golf", 2)
        cli("recrawl")
    cli("train")
    record = cli.records()[url]
    assert record["title"] == "Notes 2"
    assert [(label["id"], label["source"]) for label in record["labels"]] == [("chess", "curator")]


def test_a_training_that_is_killed_leaves_the_last_version_in_use(cli, trained):
    version, records = trained.catalog.versions.current(), cli.records()
    killed_during("train(force=True)", "Learning")
    assert (trained.catalog.versions.current(), cli.records()) == (version, records)
    cli("train")
    assert trained.catalog.versions.number() == version.number + 1


def test_relabelling_that_is_killed_goes_on_where_it_stopped(cli, stocked):
    store(stocked, count=100)
    killed_during("apply(edits.Add('baking', 'Baking', keywords=['flour', 'dough', 'yeast']))", "Labelling")
    assert 0 < stocked.catalog.settler.pending() < stocked.catalog.records.count()
    cli("taxonomy", "show")
    assert stored_filings(stocked) == fresh_filings(stocked)
    assert len(under(stocked, "baking")) > 90


def test_no_score_from_an_old_vocabulary_outlasts_it(cli, trained):
    scores = [stored_filings(trained)]
    for method in ("lee-shin", "default"):
        cli("train", "--method", method, "--force")
        scores.append(stored_filings(trained))
        assert scores[-1] == fresh_filings(trained) != scores[-2]


def test_an_export_that_is_killed_leaves_the_old_file_and_the_next_one_tidies_up(cli, stocked):
    Path("out.jsonl").write_text("old")
    killed_during("export('out.jsonl')", "Exporting")
    assert Path("out.jsonl").read_text() == "old"
    assert len(list(Path().glob("*out*"))) == 2
    cli("export", "-o", "out.jsonl")
    assert [len(path.read_text().splitlines()) for path in Path().glob("*out*")] == [56]


def test_a_running_crawl_takes_up_a_new_version(cli, workspace):
    import_text(cli, taxonomy_yaml())
    numbers = count()

    def endless(hit):
        return 404 if hit.path == "/robots.txt" else Answer(article("baking", n := next(numbers), [f"/{n}"]), delay=0.1)

    with WebServer(endless) as web, cli.start("crawl", web.url, "--delay", 0, "--depth", 900, "--no-discover") as crawl:
        try:
            early = eventually(lambda: set(labels(workspace)))
            cli("category", "add", "Baking", *(f"--keyword={word}" for word in ("flour", "dough", "yeast", "oven")))
            stored = set(labels(workspace))
            eventually(lambda: under(workspace, "baking") >= early and under(workspace, "baking") - stored)
            assert crawl.poll() is None
        finally:
            crawl.terminate()


@pytest.mark.parametrize(
    ("file", "pages"),
    [
        ("iab-content-3.1.tsv", {"Golf": "Golf is played on a course.", "Jazz": "Jazz began in New Orleans."}),
        ("physh.ttl", {"Graphene": "Graphene is one layer of carbon.", "Dark matter": "Dark matter gives no light."}),
    ],
    ids=["IAB", "PhySH"],
)
def test_a_published_taxonomy_labels_a_crawl_from_its_names(cli, shared_data, file, pages):
    cli("taxonomy", "import", shared_data / "formats" / "taxonomies" / file)
    routes = {f"/{n}": f"<title>{title}</title><p>{text}" for n, (title, text) in enumerate(pages.items())}
    with WebServer(routes) as web:
        cli("crawl", *(web.url + path for path in routes), "--delay", 0, "--no-discover")
    records = cli.records().values()
    assert len(records) == len(pages)
    assert all(record["title"].lower() in record["labels"][0]["name"].lower() for record in records), records
