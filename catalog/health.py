"""How much room the store has left."""

import math
import shutil
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

from catalog.store import Store

_MB = 1 << 20
_RESERVE_SHARE, _LEAST_RESERVE = 0.12, 15 * _MB  # a full batch of pages and links takes about 10 MB while it is stored


class Pressure(IntEnum):
    NONE = 0
    TIGHT = 1  # no new URLs are admitted
    FULL = 2  # nothing more is fetched; what is left is for settling, exporting and deleting


class Health(NamedTuple):
    used: int  # bytes of memory, over all masters
    limit: int  # 0 for none
    pressure: Pressure
    cause: str
    servers: str  # changes whenever a master restarts or is replaced


def check_health(store: Store, data_folder: Path | None = None) -> Health:
    """`data_folder` is where the managed server keeps its files. Another server's disk shows only when it fails."""
    nodes = store.info("server", "memory", "persistence")
    used = sum(node["used_memory"] for node in nodes)
    causes = [(max(map(_memory_pressure, nodes)), "Redis is nearly out of memory; raise its limit")]
    if any(node.get("aof_last_write_status", "ok") != "ok" for node in nodes):
        causes.append((Pressure.FULL, "Redis cannot write to its disk; free some space"))
    if data_folder:
        free = shutil.disk_usage(data_folder).free
        # Rewriting the append-only file takes up to the data's size again.
        causes.append((_pressure(free < 64 * _MB + used, free < 32 * _MB), "the disk is nearly full; free some space"))
    pressure, cause = max(causes)
    servers = ",".join(sorted(str(node["run_id"]) for node in nodes))
    return Health(used, sum(node["maxmemory"] for node in nodes), pressure, cause if pressure else "", servers)


def _memory_pressure(node: dict[str, Any]) -> Pressure:
    limit = node["maxmemory"] or math.inf
    reserve = max(_RESERVE_SHARE * node["maxmemory"], _LEAST_RESERVE)
    return _pressure(node["used_memory"] > limit - 2 * reserve, node["used_memory"] > limit - reserve)


def _pressure(tight: bool, full: bool) -> Pressure:
    return Pressure.FULL if full else Pressure.TIGHT if tight else Pressure.NONE
