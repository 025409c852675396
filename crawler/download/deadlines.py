"""Deadlines that stand still while our own event loop is blocked, so that no host is blamed for that."""

import asyncio
from dataclasses import dataclass

from crawler.download.reader import ResponseReader

_TICK = 0.05
_LONGEST_TICK = 0.25  # a longer gap between ticks is time in which we were not listening


@dataclass(slots=True, eq=False)
class Deadline:
    timeout: asyncio.Timeout
    seconds: float
    reader: ResponseReader
    spent: float = 0.0
    size_at_half_time: int = 0

    @property
    def still_streaming(self) -> bool:
        """Whether the body grew in both halves of the time, as opposed to starting late or stalling."""
        return 0 < self.size_at_half_time < self.reader.size


class Deadlines:
    """One timer serves all the downloads in flight."""

    def __init__(self) -> None:
        self._running: set[Deadline] = set()
        self._ticking = False

    def start(self, deadline: Deadline) -> None:
        self._running.add(deadline)
        if not self._ticking:
            self._schedule(asyncio.get_running_loop())

    def stop(self, deadline: Deadline) -> None:
        self._running.discard(deadline)

    def _schedule(self, loop: asyncio.AbstractEventLoop) -> None:
        self._ticking = bool(self._running)
        if self._ticking:
            loop.call_later(_TICK, self._tick, loop, loop.time())

    def _tick(self, loop: asyncio.AbstractEventLoop, previous: float) -> None:
        elapsed = min(loop.time() - previous, _LONGEST_TICK)
        for deadline in list(self._running):
            if deadline.spent <= deadline.seconds / 2:
                deadline.size_at_half_time = deadline.reader.size
            if deadline.spent >= deadline.seconds:  # judged a tick late, so that what has arrived is read first
                self.stop(deadline)
                deadline.timeout.reschedule(0)
            deadline.spent += elapsed
        self._schedule(loop)
