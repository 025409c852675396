"""Gathering the calls of many responses into one, under any of Scrapy's reactors."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Generic, TypeVar

from scrapy.utils.asyncio import call_later
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.defer import Deferred

Job = TypeVar("Job")
Result = TypeVar("Result")

BATCH = 64
_WAIT_SECONDS = 0.02  # short, as a spider that goes from one page to the next waits this long for each


class Batcher(Generic[Job, Result]):
    """`work` gives a result for each job, and does not raise."""

    def __init__(self, work: Callable[[list[Job]], Sequence[Result]]) -> None:
        self._work = work
        self._waiting: list[tuple[Job, Deferred[Result]]] = []
        self._timer: Any = None

    def submit(self, job: Job) -> Awaitable[Result]:
        """The job is done whether or not this is awaited."""
        done: Deferred[Result] = Deferred()
        self._waiting.append((job, done))
        if len(self._waiting) >= BATCH:
            self.flush()
        elif self._timer is None:
            self._timer = call_later(_WAIT_SECONDS, self._time_is_up)
        return maybe_deferred_to_future(done)

    def flush(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        waiting, self._waiting, self._timer = self._waiting, [], None
        if waiting:
            for (_, done), result in zip(waiting, self._work([job for job, _ in waiting]), strict=True):
                done.callback(result)

    def _time_is_up(self) -> None:
        self._timer = None
        self.flush()
