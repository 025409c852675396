"""The server's background jobs, each a process that reports its progress."""

import os
import re
import subprocess
import sys
import threading
import time
from contextlib import suppress
from itertools import count
from typing import Literal

import msgspec

from taxocrawl.web import tasks
from taxocrawl.web.errors import Refusal
from taxocrawl.workspace import Workspace

JOBS_KEPT = 50
UPKEEP = ("relabel", "index")  # the server starts these itself
_STOP_SECONDS = 15
_SHARES = re.compile(r"([\d,]+) (?:of ([\d,]+)|done, ([\d,]+) left)")


class Job(msgspec.Struct):
    id: int
    kind: str  # crawl, train, discover, relabel or index
    author: str
    started_at: float
    state: Literal["running", "done", "failed", "stopped"] = "running"
    message: str = "Starting"  # its progress, and in the end what came of it
    share: float | None = None  # of its present step, from 0 to 1, where that is known
    ended_at: float | None = None


class Jobs:
    """One job of each kind runs at a time."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._jobs: dict[int, Job] = {}
        self._running: dict[int, tuple[subprocess.Popen[bytes], threading.Thread]] = {}
        self._ids, self._lock = count(1), threading.Lock()

    def all(self) -> list[Job]:
        """Newest first."""
        return list(self._jobs.values())[::-1]

    def get(self, id_: int) -> Job:
        if job := self._jobs.get(id_):
            return job
        raise Refusal(404, f"there is no job {id_}")

    def running(self) -> set[str]:
        return {job.kind for job in self.all() if job.state == "running"}

    def start(self, task: tasks.Task, author: str) -> Job:
        kind = "crawl" if isinstance(task, tasks.Resume) else type(task).__name__.lower()
        with self._lock:
            if kind in self.running():
                raise Refusal(409, f"a {kind} job is running already")
            job = Job(next(self._ids), kind, author, time.time())
            process = subprocess.Popen(
                [*["nice"] * (kind != "crawl"), sys.executable, "-P", "-m", tasks.__name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | self._workspace.catalog.location.to_environment(),
                start_new_session=True,  # Ctrl-C reaches the server alone, which stops its jobs in order
            )
            order = msgspec.json.encode((author, self._workspace.encoder_source, task))
            follower = threading.Thread(target=self._follow, args=(job, process, order), daemon=True)
            self._forget_old(kind)
            self._jobs[job.id], self._running[job.id] = job, (process, follower)
            follower.start()
        return job

    def stop(self, id_: int, patiently: bool = False) -> Job:
        """Returns when it has ended. Whatever a job writes is whole, so stopping one loses nothing stored."""
        job = self.get(id_)
        if running := self._running.get(id_):
            process, follower = running
            assert process.stdin
            follower.join(_STOP_SECONDS * patiently)
            with suppress(OSError):
                process.stdin.close()
            follower.join(_STOP_SECONDS)
            process.kill()
            follower.join()
        return job

    def stop_all(self) -> None:
        for id_ in list(self._running):
            self.stop(id_)

    def _forget_old(self, kind: str) -> None:
        for place, job in enumerate(self.all(), 1):
            if job.state != "running" and (place >= JOBS_KEPT or (job.kind == kind and kind in UPKEEP)):
                del self._jobs[job.id]

    def _follow(self, job: Job, process: subprocess.Popen[bytes], order: bytes) -> None:
        assert process.stdin and process.stdout
        last = tasks.Report("running", "")
        with suppress(OSError, ValueError), process:  # its input may be closed by `stop` at any time
            process.stdin.write(order + b"\n")
            process.stdin.flush()
            for line in process.stdout:
                last = msgspec.json.decode(line, type=tasks.Report)
                job.message, job.share = last.message, _share(last.message)
            was_stopped = process.stdin.closed
            if last.state == "running" and not was_stopped:
                last = tasks.Report("failed", "it ended unexpectedly; the server's log may tell why")
        job.message = "Stopped" if last.state == "running" else last.message
        job.share, job.ended_at = None, time.time()
        job.state = "stopped" if last.state == "running" else last.state
        with self._lock:
            del self._running[job.id]


def _share(message: str) -> float | None:
    """Operations tell their progress in words, for any terminal."""
    if found := _SHARES.search(message):
        done, whole, left = (int(number.replace(",", "") or 0) for number in found.groups("0"))
        return round(min(done / max(whole or done + left, 1), 1), 3)
    return None
