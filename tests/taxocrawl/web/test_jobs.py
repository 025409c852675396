import signal
import threading

import httpx

from crawler.crawl import Crawls
from tests.support.app import error, serving, until
from tests.support.prose import article
from tests.support.web import WebServer, redirect


def test_a_crawl_is_started_paused_and_resumed(empty_app, proxy):
    app, may_answer = empty_app, threading.Event()
    pages = 12

    def site(hit):
        if hit.path != "/robots.txt":
            n = int(hit.path[1:] or 0)
            until(lambda: n == 0 or may_answer.is_set())
            return article("golf", n, [f"/{n + 1}"] * (n + 1 < pages))
        return None

    proxy.routes = site
    error(app.post("/api/crawl/pause"), 409)
    job = app.do("/api/crawl", seeds=["club.test"], delay=0, depth=50)
    error(app.post("/api/crawl", json={"seeds": ["other.test"]}), 409)
    until(lambda: "/1" in proxy.paths())
    paused = app.do("/api/crawl/pause")
    assert paused["crawl"]["state"] == "paused" and paused["pages"] < pages
    assert app.outcome(job)["message"].startswith("Paused") and "Resume" in app.read("/")

    may_answer.set()
    assert app.outcome(app.do("/api/crawl/resume"))["message"] == f"Finished, with {pages} fetched."
    totals = [point["pages"] for point in app.read("/api/trends")["totals"]]
    assert totals[0] == 0 and totals[-2:] == [pages, pages] and totals == sorted(totals)
    error(app.post("/api/crawl/resume"), 409)


def test_seeds_and_urls_reach_no_file_and_no_private_address(empty_app, proxy, tmp_path):
    listing = tmp_path / "seeds.txt"
    listing.write_text("http://listed.test/\n")
    with WebServer({"/": article("golf", 1)}) as inside:
        private = [inside.url, f"http://localhost:{inside.port}/", f"http://2130706433:{inside.port}/"]
        for address in [str(listing), listing.as_uri(), "-", *private]:
            message = error(empty_app.post("/api/crawl", json={"seeds": ["a.test", address]}), 422)
            assert ("private address" in message) == (address in private)
            error(empty_app.post("/api/classify", json={"url": address}), 422)
        for setting in ({"allow_network": ["127.0.0.1"]}, {"proxy": inside.url}, {"warc": str(tmp_path)}):
            error(empty_app.post("/api/crawl", json={"seeds": ["a.test"], **setting}), 400)
        assert not proxy.log and not empty_app.read("/api/jobs")["items"]

        proxy.routes["http://lure.test/"] = redirect(inside.url)
        error(empty_app.post("/api/classify", json={"url": "http://lure.test/"}), 422)
        ended = empty_app.outcome(empty_app.do("/api/crawl", seeds=["lure.test"], delay=0, scope="web"))
        assert "private-address" in ended["message"]
        assert not inside.log and {hit.host for hit in proxy.log} == {"lure.test"}


def test_the_operator_can_allow_a_private_network(location):
    with WebServer({"/": article("golf", 1)}) as inside, serving(location, allow_network=("127.0.0.1",)) as app:
        assert app.do("/api/classify", url=inside.url)["title"] == "Notes 1"


def test_training_and_discovery_run_in_the_background(app):
    version = app.read("/api/status")["version"]
    training = app.do("/api/train")
    assert training["state"] == "running" and "running already" in error(app.post("/api/train"), 409)
    assert app.outcome(training)["message"].startswith(f"Published version {version + 1}")
    assert app.read("/api/changes")["items"][0]["author"] == "curator"

    stopped = app.do(f"/api/jobs/{app.do('/api/discover')['id']}/stop")
    assert stopped["state"] == "stopped"
    assert app.outcome(app.do("/api/discover"))["state"] == "done"
    assert "no method" in error(app.post("/api/train", json={"method": "magic"}), 422)


def test_a_job_that_fails_says_why(app):
    failed = app.outcome(app.do("/api/train", method="anchor-svm"))
    assert failed["state"] == "failed" and "example" in failed["message"]


def test_serve_prints_a_link_and_stops_its_crawl_when_it_stops(cli, workspace, proxy):
    proxy.routes = lambda hit: article("golf", hit.path, [f"/{len(proxy.log)}"]) if hit.path != "/robots.txt" else None
    with cli.start("serve", "--port", "0", "--proxy", proxy.url) as server:
        try:
            link = server.stdout.readline().strip()
            base, _, token = link.partition("/?token=")
            assert base.startswith("http://127.0.0.1:")
            assert "in use" in cli("serve", "--port", base.rpartition(":")[2], status=1).err
            with httpx.Client(trust_env=False, timeout=60) as client:
                assert "Get started" in client.get(link).text
                order = {"seeds": ["club.test"], "depth": 1000}
                client.post(f"{base}/api/crawl?token={token}", json=order).raise_for_status()
            until(lambda: "/" in proxy.paths())
        finally:
            server.send_signal(signal.SIGTERM)
        _, said = server.communicate()
    assert server.returncode == 0 and "Traceback" not in said and token not in said
    assert not Crawls(workspace.catalog.store).beat()
