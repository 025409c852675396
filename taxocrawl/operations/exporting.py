"""Writing the records out."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

import msgspec

from taxocrawl.files import replacing
from taxocrawl.workspace import Workspace


class Exported(NamedTuple):
    records: int


def export(workspace: Workspace, path: Path | None) -> Exported:
    workspace.settle()
    records, count = workspace.catalog.records, 0
    with replacing(path) if path else nullcontext(sys.stdout.buffer) as file:
        for ids in records.ids():
            batch = [record for record in records.load(ids) if record]
            file.write(msgspec.json.Encoder().encode_lines(batch))
            count += len(batch)
    return Exported(count)
