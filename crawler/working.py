"""A worker's loop: claim, download, gather the outcomes into batches, until the crawl ends."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import suppress

from scrapy.http import Response

from crawler.crawl import State
from crawler.frontier.claims import Claim, Task
from crawler.membership import Membership
from crawler.pipelines import Batch
from crawler.visiting import Outcome, Visitor

BATCH_PAGES = 512
FOCUSED_BATCH_PAGES = 16  # what a page teaches should reach the frontier before much more is claimed
_FOCUSED_STEPS = 100
BATCH_LINKS = 10_000
BATCH_SECONDS = 0.5
_GATHER_SECONDS = 0.002  # downloads that end this close together are answered with one claim


class Work:
    def __init__(self, membership: Membership, visitor: Visitor) -> None:
        self._membership, self._visitor = membership, visitor
        self._settings = membership.crawl.settings
        self._batch_pages = FOCUSED_BATCH_PAGES if self._settings.focus else BATCH_PAGES
        self._tasks: dict[asyncio.Task[None], Claim] = {}
        self._outcomes: list[Outcome] = []
        self._suspects: list[tuple[Claim, Response]] = []
        self._links = 0
        self._flush_at = 0.0
        self._woken = asyncio.Event()
        self._all_done = asyncio.Event()
        self._failure: BaseException | None = None
        self._stopping = False

    def stop(self) -> None:
        self._stopping = True
        self._woken.set()

    async def batches(self) -> AsyncIterator[Batch]:
        membership = self._membership
        try:
            while not self._stopping:
                membership.beat(self._held())
                if membership.state not in (State.RUNNING, State.SEEDING):
                    break
                for claim in membership.claim(self._room()):
                    self._start(claim)
                if self._suspects or self._batch_is_due():
                    async for batch in self._flush():
                        yield batch
                    continue
                if not self._tasks and membership.ending():
                    break
                membership.settle_some(is_idle=not self._outcomes)
                await self._wait()
            if self._failure:
                raise self._failure
            self._suspects.clear()
            async for batch in self._flush():
                yield batch
        finally:
            for task in self._tasks:
                task.cancel()

    def _room(self) -> int:
        """A focused crawl spends only a small part of its budget on what it knows so far."""
        room = self._settings.concurrency - len(self._tasks)
        if self._settings.focus:
            ahead = max(FOCUSED_BATCH_PAGES, self._settings.max_pages // _FOCUSED_STEPS)
            return min(room, ahead - len(self._tasks) - len(self._outcomes))
        return room

    def _held(self) -> list[Claim]:
        return [*self._tasks.values(), *(o.claim for o in self._outcomes), *(claim for claim, _ in self._suspects)]

    def _batch_is_due(self) -> bool:
        is_full = len(self._outcomes) >= self._batch_pages or self._links >= BATCH_LINKS
        return bool(self._outcomes) and (is_full or not self._tasks or time.monotonic() >= self._flush_at)

    async def _flush(self) -> AsyncIterator[Batch]:
        if self._suspects:
            # A worker died holding this page. Reading it alone shows whether the page was to blame.
            claim, response = self._suspects.pop()
            self._membership.frontier.strike(claim)
            outcomes = [self._visitor.read(claim, response)]
        else:
            outcomes, self._outcomes, self._links = self._outcomes, [], 0
        if outcomes:
            self._visitor.flush_archive()
            batch = Batch.of(self._membership, outcomes)
            yield batch
            await batch["filed"]
            self._membership.pages += sum(outcome.page is not None and bool(outcome.arrival) for outcome in outcomes)

    async def _wait(self) -> None:
        seconds = self._membership.seconds_to_wait()
        if self._outcomes:
            seconds = min(seconds, self._flush_at - time.monotonic())
        await _until(self._woken, seconds)
        if self._tasks and self._woken.is_set():
            self._all_done.clear()
            await _until(self._all_done, _GATHER_SECONDS)
        self._woken.clear()

    def _start(self, claim: Claim) -> None:
        task = asyncio.create_task(
            self._visitor.fetch_robots(claim) if claim.task == Task.ROBOTS else self._visit(claim)
        )
        self._tasks[task] = claim
        task.add_done_callback(self._ended)

    async def _visit(self, claim: Claim) -> None:
        result = await self._visitor.download(claim)
        if isinstance(result, Response):
            if claim.crashes:
                self._suspects.append((claim, result))
                return
            result = self._visitor.read(claim, result)
        if not self._outcomes:
            self._flush_at = time.monotonic() + BATCH_SECONDS
        self._outcomes.append(result)
        self._links += len(result.page.links) if result.page else len(result.offers)

    def _ended(self, task: asyncio.Task[None]) -> None:
        del self._tasks[task]
        if not task.cancelled() and (error := task.exception()):
            self._failure, self._stopping = error, True
        self._woken.set()
        if not self._tasks:
            self._all_done.set()


async def _until(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
