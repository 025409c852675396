"""Forked processes that share a large load or relabelling between this machine's cores."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from typing import Any, Self, TypeVar

from catalog.pages.settler import BATCH, Settler
from taxonomy.errors import UserError

T = TypeVar("T")
_MOST = 4  # more would only wait for one Redis
_settler: Settler  # in a forked process


class Crew:
    """A job is a function that takes a Settler first. Where forking is unsafe or no gain, it is run at once."""

    def __init__(self, settler: Settler) -> None:
        may_fork = sys.platform == "linux" and threading.active_count() == 1
        self._settler, self.size = settler, min(len(os.sched_getaffinity(0)), _MOST) if may_fork else 1
        self._pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        if isinstance(error, BrokenExecutor):
            raise UserError("a helper process was killed; nothing stored is lost, so run the same command again")

    def submit(self, job: Callable[..., T], *arguments: Any, here: bool = False) -> Future[T]:
        if here or self.size == 1:
            done: Future[T] = Future()
            done.set_result(job(self._settler, *arguments))
            return done
        if self._pool is None:
            self._pool = ProcessPoolExecutor(self.size, multiprocessing.get_context("fork"), _join, (self._settler,))
        return self._pool.submit(_run, job, *arguments)

    def settle_most(self, progress: Callable[[int, int], None]) -> int:
        """Settle until too little is left to share, and tell how many entries that was."""
        done, left = 0, self._settler.pending()
        steps: set[Future[tuple[int, int]]] = set()
        if self.size == 1 or left < BATCH * self.size * 2:
            return 0
        done, left = self._settler.step()  # loads the model once for all
        while steps or left:
            while left and len(steps) < self.size:
                steps.add(self.submit(Settler.step))
            ended, steps = wait(steps, return_when=FIRST_COMPLETED)
            for settled, marked in (step.result() for step in ended):
                done, left = done + settled, marked - settled if settled else 0
            progress(done, left)
        return done


def _join(settler: Settler) -> None:
    global _settler
    _settler = settler
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent lets the job in hand finish
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(1)


def _run(job: Callable[..., T], *arguments: Any) -> T:
    return job(_settler, *arguments)
