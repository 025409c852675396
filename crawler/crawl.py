"""A crawl as a stored object: its settings, its state, and the workers that share it."""

import math
import re
import time
from enum import StrEnum
from typing import Annotated, Any, Literal

import msgspec

from catalog.keys import META, Key
from catalog.script import Script
from catalog.store import Store
from taxonomy.errors import UserError

WORKER_SILENCE = 15  # seconds without a heartbeat after which a worker counts as dead
_BEGIN = Script(__file__, "workers", "begin")
_BEAT = Script(__file__, "workers", "beat")

Positive = Annotated[int, msgspec.Meta(ge=1)]


class CrawlSettings(msgspec.Struct, frozen=True, kw_only=True):
    scope: Literal["listed", "site", "web"] = "listed"
    depth: Annotated[int, msgspec.Meta(ge=0)] = 10
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    sitemaps: bool = False
    directory: bool = False
    learn_sections: bool = False
    focus: str = ""

    max_pages: Positive = 50_000
    max_pages_per_site: Positive | None = None  # see `pages_per_site`
    max_bytes: Positive = 10 * 2**20
    max_links: Positive = 5000
    max_redirects: Annotated[int, msgspec.Meta(ge=0, le=10)] = 10
    max_url_length: Positive = 2048
    timeout: Annotated[float, msgspec.Meta(gt=0, le=3600)] = 30.0
    retries: Annotated[int, msgspec.Meta(ge=0, le=20)] = 3

    delay: Annotated[float, msgspec.Meta(ge=0, le=86400)] = 1.0
    per_host: Positive | None = None  # see `requests_per_host`
    concurrency: Positive = 512
    contact: str = ""
    proxy: str = ""  # stored without its credentials
    proxy_needs_credentials: bool = False
    allow_network: tuple[str, ...] = ()
    warc: str = ""

    @classmethod
    def parse(cls, values: dict[str, Any]) -> "CrawlSettings":
        """From values that may be text. None stands for the default."""
        if unknown := sorted(values.keys() - set(cls.__struct_fields__)):
            raise UserError(f"there is no crawl setting {unknown[0]!r}")
        try:
            settings = msgspec.convert({k: v for k, v in values.items() if v is not None}, cls, strict=False)
        except msgspec.ValidationError as error:
            problem, _, name = str(error).partition(" - at `$.")
            raise UserError(f"--{name.rstrip('`').replace('_', '-')}: {problem}") from None
        for pattern in (*settings.include, *settings.exclude):
            try:
                re.compile(pattern)
            except re.error as error:
                raise UserError(f"{pattern!r} is not a regular expression ({error}); '.*' matches anything") from None
        return settings

    @property
    def requests_per_host(self) -> int:
        return self.per_host or (1 if self.delay else 8)

    @property
    def pages_per_site(self) -> int:
        """By default no one site may take more than half of a large crawl, unless the crawl stays on its seeds'."""
        share = self.max_pages * 2 if self.scope == "site" else math.ceil(self.max_pages / 2)
        return self.max_pages_per_site or max(25_000, share)


class State(StrEnum):
    SEEDING = "seeding"
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"
    LIMITED = "limited"  # by max_pages
    PARKED = "parked"  # all that is left waits for hosts that asked for a long pause
    FULL = "full"


class Crawl(msgspec.Struct, frozen=True):
    id: str  # the same seeds and bounds give the same id, which is how a command resumes
    settings: CrawlSettings
    seed_count: int
    first_seeds: list[str]
    started_at: float
    is_recrawl: bool = False


class Heartbeat(msgspec.Struct):
    name: str
    rate: float = 0.0  # pages a second


class Crawls:
    def __init__(self, store: Store) -> None:
        self._store = store

    def current(self) -> Crawl | None:
        id_ = self._store.call("HGET", self._store.meta(Key.ABOUT), "crawl")
        return self.get(id_.decode()) if id_ else None

    def get(self, id_: str) -> Crawl | None:
        stored = self._store.call("HGET", self._store.meta(Key.CRAWLS), id_)
        return msgspec.json.decode(stored, type=Crawl) if stored else None

    def states(self) -> dict[str, State]:
        stored = self._store.call("HGETALL", self._store.meta(Key.CRAWL_STATES))
        return {id_.decode(): State(state.decode()) for id_, state in stored.items()}

    def state(self, crawl: Crawl) -> State:
        return self.states().get(crawl.id, State.FINISHED)

    def set_state(self, crawl: Crawl, state: State) -> None:
        self._store.call("HSET", self._store.meta(Key.CRAWL_STATES), crawl.id, state.value)

    def begin(self, crawl: Crawl, launcher: str) -> None:
        """Make `crawl` the current one, unless another has live workers."""
        arguments = (crawl.id, msgspec.json.encode(crawl), *_beat_arguments(Heartbeat(launcher)))
        deadline = time.monotonic() + WORKER_SILENCE + 1
        first: dict[bytes, int] = {}
        while busy := self._store.run(_BEGIN, {META: arguments})[META]:
            # Workers that were killed fall silent; one that beats again is alive.
            expiries = dict(zip(busy[::2], busy[1::2], strict=True))
            first = first or expiries
            if time.monotonic() > deadline or any(first.get(name) != until for name, until in expiries.items()):
                raise UserError("another crawl is running in this workspace; wait for it or run `taxocrawl pause`")
            time.sleep(0.25)

    def beat(self, heartbeat: Heartbeat | None = None) -> list[Heartbeat]:
        """Report a worker as alive, and list all that are."""
        alive = self._store.run(_BEAT, {META: _beat_arguments(heartbeat) if heartbeat else ()})[META]
        return sorted((msgspec.json.decode(beat, type=Heartbeat) for beat in alive), key=lambda beat: beat.name)

    def leave(self, worker: str) -> None:
        self._store.call("HDEL", self._store.meta(Key.WORKERS), worker)

    def remove(self, id_: str) -> None:
        self._store.send([("HDEL", self._store.meta(key), id_) for key in (Key.CRAWLS, Key.CRAWL_STATES)])

    def blocked(self) -> frozenset[str]:
        return frozenset(host.decode() for host in self._store.call("SMEMBERS", self._store.meta(Key.BLOCKED)))

    def block(self, host: str, blocked: bool = True) -> bool:
        """Tells whether that changed anything."""
        return bool(self._store.call("SADD" if blocked else "SREM", self._store.meta(Key.BLOCKED), host))


def _beat_arguments(heartbeat: Heartbeat) -> tuple[str, bytes, int]:
    return heartbeat.name, msgspec.json.encode(heartbeat), WORKER_SILENCE * 1000
