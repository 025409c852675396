"""Finding the server program, and installing one where there is none."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from taxonomy.errors import UserError

_NAMES = ("redis-server", "valkey-server")


def find_server(prefer: str = "") -> str:
    """The path of a server of version 7 or later. `prefer` is the one that wrote the data."""
    if chosen := os.environ.get("TAXOCRAWL_REDIS_SERVER"):
        if not _is_usable(chosen):
            raise UserError(f"TAXOCRAWL_REDIS_SERVER names {chosen}, which is no Redis or Valkey 7.0 or later")
        return chosen
    if found := _search(prefer):
        return found
    raise UserError("no Redis server (7.0 or later) was found; run `taxocrawl setup` to install one")


def install_server() -> str:
    """Install a server with the first package manager that succeeds, unless there is one already."""
    if found := _search():
        return found
    tried = []
    for manager, commands in _installers():
        tried.append(manager)
        if all(subprocess.run(command, stdout=sys.stderr).returncode == 0 for command in commands) and _search():
            return find_server()
    cause = f"{', '.join(tried)} failed" if tried else "micromamba, conda, apt-get and brew are all missing"
    raise UserError(f"could not install Redis ({cause}); install Redis or Valkey 7.0 or later, or use --redis-url")


def _own_prefix() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "taxocrawl" / "redis"


def _search(prefer: str = "") -> str | None:
    folders = os.pathsep.join((os.environ.get("PATH", ""), str(_own_prefix() / "bin")))
    paths = (prefer, *(shutil.which(name, path=folder) for folder in folders.split(os.pathsep) for name in _NAMES))
    return next((path for path in paths if path and _is_usable(path)), None)


def _is_usable(path: str) -> bool:
    if not shutil.which(path):
        return False
    version = re.search(r"v=(\d+)\.", subprocess.run([path, "--version"], capture_output=True, text=True).stdout)
    return version is not None and int(version[1]) >= 7


def _installers() -> Iterator[tuple[str, list[list[str]]]]:
    for conda in ("micromamba", "mamba", "conda"):
        if shutil.which(conda):
            channel = ["--override-channels", "-c", "conda-forge"]
            yield conda, [[conda, "create", "-y", "-q", "-p", str(_own_prefix()), *channel, "redis-server>=7"]]
    if shutil.which("apt-get"):
        apt = ["apt-get"] if os.geteuid() == 0 or not shutil.which("sudo") else ["sudo", "apt-get"]
        yield "apt-get", [[*apt, "update", "-qq"], [*apt, "install", "-y", "-qq", "redis-server"]]
    if shutil.which("brew"):
        yield "brew", [["brew", "install", "redis"]]
