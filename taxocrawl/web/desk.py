"""What all requests share, and the workspace as one token's holder has it."""

import copy
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from catalog.changes import LoggedChange
from catalog.tokens import Token, Tokens
from crawler.crawl import Crawls, CrawlSettings
from taxocrawl.operations.curating import Change, Preview, latest
from taxocrawl.operations.curating.applying import commit, plan_change
from taxocrawl.operations.curating.plan import Plan
from taxocrawl.operations.curating.previews import preview_plan
from taxocrawl.web.errors import Refusal
from taxocrawl.web.jobs import Jobs
from taxocrawl.web.questions import Questions
from taxocrawl.web.upkeep import Upkeep
from taxocrawl.workspace import Workspace

MOST_SLOW_REQUESTS = 4  # previews, changes and fetches at once
_TURN_SECONDS = 5.0
_PLAN_SECONDS = 600
_RELABELLED_AT_ONCE = 1000  # pages; more are left to a job
_PREVIEW_SAMPLE = 2000
_STORE_PATIENCE = 5.0


@dataclass
class _Previewed:
    change: Change
    plan: Plan
    at: float


class Desk:
    """`fetching` has the operator's proxy, contact and allowed networks, which no request can set."""

    def __init__(self, workspace: Workspace, own_token: Token, fetching: CrawlSettings) -> None:
        self.workspace, self.fetching, self._own_token = workspace, fetching, own_token
        self.jobs, self.questions = Jobs(workspace), Questions(workspace)
        self.upkeep = Upkeep(workspace, self.jobs, self.questions)
        self._slow = threading.BoundedSemaphore(MOST_SLOW_REQUESTS)
        self._previewed: _Previewed | None = None
        workspace.catalog.store.patience = _STORE_PATIENCE
        workspace.progress = lambda message: None

    def find_token(self, secret: str) -> Token | None:
        if self._own_token.opens_with(secret):
            return self._own_token
        return Tokens(self.workspace.catalog.store).find(secret)

    @contextmanager
    def slow_turn(self) -> Iterator[None]:
        if not self._slow.acquire(timeout=_TURN_SECONDS):
            raise Refusal(429, f"{MOST_SLOW_REQUESTS} slow requests are under way; try again shortly")
        try:
            yield
        finally:
            self._slow.release()

    def preview(self, workspace: Workspace, change: Change) -> tuple[Plan, Preview]:
        with self.slow_turn():
            plan = plan_change(workspace, change)
            found = preview_plan(plan, sample=_PREVIEW_SAMPLE)
        self._previewed = _Previewed(change, plan, time.monotonic())
        return plan, found

    def apply(self, workspace: Workspace, change: Change, seen: int | None) -> LoggedChange:
        """Few pages are relabelled before this returns, and many in the background."""
        with self.slow_turn():
            plan = self._previewed_plan(workspace, change, seen) or plan_change(workspace, change)
            entry, catalog = commit(plan, seen, settle=False), workspace.catalog
            if catalog.settler.pending() <= _RELABELLED_AT_ONCE and not Crawls(catalog.store).beat():
                workspace.settle()
            else:
                named = list(plan.effects.urls)[:_RELABELLED_AT_ONCE]
                catalog.settler.settle(list(filter(None, catalog.records.resolve(named))))
        self.upkeep.wake()
        return entry

    def _previewed_plan(self, workspace: Workspace, change: Change, seen: int | None) -> Plan | None:
        """A plan may have learned a template, so the last one previewed is used again if nothing has happened since."""
        last = self._previewed
        if last is None or last.change != change or last.plan.workspace.author != workspace.author:
            return None
        self._previewed = None
        is_fresh = time.monotonic() - last.at < _PLAN_SECONDS and seen == last.plan.seen == latest(workspace)
        return last.plan if is_fresh else None


async def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


async def _workspace(request: Request) -> Workspace:
    workspace = copy.copy((await _desk(request)).workspace)
    workspace.author = request.state.token.name
    return workspace


TheDesk = Annotated[Desk, Depends(_desk)]
TheWorkspace = Annotated[Workspace, Depends(_workspace)]
