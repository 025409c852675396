"""Crawl schools while workers and servers are killed, and compare with a calm crawl: python -m benchmarks.faults"""

import argparse
import sys
import time

from benchmarks.rig import LAST_CORE, REPLAY, SCHOOLS, bench, pin, serving
from catalog.catalog import Location
from catalog.urls import host_of
from tests.support.servers import Cluster, kill, pid_of
from tests.support.storm import crawl_in_a_storm, outcome, shortest_gap

_LOST_BYTES = 200_000  # off the end of a cluster node's append-only file, as in a power cut


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--delay", type=float, default=0.005)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    crawl = (SCHOOLS / "seeds.txt", "--scope", "site", "--depth", 99)
    with bench() as calm, serving(REPLAY, SCHOOLS / "pages.warc.gz") as web:
        calm.run("taxonomy", "import", SCHOOLS / "taxonomy.yaml")
        calm.run("crawl", *crawl, "--delay", 0, "--proxy", web.url, "--no-discover")
        expected = outcome(calm.location)
    print(f"calm: {len(expected):,} pages, {sum(r['inbound']['count'] for r in expected.values()):,} inbound links")

    held = []
    pin(slice(-1))  # the server logs a request after answering it, and so late unless it has a core to itself
    for kind in ("managed", "cluster"):
        replay = serving(REPLAY, SCHOOLS / "pages.warc.gz", cores=LAST_CORE)
        with bench(cores=-1) as work, Cluster(work.folder) as cluster, replay as web:
            if kind == "cluster":
                work.location = Location(work.folder, cluster.url)

            def crash(chance, server=work.location.server, nodes=cluster.nodes) -> None:
                if server:
                    kill(pid_of(server.url()))
                else:  # the fullest, which is the one that holds the site
                    max(nodes, key=lambda node: node.call("DBSIZE")).crash(_LOST_BYTES)

            work.run("taxonomy", "import", SCHOOLS / "taxonomy.yaml")
            started, arguments = time.monotonic(), (*crawl, "--delay", given.delay, "--proxy", web.url)
            storm = crawl_in_a_storm(work.location, arguments, crash, pause=1.5, seed=given.seed)
            seconds, found, answers = time.monotonic() - started, outcome(work.location), web.answers()
            work.location = Location(work.folder / "workspace")
        differing = sum(found.get(url) != expected.get(url) for url in found.keys() | expected.keys())
        gap = shortest_gap((host_of(url), at) for at, _, url in answers)
        print(
            f"{kind}: {storm.worker_kills} workers and {storm.server_kills} servers killed in {seconds:.0f} s; "
            f"{differing} records differ; {len(answers) - len({url for *_, url in answers})} requests repeated; "
            f"shortest gap {gap * 1000:.1f} ms, with a delay of {given.delay * 1000:g} ms",
            flush=True,
        )
        held.append(storm == (20, 2) and not differing and gap >= given.delay)
    sys.exit(not all(held))


if __name__ == "__main__":
    main()
