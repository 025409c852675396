from base64 import b64encode

from taxocrawl.web import desk
from tests.support.app import error, until
from tests.support.curating import everything, fresh_filings, stored_filings, under, urls
from tests.support.prose import article, taxonomy_yaml


def every(app, path, **parameters):
    items, offset = [], 0
    while offset is not None:
        found = app.read(path, limit=5, offset=offset, **parameters)
        items, offset = items + found["items"], found["next_offset"]
    assert len(items) == found["total"]
    return items


def test_a_proposal_is_previewed_approved_and_undone(app, workspace):
    before, baking = everything(workspace), urls("baking")
    assert [proposal["id"] for proposal in every(app, "/api/proposals")] == ["bake"]
    assert [page["url"] for page in every(app, "/api/proposals/bake/pages")] == baking

    change = {"edit": "Approve", "proposal": "bake", "name": "Bread", "parents": ["games"], "left_out": baking[:1]}
    preview = app.do("/api/changes/preview", change=change)
    assert preview["gained"]["bread"] == len(baking) - 1 and everything(workspace) == before
    app.do("/api/changes", change=change, seen=preview["seen"])
    assert under(workspace, "bread") == set(baking[1:])
    assert {page["url"] for page in every(app, "/api/pages", category="Bread")} == set(baking[1:])
    assert app.read("/api/proposals")["total"] == 0
    assert "already approved" in error(app.post("/api/proposals/bake/approve"), 422)

    app.do("/api/undo")
    assert everything(workspace) == before
    assert [entry["kind"] for entry in every(app, "/api/changes")] == ["undo", "proposal", "import"]


def test_a_proposal_is_rejected_reopened_and_folded_in(app, workspace):
    app.do("/api/proposals/bake/reject")
    assert app.read("/api/proposals", state="rejected")["total"] == 1
    app.do("/api/proposals/bake/reopen")
    app.do("/api/proposals/bake/fold", into="chess")
    assert set(urls("baking")) <= under(workspace, "chess")
    error(app.post("/api/proposals/none/reject"), 404)


def test_of_two_curators_the_second_is_told(app):
    change = {"edit": "Rename", "id": "golf", "name": "Links"}
    seen = app.do("/api/changes/preview", change=change)["seen"]
    app.change("Rename", id="golf", name="Putting")
    assert "got there first" in error(app.post("/api/changes", json={"change": change, "seen": seen}), 409)
    assert app.read("/api/categories/golf")["category"]["name"] == "Putting"


def test_many_pages_are_relabelled_in_the_background(app, workspace, monkeypatch):
    monkeypatch.setattr(desk, "_RELABELLED_AT_ONCE", 5)
    app.change("Move", id="golf", parents=["games"])
    [job] = until(lambda: [job for job in app.read("/api/jobs")["items"] if job["kind"] == "relabel"])
    assert app.outcome(job)["state"] == "done"
    assert stored_filings(workspace) == fresh_filings(workspace)
    assert set(urls("golf")) <= under(workspace, "games")


def test_categories_are_listed_searched_and_shown(app, workspace):
    rows = {row["id"]: row for row in every(app, "/api/categories")}
    assert {id_: row["pages"] for id_, row in rows.items()} == {id_: len(under(workspace, id_)) for id_ in rows}
    assert [row["id"] for row in every(app, "/api/categories", parent="root")] == ["games", "sports"]
    assert [row["id"] for row in every(app, "/api/categories", q="S")] == ["sports", "chess", "games"]
    app.change("Add", id="a/b c", name="Slashed")
    assert app.read("/api/categories/a%2Fb%20c")["category"]["name"] == "Slashed"
    assert "did you mean" in error(app.get("/api/categories/gulf"), 404)
    assert "cycle" in error(
        app.post("/api/changes", json={"change": {"edit": "Move", "id": "sports", "parents": ["golf"]}}), 422
    )


def test_a_taxonomy_file_goes_in_and_comes_out(empty_app, tmp_path):
    def read(name, data):
        return empty_app.post("/api/taxonomy/read", json={"name": name, "content": b64encode(data).decode()})

    empty_app.do("/api/changes", change=read("topics.yaml", taxonomy_yaml().encode("utf-16")).json())
    assert "checkmate" in empty_app.read("/api/taxonomy", format="turtle")["text"]
    assert error(read("mine.yaml", b"categories: [{id: a, name: A, parents: [b]}]"), 422).startswith("mine.yaml")

    secret = tmp_path / "secret.txt"
    secret.write_text("Hidden")
    skos = empty_app.read("/api/taxonomy", format="rdfxml")["text"].partition("?>")[2].replace(">Golf<", ">&x;<")
    assert "Hidden" not in read("a.rdf", f'<!DOCTYPE r [<!ENTITY x SYSTEM "{secret.as_uri()}">]>{skos}'.encode()).text
    assert "Hidden" not in read(str(secret), b"Art").text and secret.read_text() == "Hidden"


def test_a_page_is_found_explained_pinned_and_reviewed(app):
    url = urls("golf")[0]
    page = app.read("/api/page", url=url)
    assert app.read(f"/api/pages/{page['id']}") == page
    [verdict] = app.read(f"/api/pages/{page['id']}/explanation")["verdicts"]
    assert {page["text"][start:end] for start, end, _ in verdict["text_marks"]} & {"putter", "birdie", "caddie"}
    app.change("Pin", url=url, category="chess")
    app.change("Forbid", url=url, category="golf")
    assert [(label["id"], label["source"]) for label in app.read("/api/page", url=url)["labels"]] == [
        ("chess", "curator")
    ]

    first = app.read("/api/review")["items"][0]["url"]
    app.change("Answer", url=first, categories=["hockey"])
    assert first not in [question["url"] for question in every(app, "/api/review")]
    assert "not a stored page" in error(app.get("/api/page?url=a.test/none"), 404)
    assert app.read("/api/why", url="a.test/none")["fate"] == "unknown"


def test_the_feed_is_paged_by_its_cursor(app, workspace):
    seen, page = {}, {"cursor": "", "more": True}
    while page["more"]:
        page = app.read("/api/feed", since=page["cursor"], limit=9)
        seen |= {item["url"]: item["page"] for item in page["items"]}
    assert set(seen) == {record.url for record in workspace.catalog.records}
    assert app.read("/api/feed", since=page["cursor"]) == {"items": [], "cursor": page["cursor"], "more": False}
    app.change("Pin", url=urls("golf")[0], category="chess")
    assert [item["url"] for item in app.read("/api/feed", since=page["cursor"])["items"]] == urls("golf")[:1]


def test_texts_html_and_urls_are_classified_and_not_stored(app, proxy):
    proxy.routes["http://far.test/"] = html = article("chess", 1)
    pages = app.read("/api/status")["pages"]
    for subject in ({"text": "gambit checkmate pawn"}, {"html": html}, {"url": "http://far.test/"}):
        assert app.do("/api/classify", **subject)["labels"][0]["id"] == "chess"
    assert app.read("/api/status")["pages"] == pages
    for subject in ({}, {"text": "a", "html": "b"}, {"url": "http://far.test/gone"}):
        error(app.post("/api/classify", json=subject), 422)
