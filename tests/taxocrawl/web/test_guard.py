import re

import pytest

from catalog.tokens import Tokens
from taxocrawl.web.guard import MOST_BODY_BYTES
from tests.support.app import App, error, serving

SCREENS = ["/", "/proposals", "/taxonomy", "/pages", "/review", "/history", "/api", "/nowhere", "/parts/branch"]
ADD = {"change": {"edit": "Add", "id": "", "name": "Rowing"}}


def operations(app):
    paths = app.read("/api/openapi.json")["paths"]
    return [(method, re.sub("{.*}", "1", path)) for path, methods in paths.items() for method in methods]


def test_nothing_but_the_static_files_answers_without_a_token(empty_app):
    for token in ("", "wrong"):
        with App(empty_app.url, token) as stranger:
            for method, path in operations(empty_app):
                error(stranger.request(method, path), 401)
            assert {stranger.get(path).status_code for path in SCREENS} == {401}
            assert stranger.get("/static/base.css").status_code == 200
            assert stranger.get("/static/%2e%2e/app.py").status_code == 404


def test_the_link_signs_a_browser_in_and_its_changes_need_our_origin(empty_app):
    with App(empty_app.url, "") as browser:
        cookie = browser.get(empty_app.link).headers["set-cookie"]
        assert "HttpOnly" in cookie and "SameSite=Lax" in cookie
        assert empty_app.token not in browser.read("/history")
        error(browser.post("/api/changes", json=ADD), 403)
        for origin in ("http://other.test", "null", "http://127.0.0.1:1"):
            error(browser.post("/api/changes", json=ADD, headers={"Origin": origin}), 403)
        assert browser.read("/api/changes")["total"] == 0
        own = {"Origin": empty_app.url}
        assert browser.post("/api/changes", json=ADD, headers=own).json()["author"] == "curator"
        browser.post("/sign-out", headers=own)
        assert browser.get("/").status_code == 401


def test_only_known_host_names_are_answered(location):
    with serving(location, hosts=["Curate.test"]) as app:
        for host in ("localhost", "localhost:9", "[::1]:80", "curate.test"):
            assert app.get("/api/status", headers={"Host": host}).status_code == 200
        for host in ("other.test", "localhost.other.test", "127.0.0.1.other.test", "localhost:x", "[127.0.0.1]", ""):
            assert "--allow-host" in error(app.get("/api/status", headers={"Host": host}), 403)
        assert app.get("/static/base.css", headers={"Host": "other.test"}).status_code == 403


def test_a_named_token_signs_its_changes_until_it_is_revoked(empty_app, cli):
    with App(empty_app.url, cli("tokens", "add", "night shift").out.strip()) as named:
        assert named.do("/api/changes", **ADD)["author"] == "night shift"
        listed = cli("tokens", "list").out
        assert "night shift" in listed and named.token not in listed
        assert "already" in cli("tokens", "add", "night shift", status=1).err
        assert "did you mean" in cli("tokens", "revoke", "nightshift", status=1).err
        cli("tokens", "revoke", "night shift")
        error(named.get("/api/status"), 401)
    assert "no name" in cli("tokens", "add", "<b>", status=1).err


def test_a_read_only_token_can_look_and_nothing_else(app, workspace, proxy):
    with App(app.url, Tokens(workspace.catalog.store).add("guest", read_only=True)) as guest:
        refused = {path for method, path in operations(app) if guest.request(method, path).status_code == 403}
        posts = {path for method, path in operations(app) if method == "post"}
        assert posts - refused == {"/api/classify", "/api/changes/preview"}
        assert guest.do("/api/classify", text="putter birdie fairway")["labels"][0]["id"] == "golf"
        error(guest.post("/api/classify", json={"url": "http://a.test/"}), 403)
        assert not proxy.log
        for path in ("/", "/proposals", "/taxonomy", "/category?id=golf", "/page?url=site0.test/0", "/history"):
            controls = re.compile("data-(change|open|post)=")
            assert controls.search(app.read(path)) and not controls.search(guest.read(path)), path


def test_every_answer_has_a_strict_policy_and_no_screen_needs_more(app):
    paths = [*SCREENS, "/category?id=golf", "/page?url=site0.test/0", "/api/status", "/static/app.js", "/?token=x"]
    for response in [*map(app.get, paths), app.get("/", headers={"Host": "other.test"})]:
        policy = response.headers["content-security-policy"]
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy
        assert response.headers["x-content-type-options"] == "nosniff"
        assert not re.search(r'\s(style|on\w+)=|(src|href)="(?![/#])|<style|<script(?![^>]* src=)', response.text)


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_request_is_refused(empty_app, chunked):
    body = b" " * (MOST_BODY_BYTES + 1)
    assert "4 MB" in error(empty_app.post("/api/classify", content=iter([body]) if chunked else body), 413)
    error(empty_app.get("/api/pages", params={"text": "x" * 60_000}), 413)


def test_bad_requests_get_errors_in_one_form(empty_app):
    def send(body, kind="application/json"):
        return empty_app.post("/api/changes", content=body, headers={"Content-Type": kind})

    for body in (b"", b"{", b"[]", b'{"change": "\xff"}', b'{"change": {"x": ' + b"[" * 100_000, b'{"chnage": 1}'):
        error(send(body), 400)
    error(send(b"{}", "text/plain"), 415)
    assert "limit" in error(empty_app.get("/api/pages?limit=0"), 400)
    error(empty_app.get("/api/nothing"), 404)
    error(empty_app.delete("/api/status"), 405)
    assert "cursor" in error(empty_app.get("/api/feed?since=nonsense"), 422)
