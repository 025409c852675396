"""Compose the demo's sports directory and serve it on loopback."""

import random
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from html import escape
from http.server import BaseHTTPRequestHandler
from itertools import product
from pathlib import Path
from socketserver import ThreadingTCPServer
from typing import Any

import yaml

from taxonomy.ids import slug

TAXONOMY = Path(__file__).with_name("taxonomy.yaml")
_WORDING = Path(__file__).with_name("wording.yaml")
_CHOICE = re.compile(r"\[(.*?)\]")
_SENTENCES_A_PAGE = 5
_MOST_SHARED = 3  # sentences that two pages may have in common, which keeps them from being near duplicates


@contextmanager
def serve_directory() -> Iterator[str]:
    """Serve the directory on a free loopback port, and give the URL of its home page."""
    pages = compose_pages()

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def handle(self) -> None:
            with suppress(ConnectionError):
                super().handle()

        def do_GET(self) -> None:
            body = pages.get(self.path, "").encode()
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: Any) -> None:
            pass

    with _Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}/"
        finally:
            server.shutdown()


class _Server(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128


def compose_pages() -> dict[str, str]:
    """The HTML of every page by path: a home page, an index for each section, and the clubs. It is always the same."""
    wording = yaml.safe_load(_WORDING.read_text(encoding="utf-8"))
    writer = _Writer(wording)
    pages: dict[str, str] = {}
    sections = {}
    for section, sports in wording["sections"].items():
        lists = []
        for sport, words in sports.items():
            titles = {}
            for path, title, body in writer.clubs(words):
                pages[path], titles[path] = _html(title, body), title
            lists.append(f"<h2>{escape(sport)}</h2>{_link_list(titles)}")
        path = f"/{slug(section)}/"
        pages[path], sections[path] = _html(section, "".join(lists)), section
    pages["/"] = _html("Sports directory", f"<p>Clubs of an imaginary county, by sport.</p>{_link_list(sections)}")
    return pages


class _Writer:
    def __init__(self, wording: dict[str, Any]) -> None:
        self._random = random.Random(0)
        self._visiting = wording["visiting"]
        self._towns = [start + end for start, end in product(wording["name_starts"], wording["name_ends"])]
        self._unused_towns = self._random.sample(self._towns, len(self._towns))

    def clubs(self, words: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
        """The path, title and body of each page about one sport."""
        for sentences in self._selections(words["sentences"], words["pages"]):
            town = self._unused_towns.pop()
            title = self._fill(self._random.choice(words["titles"]), town)
            paragraphs = [sentences[:3], sentences[3:], self._random.sample(self._visiting, 1)]
            body = "".join(f"<p>{escape(self._fill(' '.join(paragraph), town))}</p>" for paragraph in paragraphs)
            yield f"/clubs/{slug(town)}", title, body

    def _selections(self, pool: list[str], count: int) -> list[list[str]]:
        chosen: list[list[str]] = []
        while len(chosen) < count:
            sentences = self._random.sample(pool, _SENTENCES_A_PAGE)
            if all(len(set(sentences) & set(other)) <= _MOST_SHARED for other in chosen):
                chosen.append(sentences)
        return chosen

    def _fill(self, text: str, town: str) -> str:
        rival = self._random.choice([other for other in self._towns if other != town])
        return _CHOICE.sub(lambda choice: self._random.choice(choice[1].split("|")), text).format(
            town=town, rival=rival
        )


def _link_list(titles: dict[str, str]) -> str:
    items = "".join(f'<li><a href="{path}">{escape(title)}</a></li>' for path, title in titles.items())
    return f"<ul>{items}</ul>"


def _html(title: str, body: str) -> str:
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{escape(title)}</title></head>'
        f'<body><nav><a href="/">Home</a></nav><main><h1>{escape(title)}</h1>{body}</main></body></html>'
    )
