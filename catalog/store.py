"""The connection to Redis, Valkey or a cluster: batches of commands that outlast an outage."""

import logging
import math
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from secrets import token_hex
from typing import Any, TypeVar

import hiredis
import redis
from redis import exceptions
from redis.backoff import NoBackoff
from redis.retry import Retry

from catalog.keys import FORMAT, META, PARTITIONS, Key, PageId, partition_of
from catalog.script import Script
from taxonomy.errors import UserError

logger = logging.getLogger(__name__)
T = TypeVar("T")
Command = Sequence[Any]

DEFAULT_PREFIX = "taxocrawl"
RESTORING = b"restoring"  # stands in for the format until a restore is complete
_OUTAGES = (
    exceptions.ConnectionError,
    exceptions.TimeoutError,
    exceptions.ClusterError,
    exceptions.RedisClusterException,
    exceptions.ReadOnlyError,
    exceptions.TryAgainError,
)
_UNLOCK = Script(__file__, "unlock")


class StoreError(UserError):
    """Redis cannot be reached or used."""


class StoreFull(StoreError):
    """Redis refuses writes, for want of memory or disk."""


class _Packer:
    """redis-py's own packer looks at each argument in Python first, which took a twentieth of a crawl's time."""

    @staticmethod
    def pack(command: str | bytes, *arguments: Any) -> list[bytes]:
        return [hiredis.pack_command((*command.split(), *arguments))]


def without_credentials(text: str) -> str:
    return re.sub(r"(?i)([?&](?:password|username)=)[^&\s]*", r"\1***", re.sub(r"://\S*@", "://", text))


