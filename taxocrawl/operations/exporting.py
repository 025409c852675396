"""Writing the records out."""

import gzip
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from catalog.feed import Feed
from catalog.record import Record
from taxocrawl.exports.formats import is_gzip, writer_for
from taxocrawl.exports.selection import Selection, select
from taxocrawl.files import check_writable, replacing
from taxocrawl.operations.feeding import settle_if_idle
from taxocrawl.workspace import Workspace

_STANDARD_OUTPUT = Path("-")
_GZIP_LEVEL = 3


class Exported(NamedTuple):
    records: int
    cursor: str  # from which the feed goes on


def check_output(path: Path | None, format: str | None = None) -> None:
    """Refuse now what `export` would refuse."""
    writer_for(path, format)
    if path and path != _STANDARD_OUTPUT:
        check_writable(path)


def export(
    workspace: Workspace,
    path: Path | None,
    format: str | None = None,
    selection: Selection | None = None,
    with_text: bool = True,
) -> Exported:
    """To standard output if `path` is None or "-"."""
    check_output(path, format)
    batches = select(workspace.catalog, selection or Selection(), with_text)
    settle_if_idle(workspace)
    cursor, count = Feed(workspace.catalog.store).bracket(), 0
    path = None if path == _STANDARD_OUTPUT else path

    def counting() -> Iterator[list[Record]]:
        nonlocal count
        for batch in batches:
            yield batch
            count += len(batch)
            if path:
                workspace.progress(f"Exporting: {count:,} records")

    with ExitStack() as stack:
        file: BinaryIO = stack.enter_context(replacing(path)) if path else sys.stdout.buffer
        if is_gzip(path):
            file = cast(BinaryIO, stack.enter_context(gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0)))
        writer_for(path, format)(counting(), file)
        file.flush()
    return Exported(count, cursor())
