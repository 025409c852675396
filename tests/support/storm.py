"""A crawl whose workers and servers are killed at random, to compare with a calm one."""

import json
import os
import random
import subprocess
import sys
import time
from contextlib import closing, suppress
from itertools import pairwise
from tempfile import TemporaryFile
from typing import NamedTuple

from crawler.crawl import Crawls
from crawler.frontier.frontier import Frontier
from crawler.frontier.inspection import progress
from tests.support.servers import children_of, kill

WORKERS = 3


class Storm(NamedTuple):
    worker_kills: int  # of workers that had joined, while pages were left to fetch
    server_kills: int


def taxocrawl(location, *arguments, **options):
    command = [sys.executable, "-m", "taxocrawl", *map(str, arguments)]
    return subprocess.Popen(command, env={**os.environ, **location.to_environment()}, text=True, **options)


def outcome(location):
    """What must not depend on the weather: pages, inbound links and labels."""
    lines = taxocrawl(location, "export", stdout=subprocess.PIPE, stderr=subprocess.DEVNULL).communicate()[0]
    records = map(json.loads, filter(None, lines.split("\n")))
    return {record["url"]: {**record, "fetched_at": None} for record in records}


def crawl_in_a_storm(location, arguments, crash_server, worker_kills=20, server_kills=2, pause=0.3, seed=0, calm=None):
    """`pause` is the longest wait before a kill. `calm` is called once all of them are done."""
    chance = random.Random(seed)
    plan = [True] * worker_kills
    for n in range(server_kills):
        plan.insert((n + 1) * worker_kills // (server_kills + 1), False)
    with TemporaryFile("w+") as log:
        crawl = taxocrawl(location, "crawl", *arguments, "--workers", WORKERS, "--no-discover", stderr=log)
        try:
            done = _strike(location, crawl, plan, crash_server, pause, chance)
            if calm:
                calm()
            status = crawl.wait(600)
        finally:
            crawl.kill()
        log.seek(0)
        assert status == 0, log.read()[-3000:]
    return Storm(done.count(True), done.count(False))


def _strike(location, crawl, plan, crash_server, pause, chance):
    """Kills a worker for each True in the plan, and a server for each False, while the crawl lasts."""
    done = []
    with closing(location.connect()) as store:
        while len(done) < len(plan) and crawl.poll() is None:
            time.sleep(chance.uniform(0.02, pause))
            current = Crawls(store).current()
            joined = {worker.name.rpartition(":")[2] for worker in Crawls(store).beat()}
            victims = [pid for pid in children_of(crawl.pid) if str(pid) in joined]
            if not (current and victims and (left := progress(Frontier(store, current))).queued + left.claimed):
                continue
            with suppress(ProcessLookupError):
                kill(chance.choice(victims)) if plan[len(done)] else crash_server(chance)
                done.append(plan[len(done)])
    return done


def shortest_gap(hits):
    """Between two requests to one host. `hits` are (host, time)."""
    return min(later - earlier for (a, earlier), (b, later) in pairwise(sorted(hits)) if a == b)
