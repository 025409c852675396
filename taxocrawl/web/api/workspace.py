"""The workspace as a whole: its state, its crawl, and the jobs that run in the background."""

from typing import Annotated, Any, Literal

import msgspec
from fastapi import Query, Request
from msgspec import Meta

from catalog.urls import host_of
from categorizer.methods import model_class
from crawler.crawl import Crawls, State
from crawler.download.addresses import is_permitted, literal_address, parse_networks
from crawler.seeds.addresses import seed_url, why_not
from taxocrawl.operations import crawling
from taxocrawl.operations.curating import latest
from taxocrawl.operations.status import Status, status
from taxocrawl.operations.trends import Trends, trends
from taxocrawl.web import tasks
from taxocrawl.web.api.routing import Body, Paged, Routes, ThePaging
from taxocrawl.web.desk import TheDesk, TheWorkspace
from taxocrawl.web.errors import Refusal
from taxocrawl.web.jobs import Job
from taxonomy.errors import UserError
from taxonomy.text import quoted

router = Routes("Workspace")
MOST_SEEDS = 10_000


class Activity(msgspec.Struct):
    latest: int  # the number of the newest change
    unsettled: int  # pages that wait to be labelled
    crawling: bool
    jobs: list[Job]  # newest first


class CrawlOrder(Body, frozen=True):
    seeds: Annotated[list[Annotated[str, Meta(max_length=2048)]], Meta(min_length=1, max_length=MOST_SEEDS)]
    scope: Literal["listed", "site", "web"] = "listed"
    depth: Annotated[int, Meta(ge=0, le=1000)] = 10
    max_pages: Annotated[int, Meta(ge=1, le=10**9)] = 50_000
    delay: Annotated[float, Meta(ge=0, le=86400)] = 1.0
    focus: str = ""
    sitemaps: bool = False
    directory: bool = False
    workers: Annotated[int, Meta(ge=1, le=8)] = 1
    restart: bool = False


class TrainOrder(Body, frozen=True):
    method: str | None = None
    force: bool = False


class DiscoverOrder(Body, frozen=True):
    method: Literal["default", "lee-shin"] = "default"


@router.on("GET", "/status")
def get_status(workspace: TheWorkspace) -> Status:
    """Pages, labels, the model and the crawl, at a glance."""
    return status(workspace)


@router.on("GET", "/trends")
def get_trends(workspace: TheWorkspace, hours: Annotated[int, Query(ge=0, le=10**6)] = 0) -> Trends:
    """Pages and labels over the last hours, or all time, and the categories that swelled or emptied."""
    return trends(workspace, hours)


@router.on("GET", "/activity")
def get_activity(workspace: TheWorkspace, desk: TheDesk) -> Activity:
    """What is under way. It is cheap enough to ask every second."""
    catalog, jobs = workspace.catalog, [msgspec.structs.replace(job) for job in desk.jobs.all()]
    return Activity(latest(workspace), catalog.settler.pending(), bool(Crawls(catalog.store).beat()), jobs)


@router.on("POST", "/crawl", 202)
def start_crawl(workspace: TheWorkspace, desk: TheDesk, body: CrawlOrder) -> Job:
    """Start a crawl. The same seeds and bounds resume the crawl that they began.

    Seeds are web addresses, never files, and they reach no private address that `serve` was not told to allow.
    """
    urls, allowed = [], parse_networks(desk.fetching.allow_network)
    for seed in map(str.strip, body.seeds):
        if (url := seed_url(seed)) is None:
            raise UserError(f"the seed {quoted(seed)} cannot be used: {why_not(seed)}")
        if (address := literal_address(host_of(url))) and not is_permitted(address, allowed):
            raise UserError(f"the seed {quoted(seed)} is at a private address; see serve --allow-network")
        urls.append(url)
    given = {name: value for name, value in msgspec.structs.asdict(body).items() if hasattr(desk.fetching, name)}
    given["focus"] = body.focus and workspace.catalog.versions.taxonomy().find(body.focus)
    _check_idle(workspace)
    task = tasks.Crawl(urls, msgspec.structs.replace(desk.fetching, **given), body.workers, body.restart)
    return desk.jobs.start(task, workspace.author)


@router.on("POST", "/crawl/pause")
def pause_crawl(workspace: TheWorkspace, desk: TheDesk) -> Status:
    """Pause the running crawl, wherever it was started. It answers when the workers have stopped."""
    was_running = crawling.pause(workspace)
    own = [job for job in desk.jobs.all() if job.kind == "crawl" and job.state == "running"]
    for job in own:
        desk.jobs.stop(job.id, patiently=was_running)
    if not (was_running or own):
        raise Refusal(409, "no crawl is running")
    return status(workspace)


@router.on("POST", "/crawl/resume", 202)
def resume_crawl(workspace: TheWorkspace, desk: TheDesk) -> Job:
    """Go on with the latest crawl."""
    crawls = Crawls(workspace.catalog.store)
    if (crawl := crawls.current()) is None or crawls.state(crawl) == State.FINISHED:
        raise Refusal(409, "there is no unfinished crawl")
    _check_idle(workspace)
    return desk.jobs.start(tasks.Resume(desk.fetching.proxy), workspace.author)


@router.on("POST", "/train", 202)
def start_training(workspace: TheWorkspace, desk: TheDesk, body: TrainOrder) -> Job:
    """Learn templates, publish them and relabel the pages.

    A model that is clearly worse than the current one is published only with `force`.
    """
    if body.method is not None:
        model_class(body.method)
    if not workspace.catalog.versions.taxonomy():
        raise UserError("there is no taxonomy to train for")
    return desk.jobs.start(tasks.Train(body.method, body.force), workspace.author)


@router.on("POST", "/discover", 202)
def start_discovery(workspace: TheWorkspace, desk: TheDesk, body: DiscoverOrder) -> Job:
    """Look for new categories. What is found replaces the open proposals."""
    return desk.jobs.start(tasks.Discover(body.method), workspace.author)


@router.on("GET", "/jobs")
def list_jobs(desk: TheDesk, paging: ThePaging) -> Paged[Job]:
    """This server's recent jobs, newest first."""
    jobs = desk.jobs.all()
    return paging.of(paging.cut(jobs), len(jobs))


@router.on("GET", "/jobs/{id}")
def get_job(desk: TheDesk, id: int) -> Job:
    """A job's progress, or what came of it."""
    return desk.jobs.get(id)


@router.on("POST", "/jobs/{id}/stop")
def stop_job(desk: TheDesk, id: int) -> Job:
    """Stop a job. Nothing is left half done."""
    return desk.jobs.stop(id)


@router.on("GET", "/openapi.json")
def get_description(request: Request) -> dict[str, Any]:
    """This description."""
    description: dict[str, Any] = request.app.state.description
    return description


def _check_idle(workspace: TheWorkspace) -> None:
    if Crawls(workspace.catalog.store).beat():
        raise Refusal(409, "a crawl is running; pause it first")
