"""A workspace's own server: detached, on a private Unix socket, and shared by every command."""

import fcntl
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from urllib.parse import quote

from catalog.server.keeper import ask
from catalog.server.program import find_server
from taxonomy.errors import UserError

IDLE_SECONDS = 600
_MEMORY_SHARE = 0.6  # of the machine's; rewriting the append-only file needs room beside it
_SOCKET_PATH_LIMIT = 100  # Linux allows 107 bytes and macOS 103


class ManagedServer:
    def __init__(self, folder: Path, max_memory: int | None = None, idle_seconds: float = IDLE_SECONDS) -> None:
        self.folder, self._max_memory, self._idle_seconds = folder.resolve(), max_memory, idle_seconds

    def url(self) -> str:
        """Start the server unless it runs, and wait until it has loaded its data."""
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        with self._turn():
            keeper = None
            while True:
                with self._data_lock() as lock:
                    if lock and keeper:
                        raise UserError(self._why_it_failed())
                    if lock:
                        keeper = self._start(lock)
                if self._ask(b"PING").startswith((b"+PONG", b"-MISCONF")):
                    if self._max_memory:
                        self._ask(b"CONFIG SET maxmemory %d" % self._max_memory)
                    return f"unix://{quote(self._read('socket'))}"
                time.sleep(0.01)

    def stop(self) -> bool:
        """Stop the server once its data is on disk, and tell whether it was running."""
        if not self.folder.is_dir():
            return False
        with self._turn():
            was_running = False
            while True:
                with self._data_lock() as lock:
                    if lock:
                        return was_running
                was_running = True
                if self._ask(b"SHUTDOWN").startswith(b"-ERR"):
                    raise UserError(f"Redis could not save its data and runs on; see {self.folder / 'server.log'}")
                time.sleep(0.02)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with open(self.folder / "start.lock", "w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield

    @contextmanager
    def _data_lock(self) -> Iterator[IO[str] | None]:
        """The lock on the data, or None while a server holds it."""
        with open(self.folder / "data.lock", "w") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                yield None
            else:
                yield file

    def _start(self, lock: IO[str]) -> subprocess.Popen[bytes]:
        program = find_server(prefer=self._read("program"))
        parent = None if len(os.fsencode(tempfile.gettempdir())) < _SOCKET_PATH_LIMIT - 30 else "/tmp"
        path = os.path.join(tempfile.mkdtemp(prefix="taxocrawl-", dir=parent), "redis.sock")
        (self.folder / "socket").write_text(path)
        if not self._read("program"):
            (self.folder / "program").write_text(program)
        memory = self._max_memory or int(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") * _MEMORY_SHARE)
        settings = {
            "port": 0,
            "unixsocket": path,
            "unixsocketperm": 700,
            "save": "",
            "appendonly": "yes",
            "appendfsync": "everysec",
            "auto-aof-rewrite-min-size": "256mb",
            "maxmemory": memory,
            "maxmemory-policy": "noeviction",
            "hash-max-listpack-entries": 128,
            "hash-max-listpack-value": 2048,  # keeps a page's inbound links in one compact block
        }
        server = [program, *(part for name, value in settings.items() for part in (f"--{name}", str(value)))]
        keeper = [sys.executable, "-P", "-m", "catalog.server.keeper", str(lock.fileno()), str(self._idle_seconds)]
        with open(self.folder / "server.log", "w") as log:
            return subprocess.Popen(
                [*keeper, path, *server],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[lock.fileno()],
                start_new_session=True,
            )

    def _read(self, name: str) -> str:
        path = self.folder / name
        return path.read_text() if path.exists() else ""

    def _ask(self, command: bytes) -> bytes:
        return ask(self._read("socket"), command)

    def _why_it_failed(self) -> str:
        log = self._read("server.log")
        if "RDB format version" in log or "Wrong signature" in log:
            return (
                f"the data in {self.folder} was written by {self._read('program')}, and this server cannot read it; "
                "set TAXOCRAWL_REDIS_SERVER to that program, or move the data with `backup` and `restore`"
            )
        last_line = log.strip().rpartition("\n")[2]
        return f"the workspace's Redis did not start ({last_line}); see {self.folder / 'server.log'}"
