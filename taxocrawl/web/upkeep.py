"""What the server does between requests, so that no screen has to wait for it."""

import logging
import threading
import time

from catalog.feed import Feed
from catalog.urls import site_of
from categorizer.document import Document
from crawler.crawl import Crawls
from taxocrawl.operations.searching import update_index
from taxocrawl.web import tasks
from taxocrawl.web.jobs import Jobs
from taxocrawl.web.questions import Questions
from taxocrawl.workspace import Workspace
from taxonomy.errors import UserError

logger = logging.getLogger(__name__)
_SECONDS = 2.0
_AFTER_FAILURE = 60.0
_INDEXING_SECONDS = 0.1  # more than this is left to a job
_AUTHOR = "taxocrawl"


class Upkeep:
    """Relabels marked pages, keeps the search index in step, samples the counts, loads models, chooses questions."""

    def __init__(self, workspace: Workspace, jobs: Jobs, questions: Questions) -> None:
        self._workspace, self._jobs, self._questions = workspace, jobs, questions
        self._wake, self._ended = threading.Event(), False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._loaded = 0
        self._sampled = self._indexed = ""  # the feed's end at the time

    def start(self) -> None:
        site_of("http://example.org/")  # reads the list of public suffixes
        self._attempt()
        self._thread.start()

    def wake(self) -> None:
        self._wake.set()

    def stop(self) -> None:
        self._ended = True
        self.wake()
        self._thread.join()

    def _run(self) -> None:
        pause = _SECONDS
        while self._wake.wait(pause) is not None and not self._ended:
            self._wake.clear()
            pause = _SECONDS if self._attempt() else _AFTER_FAILURE

    def _attempt(self) -> bool:
        try:
            self._tend()
        except UserError as error:
            logger.warning("%s", error)
            return False
        except Exception:
            logger.exception("The upkeep of the workspace failed")
            return False
        return True

    def _tend(self) -> None:
        catalog, running = self._workspace.catalog, self._jobs.running()
        if is_settled := not running & {"relabel", "train", "discover", "crawl"} and not Crawls(catalog.store).beat():
            catalog.versions.mark_outdated()
            if not (is_settled := not catalog.settler.pending()):
                self._start(tasks.Relabel(), "relabel")
        end = Feed(catalog.store).cursor()
        if end != self._indexed and "index" not in running:
            if update_index(self._workspace, _INDEXING_SECONDS):
                self._indexed = end
            else:
                self._start(tasks.Index(), "index")
        if end != self._sampled and catalog.history.sample_if_due():
            self._sampled = end
        number, labeller = catalog.versions.labeller()
        if labeller and number != self._loaded:
            labeller.label([Document()])  # a model builds its matrices when first used
            self._loaded = number
        self._questions.refresh(is_settled)

    def _start(self, task: tasks.Task, kind: str) -> None:
        failures = (job for job in self._jobs.all() if job.kind == kind and job.state in ("failed", "stopped"))
        if all(time.time() - (job.ended_at or 0) > _AFTER_FAILURE for job in failures):
            self._jobs.start(task, _AUTHOR)
