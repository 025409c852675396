"""What the benchmarks of whole commands share: a throwaway workspace, and loopback servers that log their answers."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.datasets import DEFAULT_DATA_FOLDER
from catalog.catalog import Catalog, Location

REPLAY = DEFAULT_DATA_FOLDER.parent / "tools" / "replay"  # serves a WARC as a proxy; it comes with the data
SCHOOLS = DEFAULT_DATA_FOLDER.resolve() / "schools"
_CORES = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
ALL_CORES, FIRST_CORE, LAST_CORE = slice(None), slice(1), slice(-1, None)


class Bench:
    """Commands in one workspace. With `cores`, they and the workspace's Redis run on only that many."""

    def __init__(self, folder: Path, cores: int | None = None) -> None:
        self.folder, self.location, self._cores = folder, Location(folder / "workspace"), cores

    def start(self, *arguments: object, **options) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [sys.executable, "-m", "taxocrawl", *map(str, arguments)],
            env={**os.environ, **self.location.to_environment()},
            preexec_fn=lambda: pin(slice(self._cores)),
            text=True,
            **options,
        )

    def run(self, *arguments: object) -> str:
        process = self.start(*arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        out, said = process.communicate()
        if process.returncode:
            sys.exit(f"taxocrawl {arguments[0]} failed: {said[-2000:]}")
        return out

    def seconds(self, *arguments: object) -> float:
        started = time.monotonic()
        self.run(*arguments)
        return time.monotonic() - started

    def status(self) -> dict:
        return json.loads(self.run("status", "--json"))

    def records(self) -> list[dict]:
        return [json.loads(line) for line in self.run("export").split("\n")[:-1]]

    def memory(self) -> int:
        with closing(Catalog(self.location)) as catalog:
            return catalog.health().used


@contextmanager
def bench(cores: int | None = None) -> Iterator[Bench]:
    with tempfile.TemporaryDirectory() as folder:
        made = Bench(Path(folder), cores)
        try:
            yield made
        finally:
            made.run("stop")


class Server(NamedTuple):
    url: str
    log: Path  # a line for each answer: its time, status and URL

    def answers(self) -> list[tuple[float, int, str]]:
        return [(float(at), int(status), url) for at, status, url in map(str.split, self.log.read_text().splitlines())]

    def rate_until_now(self) -> float:
        """Pages a second since the first request, so that the crawl's settling counts and its start-up does not."""
        now, answers = time.time(), self.answers()
        return sum(status == 200 for _, status, _ in answers) / (now - answers[0][0])


@contextmanager
def serving(*command: object, cores: slice = ALL_CORES) -> Iterator[Server]:
    with tempfile.NamedTemporaryFile() as log:
        server = subprocess.Popen(
            [sys.executable, *map(str, command), "--log", log.name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            preexec_fn=lambda: pin(cores),
            text=True,
        )
        try:
            yield Server(server.stdout.readline().strip(), Path(log.name))
        finally:
            server.terminate()
            server.communicate()


def pin(which: slice) -> None:
    """Keep this process, and those that it starts, to some of the cores."""
    if _CORES:
        os.sched_setaffinity(0, _CORES[which])
