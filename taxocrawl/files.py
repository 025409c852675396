"""Writing a file so that readers see the old one or a whole new one."""

import fcntl
import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from taxonomy.errors import UserError


def check_writable(path: Path) -> None:
    """So that a long job does not fail at its very end."""
    if path.is_dir():
        raise UserError(f"cannot write {path}: it is a folder")
    if not path.exists() and not os.access(path.resolve().parent, os.W_OK):
        raise UserError(f"cannot write {path}: its folder is missing or read-only")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    check_writable(path)
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with open(path, "wb") as stream:
            yield stream
        return
    path = path.resolve()
    stem = f".{path.name.encode(errors='replace')[:200].decode(errors='ignore')}"  # a name has 255 bytes at most
    _remove_abandoned(path.parent.glob(f"{glob.escape(stem)}.{'[0-9a-f]' * 8}.partial"))
    partial = path.with_name(f"{stem}.{token_hex(4)}.partial")
    try:
        with open(partial, "wb") as file:
            with suppress(OSError):  # some network file systems have no locks
                fcntl.flock(file, fcntl.LOCK_EX)
            if path.exists():
                partial.chmod(path.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
            partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _remove_abandoned(partials: Iterator[Path]) -> None:
    """What killed writers left. A live one holds its lock from before its first byte."""
    for partial in partials:
        with suppress(OSError), open(partial, "rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            if file.read(1):
                partial.unlink()
