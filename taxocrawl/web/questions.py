"""The review's questions, chosen ahead of time: choosing takes longer than a screen may."""

import threading
import time
from collections.abc import Collection

from msgspec.structs import replace

from catalog.decisions import read_decisions
from catalog.keys import page_id
from taxocrawl.operations.reviewing import Question, review
from taxocrawl.workspace import Workspace

CHOSEN = 200
_UNSETTLED_SECONDS = 60.0  # between choices while pages keep arriving or being relabelled
_ANSWERS = 10  # after this many, what they speak for is taken into account


class Questions:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._lock = workspace, threading.Lock()
        self._chosen: list[Question] = []
        self._basis: tuple[int, ...] = ()
        self._chosen_at = float("-inf")

    def refresh(self, is_settled: bool) -> None:
        """Choose again if much has changed."""
        is_due = is_settled or time.monotonic() - self._chosen_at > _UNSETTLED_SECONDS
        if is_due and self._present_basis() != self._basis:
            self._choose(())

    def waiting(self, wanted: int, skip: Collection[str] = ()) -> list[Question]:
        """Best first, less the pages that have been answered for or pinned. `skip` has URLs."""
        found = self._unanswered(self._chosen, skip)
        if not found or (len(found) < wanted and self._present_basis() != self._basis):
            found = self._unanswered(self._choose(skip), skip)
        return found

    def _choose(self, skip: Collection[str]) -> list[Question]:
        """A choice without some pages is one curator's, and is not kept."""
        with self._lock:
            basis, chosen = self._present_basis(), review(self._workspace, CHOSEN, skip)
            if not skip:
                self._basis, self._chosen, self._chosen_at = basis, chosen, time.monotonic()
        return chosen

    def _present_basis(self) -> tuple[int, ...]:
        catalog = self._workspace.catalog
        is_settled = not catalog.settler.pending()
        return catalog.versions.number(), catalog.records.count(), len(catalog.examples) // _ANSWERS, is_settled

    def _unanswered(self, questions: list[Question], skip: Collection[str]) -> list[Question]:
        catalog, urls = self._workspace.catalog, [question.url for question in questions]
        pinned = (url for url, decisions in read_decisions(catalog.store, urls).items() if decisions.pinned)
        done = {*skip, *pinned, *(example.url for example in catalog.examples.get(urls) if example)}
        records, taxonomy = catalog.records.load(list(map(page_id, urls)), False), catalog.versions.taxonomy()
        return [
            replace(
                question,
                labels=record.labels,
                choices=[replace(c, name=taxonomy[c.id].name) for c in question.choices if c.id in taxonomy],
            )
            for question, record in zip(questions, records, strict=True)
            if record and question.url not in done
        ]
