"""The curator's app on a loopback port, in a thread of the test's own process."""

import threading
import time
from contextlib import contextmanager

import httpx

from catalog.tokens import new_token
from crawler.crawl import CrawlSettings
from taxocrawl.web.app import create_app
from taxocrawl.web.desk import Desk
from taxocrawl.web.server import Server, base_url, listen
from taxocrawl.workspace import Workspace

PATIENCE = 120  # seconds; only a failing test waits this long


class App(httpx.Client):
    def __init__(self, url, token):
        self.url, self.token, self.link = url, token, f"{url}/?token={token}"
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        # There is no TLS, and loading certificates takes longer than most tests.
        super().__init__(base_url=url, headers=headers, timeout=PATIENCE, trust_env=False, verify=False)

    def read(self, path, **parameters):
        response = self.get(path, params=parameters or None)
        assert response.status_code == 200, response.text
        return response.json() if path.startswith("/api/") else response.text

    def do(self, path, **body):
        response = self.post(path, json=body)
        assert response.is_success, response.text
        return response.json()

    def change(self, edit, **fields):
        return self.do("/api/changes", change={"edit": edit, **fields})

    def outcome(self, job):
        return until(lambda: (now := self.read(f"/api/jobs/{job['id']}"))["state"] != "running" and now)


def error(response, status):
    """The message of an error in the API's one form."""
    assert response.status_code == status, response.text
    [(key, problem)] = response.json().items()
    assert (key, set(problem), problem["status"]) == ("error", {"status", "code", "message"}, status)
    return problem["message"]


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return result


@contextmanager
def serving(location, hosts=(), **fetching):
    (token, secret), ready = new_token("curator", read_only=False), threading.Event()
    with Workspace(location, encoder="none") as workspace, listen("127.0.0.1", 0) as listening:
        server = Server(create_app(Desk(workspace, token, CrawlSettings(**fetching)), hosts), ready.set)
        thread = threading.Thread(target=server.run, args=([listening],))
        thread.start()
        try:
            until(lambda: ready.wait(1) or not thread.is_alive())
            with App(base_url(listening), secret) as app:
                yield app
        finally:
            server.should_exit = True
            thread.join()
