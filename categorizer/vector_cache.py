"""One encoder's vectors on disk, shared safely between processes."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import xxhash
from numpy.typing import NDArray

from taxonomy.errors import UserError

WAIT_SECONDS = 60  # for another process's write


class VectorCache:
    def __init__(self, path: Path) -> None:
        self._path = path

    def read(self, texts: Sequence[str]) -> dict[str, NDArray[np.float16]]:
        """The vectors of those of `texts` that have one."""
        with self._transaction() as database:
            query = "SELECT vector FROM vectors WHERE key = ?"
            rows = {text: database.execute(query, (_key(text),)).fetchone() for text in texts}
        return {text: np.frombuffer(row[0], "<f2") for text, row in rows.items() if row}

    def write(self, vectors: Mapping[str, NDArray[np.float16]]) -> None:
        rows = [(_key(text), vector.astype("<f2").tobytes()) for text, vector in vectors.items()]
        with self._transaction() as database:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path, timeout=WAIT_SECONDS)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
                database.execute("BEGIN")
                yield database
        except (OSError, sqlite3.Error) as error:
            raise UserError(f"cannot use the vector cache {self._path} (it is safe to delete): {error}") from error


def _key(text: str) -> bytes:
    return xxhash.xxh3_128_digest(text.encode())
