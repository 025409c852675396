"""Everything that one workspace keeps in Redis, behind one object."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from catalog.examples import Examples
from catalog.health import Health, check_health
from catalog.history import History
from catalog.proposals import Proposals
from catalog.records import Records
from catalog.server.managed import ManagedServer
from catalog.store import DEFAULT_PREFIX, Store
from catalog.versions import Versions

if TYPE_CHECKING:
    from catalog.pages.settler import Settler

DEFAULT_FOLDER = "taxocrawl-data"


@dataclass(frozen=True)
class Location:
    """Where a workspace's data lives: in its folder's own server, unless there is a `redis_url`."""

    folder: Path
    redis_url: str = ""
    prefix: str = DEFAULT_PREFIX
    max_memory: int | None = None  # bytes, for the folder's own server

    @classmethod
    def from_environment(cls, environment: Mapping[str, str], max_memory: int | None = None) -> Self:
        return cls(
            Path(environment.get("TAXOCRAWL_WORKSPACE") or DEFAULT_FOLDER),
            environment.get("TAXOCRAWL_REDIS_URL", ""),
            environment.get("TAXOCRAWL_REDIS_PREFIX") or DEFAULT_PREFIX,
            max_memory,
        )

    def to_environment(self) -> dict[str, str]:
        """For a child process. A URL on its command line would show its password to every user."""
        return {
            "TAXOCRAWL_WORKSPACE": str(self.folder.resolve()),
            "TAXOCRAWL_REDIS_URL": self.redis_url,
            "TAXOCRAWL_REDIS_PREFIX": self.prefix,
        }

    @property
    def server(self) -> ManagedServer | None:
        return None if self.redis_url else ManagedServer(self.folder / "redis", self.max_memory)

    def connect(self, restoring: bool = False, patient: bool = False) -> Store:
        server = self.server
        return Store(server.url if server else lambda: self.redis_url, self.prefix, restoring, patient)

    def __repr__(self) -> str:
        return f"Location({str(self.folder)!r})"


class Catalog:
    def __init__(self, location: Location, patient: bool = False) -> None:
        self.location, self._server = location, location.server
        self.store = location.connect(patient=patient)
        self.records = Records(self.store)
        self.versions = Versions(self.store)
        self.examples = Examples(self.store)
        self.proposals = Proposals(self.store)
        self.history = History(self.store)

    @cached_property
    def settler(self) -> "Settler":
        from catalog.pages.settler import Settler  # loads numerical libraries, which `status` can do without

        return Settler(self.store, self.versions)

    def health(self) -> Health:
        return check_health(self.store, self._server.folder if self._server else None)

    def close(self) -> None:
        self.store.close()
