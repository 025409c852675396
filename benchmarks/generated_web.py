"""A made-up web behind a loopback proxy: `python -m benchmarks.generated_web HOSTS PAGES_PER_HOST`.

Every page can be reached from the first, and is computed from its address. It prints its URL.
"""

import argparse
import asyncio
import os
import random
import re
import sys
import time
from typing import TextIO

import uvloop

from taxonomy.starter import starter_taxonomy

WORDS, CROSS_LINKS = 150, 2
_REQUEST = re.compile(rb"GET http://h(\d+)\.test/(\d*) ")
_MISSING = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"


def url_of(host: int, page: int = 0) -> str:
    return f"http://h{host}.test/{page or ''}"


class Web:
    def __init__(self, hosts: int, pages_per_host: int) -> None:
        self.hosts, self.pages_per_host = hosts, pages_per_host
        categories = list(starter_taxonomy())
        self._subjects = [" ".join(category.keywords).split() for category in categories]
        self._filler = " ".join(category.description for category in categories).split()

    def html(self, host: int, page: int) -> str:
        chance = random.Random(host * self.pages_per_host + page)
        subject = self._subjects[host % len(self._subjects)]
        words = chance.choices(subject, k=WORDS // 5) + chance.choices(self._filler, k=WORDS - WORDS // 5)
        chance.shuffle(words)
        own = [0, *(child for child in range(4 * page + 1, 4 * page + 5) if child < self.pages_per_host)]
        links = [url_of(host, number) for number in (*own, chance.randrange(self.pages_per_host))]
        links += [url_of(chance.randrange(self.hosts)) for _ in range(CROSS_LINKS)]
        links += [url_of(child) for child in range(8 * host + 1, 8 * host + 9) if not page and child < self.hosts]
        for url, place in zip(links, chance.sample(range(WORDS), len(links)), strict=True):
            words[place] = f'<a href="{url}">{words[place]}</a>'
        paragraphs = "".join(f"<p>{' '.join(words[start : start + 50])}.</p>" for start in range(0, WORDS, 50))
        return f"<html><head><title>{' '.join(chance.choices(subject, k=3))}</title></head><body>{paragraphs}</body>"


async def serve(web: Web, latency: float, log: TextIO) -> None:
    loop = asyncio.get_running_loop()

    class Proxy(asyncio.Protocol):
        def connection_made(self, transport) -> None:
            self.transport = transport

        def data_received(self, data: bytes) -> None:
            loop.call_later(latency, self.answer, _REQUEST.match(data))

        def answer(self, request: re.Match[bytes] | None) -> None:
            response = _MISSING
            if request:
                body = web.html(int(request[1]), int(request[2] or 0)).encode()
                head = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\nContent-Length: %d\r\n\r\n"
                response = head % len(body) + body
                print(time.time(), 200, url_of(int(request[1]), int(request[2] or 0)), file=log, flush=True)
            if not self.transport.is_closing():
                self.transport.write(response)

    server = await loop.create_server(Proxy, "127.0.0.1", 0, backlog=4096)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
    await asyncio.to_thread(sys.stdin.read)  # until whoever started it lets go


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hosts", type=int)
    parser.add_argument("pages_per_host", type=int)
    parser.add_argument("--latency", type=float, default=0, help="seconds")
    parser.add_argument("--log", type=argparse.FileType("a"), default=os.devnull)
    given = parser.parse_args()
    uvloop.run(serve(Web(given.hosts, given.pages_per_host), given.latency, given.log))
