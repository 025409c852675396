"""Writing a file so that readers see the old one or a whole new one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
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
    partial = path.with_name(f".{path.name[:200]}.{token_hex(4)}.partial")
    try:
        with open(partial, "wb") as file:
            if path.exists():
                partial.chmod(path.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
