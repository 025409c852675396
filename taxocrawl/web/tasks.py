"""What a background job does. `python -m taxocrawl.web.tasks` runs one, so that the server's screens stay quick.

It reads a task as a line of standard input, writes a Report on each line of standard output, and stops when its
input closes.
"""

import io
import logging
import os
import signal
import sys
import threading
from functools import partial
from typing import Annotated, Literal

import msgspec

from catalog.catalog import Location
from crawler.crawl import Crawls, CrawlSettings
from taxocrawl.workspace import Workspace
from taxonomy.errors import UserError


class _Task(msgspec.Struct, frozen=True, tag=str.lower, tag_field="job", forbid_unknown_fields=True):
    pass


class Train(_Task, frozen=True):
    method: str | None = None
    force: bool = False


class Discover(_Task, frozen=True):
    method: Literal["default", "lee-shin"] = "default"


class Crawl(_Task, frozen=True):
    seeds: list[str]
    settings: CrawlSettings
    workers: Annotated[int, msgspec.Meta(ge=1)] = 1
    restart: bool = False


class Resume(_Task, frozen=True):
    proxy: str = ""


class Relabel(_Task, frozen=True):
    pass


class Index(_Task, frozen=True):
    pass


Task = Train | Discover | Crawl | Resume | Relabel | Index


class Report(msgspec.Struct):
    state: Literal["running", "done", "failed"]
    message: str


def perform(workspace: Workspace, task: Task) -> str:
    """Returns what came of it. Each case imports only what it needs, since every job starts a process."""
    match task:
        case Train():
            from taxocrawl.operations.training import train

            trained = train(workspace, task.method, force=task.force)
            measured = f" F1 on held-out examples is {trained.quality.overall.f1:.2f}." if trained.quality else ""
            return f"Published version {trained.version.number}, from {trained.examples:,} examples.{measured}"
        case Discover():
            from taxocrawl.operations.discovering import run_discovery

            found = run_discovery(workspace, task.method)
            count = len(found.proposals)
            return f"{count:,} open proposal{'s' * (count != 1)}." if count else f"No proposals: {found.reason}."
        case Crawl() | Resume():
            return _crawl(workspace, task)
        case Relabel():
            return f"Relabelled {workspace.settle():,} pages."
        case Index():
            from taxocrawl.operations.searching import update_index

            update_index(workspace)
            return "The search index is up to date."


def _crawl(workspace: Workspace, task: Crawl | Resume) -> str:
    from crawler.launch import fetch_rules, launch, resume
    from crawler.relaunch import Launch
    from crawler.seeds import read_seeds
    from taxocrawl.operations.crawling import run_launched, run_workers
    from taxocrawl.operations.status import crawl_status

    if isinstance(task, Crawl):
        # As the lines of a list, seeds are never taken for the names of files.
        seeds, workers, proxy = read_seeds(["-"], io.StringIO("\n".join(task.seeds))), task.workers, task.settings.proxy
        begin = partial(launch, workspace.catalog, seeds, task.settings, trusted=False)
        begun = Launch(workspace.catalog, begin, task.restart)
        crawl, ending = begun.crawl, run_launched(workspace, begun, workers, proxy, discover=True)
    elif last := Crawls(workspace.catalog.store).current():
        fetch_rules(last.settings, task.proxy)
        resume(workspace.catalog, crawl := last)
        ending = run_workers(workspace, crawl, 1, task.proxy)
    else:
        raise UserError("there is no crawl to resume")
    ended = crawl_status(workspace, crawl)
    failures = ", ".join(f"{reason} {count:,}" for reason, count in ended.failures.items())
    return f"{ending.title()}, with {ended.fetched:,} fetched." + f" No record: {failures}." * bool(failures)


def main() -> None:
    if not (order := sys.stdin.buffer.readline()):
        return
    author, encoder, task = msgspec.json.decode(order, type=tuple[str, str, Task])
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell has its background commands ignore it
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb", buffering=0)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # whatever a library prints is no report

    def report(message: str, state: Literal["running", "done", "failed"] = "running") -> None:
        output.write(msgspec.json.encode(Report(state, message)) + b"\n")

    def stop_with_input() -> None:
        os.read(sys.stdin.fileno(), 1)
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

    try:
        threading.Thread(target=stop_with_input, daemon=True).start()
        with Workspace(Location.from_environment(os.environ), author, encoder, report) as workspace:
            report(perform(workspace, task), "done")
    except UserError as error:
        report(str(error), "failed")
    except (KeyboardInterrupt, BrokenPipeError):
        pass
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)


if __name__ == "__main__":
    main()