class Store:
    """`locate` gives the server's URL. It is asked again after an outage, so it can restart a managed server.

    A batch is sent again after an outage, for up to `patience` seconds, so every write must be idempotent.
    A `patient` store waits for ever, for its first connection too.
    """

    def __init__(
        self, locate: Callable[[], str], prefix: str = DEFAULT_PREFIX, restoring: bool = False, patient: bool = False
    ) -> None:
        if not re.fullmatch(r"[\w.-]{1,64}", prefix, re.ASCII):
            raise UserError(f"the Redis prefix {prefix!r} may hold only letters, digits, '_', '.' and '-'")
        self.prefix, self._locate = prefix, locate
        self.patience = math.inf if patient else 60.0
        self.recovered_at = -math.inf  # from the latest outage, by the monotonic clock
        self._bases = {p: f"{prefix}:{{{'meta' if p == META else p}}}:".encode() for p in (META, *PARTITIONS)}
        try:
            self._client = self._persist(self._connect, reconnect=False) if patient else self._connect()
        except (exceptions.RedisError, exceptions.RedisClusterException, ValueError) as error:
            raise StoreError(without_credentials(f"cannot use Redis at {self._url} ({error})")) from None
        if not restoring:
            self._check_format()

    def close(self) -> None:
        self._client.close()

    def key(self, partition: int, name: Key, suffix: bytes = b"") -> bytes:
        return self._bases[partition] + name.encode() + suffix

    def meta(self, name: Key) -> bytes:
        return self.key(META, name)

    def page_key(self, name: Key, id_: PageId) -> bytes:
        return self.key(partition_of(id_), name, id_)

    def call(self, *command: Any) -> Any:
        return self.send([command])[0]

    def send(self, commands: Sequence[Command]) -> list[Any]:
        """The replies, as redis-py parses them, in one round trip to each node."""
        return self._persist(lambda: self._pipeline(commands)) if commands else []

    def run(self, script: Script, arguments: Mapping[int, Sequence[Any]], *common: Any) -> dict[int, Any]:
        """Run `script` in each partition of `arguments`, with ARGV = `common` + that partition's own."""
        commands = [("EVALSHA", script.sha, 1, self._bases[p], *common, *own) for p, own in arguments.items()]

        def attempt() -> list[Any]:
            replies = self._pipeline(commands, raise_on_error=False)
            # EVAL also loads the script. Only the calls that missed it are repeated.
            missed = [n for n, reply in enumerate(replies) if isinstance(reply, exceptions.NoScriptError)]
            if missed:
                again = self._pipeline([("EVAL", script.source, *commands[n][2:]) for n in missed])
                for n, reply in zip(missed, again, strict=True):
                    replies[n] = reply
            for reply in replies:
                if isinstance(reply, Exception):
                    raise reply
            return replies

        return dict(zip(arguments, self._persist(attempt), strict=True)) if commands else {}

    def run_everywhere(self, script: Script, *common: Any) -> dict[int, Any]:
        return self.run(script, dict.fromkeys(PARTITIONS, ()), *common)

    def run_by_id(self, script: Script, rows: Iterable[Sequence[Any]], *common: Any) -> list[Any]:
        """Send each row to the partition of its first item, and chain the lists that the script returns."""
        arguments: dict[int, list[Any]] = defaultdict(list)
        for row in rows:
            arguments[partition_of(row[0])] += row
        return [item for reply in self.run(script, arguments, *common).values() for item in reply or ()]

    def info(self, *sections: str) -> list[dict[str, Any]]:
        """INFO from each master."""
        return self._persist(lambda: [node.info(*sections) for node in self._masters()])

    def time(self) -> float:
        """The server's clock, which all waits in the store are set by."""
        return self.info("server")[0]["server_time_usec"] / 1e6

    def scan(self, pattern: str = "*") -> Iterator[bytes]:
        """This workspace's keys that match `pattern` after the prefix. A key may come twice."""
        for node in self._masters():
            yield from node.scan_iter(match=f"{self.prefix}:{pattern}", count=2000)

    @contextmanager
    def lock(self, purpose: str, seconds: float) -> Iterator[bool]:
        """Try once for a lock that lapses after `seconds`, and tell whether it was had."""
        token, key = token_hex(8).encode(), self.key(META, Key.LOCK, purpose.encode())
        held = bool(self.call("SET", key, token, "NX", "PX", int(seconds * 1000)))
        try:
            yield held
        finally:
            if held:
                self.run(_UNLOCK, {META: (purpose, token)})

    def _connect(self) -> redis.Redis | redis.RedisCluster:
        self._url = self._locate()
        options: dict[str, Any] = {
            "protocol": 2,
            "socket_timeout": 10,
            "socket_connect_timeout": 5,
            "retry": Retry(NoBackoff(), 0),
            "command_packer": _Packer(),
        }
        single = redis.Redis.from_url(self._url, **options)
        about: dict[str, Any] = single.info("server", "cluster", "memory")
        if int(str(about["redis_version"]).partition(".")[0]) < 7:
            raise StoreError(f"Redis 7.0 or later is needed, and this server is {about['redis_version']}")
        if about["maxmemory_policy"] != "noeviction":
            raise StoreError(
                f"this Redis may evict stored pages (maxmemory-policy {about['maxmemory_policy']}); set noeviction"
            )
        if not about.get("cluster_enabled"):
            return single
        single.close()
        return redis.RedisCluster.from_url(self._url, **options)

    def _masters(self) -> list[redis.Redis]:
        if isinstance(self._client, redis.Redis):
            return [self._client]
        return [self._client.get_redis_connection(node) for node in self._client.get_primaries()]

    def _pipeline(self, commands: Sequence[Command], raise_on_error: bool = True) -> list[Any]:
        pipeline = self._client.pipeline(transaction=False)
        for command in commands:
            pipeline.execute_command(*command)
        return pipeline.execute(raise_on_error=raise_on_error)

    def _persist(self, attempt: Callable[[], T], reconnect: bool = True) -> T:
        since = None
        while True:
            try:
                if since is not None and reconnect:
                    self._client.close()
                    self._client = self._connect()
                result = attempt()
            except exceptions.OutOfMemoryError:
                raise StoreFull("Redis is full; raise its memory limit and run the same command again") from None
            except (exceptions.AuthenticationError, exceptions.NoPermissionError) as error:
                raise StoreError(without_credentials(f"Redis refuses this user ({error})")) from None
            except (*_OUTAGES, exceptions.ResponseError) as error:
                if "MISCONF" in str(error):
                    raise StoreFull("Redis cannot write to its disk; free some space and run this again") from None
                if not isinstance(error, _OUTAGES) and "BUSY" not in str(error)[-200:]:
                    raise
                cause = without_credentials(str(error))[-200:]
                if since is None:
                    since = time.monotonic()
                    logger.warning("Waiting for Redis, which does not answer (%s)", cause)
                elif time.monotonic() - since > self.patience:
                    raise StoreError(f"Redis has not answered for {self.patience:.0f} s ({cause})") from None
                time.sleep(0.25)
            else:
                if since is not None:
                    logger.warning("Redis answers again")
                    self.recovered_at = time.monotonic()
                return result

    def _check_format(self) -> None:
        about = self.meta(Key.ABOUT)
        found = self.call("HGET", about, "format")
        if found is None:
            self.call("HSETNX", about, "format", FORMAT)
        elif found == RESTORING:
            raise StoreError("a restore into this workspace has not finished; run `taxocrawl restore` again")
        elif int(found) != FORMAT:
            raise StoreError(f"this workspace has format {int(found)}, which needs a newer taxocrawl")
