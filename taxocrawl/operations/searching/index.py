"""The index's file, and keeping it in step with the feed."""

import fcntl
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
import zstandard
from xxhash import xxh3_64_digest, xxh3_64_hexdigest

from catalog.feed import Change, Feed
from catalog.record import ALL, Record, negative, under
from catalog.store import without_credentials
from catalog.urls import host_of
from taxocrawl.operations.searching.words import TOKENIZER, searchable
from taxocrawl.workspace import Workspace
from taxonomy.errors import UserError
from taxonomy.graph import Taxonomy

FORMAT = 1  # part of the file's name, so that another layout or tokenizer starts a new file
_BATCH = 250  # changes in a transaction: few enough that a search with little patience is not held up
_SCHEMA = f"""
PRAGMA journal_mode = WAL;
BEGIN;
CREATE TABLE pages (page INTEGER PRIMARY KEY, id BLOB UNIQUE, fetched_at TEXT, digest BLOB, tags BLOB);
CREATE INDEX by_date ON pages (fetched_at DESC);
CREATE TABLE tags (tag TEXT, score REAL, page INTEGER, PRIMARY KEY (tag, score DESC, page)) WITHOUT ROWID;
CREATE VIRTUAL TABLE words USING fts5(title, url, text, content='', {TOKENIZER});
-- `words` keeps no text, and must be given a page's again to delete it
CREATE TABLE texts (page INTEGER PRIMARY KEY, packed BLOB);
CREATE TABLE place (cursor TEXT);
INSERT INTO place VALUES (NULL);
COMMIT;
"""
_decode_tags = msgspec.msgpack.Decoder(set[tuple[str, float]]).decode
_encode = msgspec.msgpack.encode


class DamagedIndex(UserError):
    """The file was no sound index, and has been removed."""


def on_site(host: str) -> str:
    return f"site:{host}"


def in_language(language: str) -> str:
    return f"language:{language}"


def index_path(workspace: Workspace) -> Path:
    """One cache folder may serve several stores, so each has a file of its own."""
    location = workspace.catalog.location
    store = without_credentials(location.redis_url) or str(location.folder.resolve())
    name = xxh3_64_hexdigest(f"{location.prefix} {store}".encode(errors="replace"))
    return workspace.cache_folder / f"search-{FORMAT}-{name}.sqlite"


@contextmanager
def opened(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection for one thread and one task."""
    try:
        with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as database:
            database.executescript(f"PRAGMA synchronous = NORMAL; PRAGMA mmap_size = {1 << 31}")
            yield database
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise UserError(f"cannot use the search index {path}: {error}") from None
        _remove(path)
        raise DamagedIndex(f"the search index {path} was damaged; the next search builds it again") from None


def update_index(workspace: Workspace, patience: float | None = None) -> bool:
    """Catch up with the feed, for about `patience` seconds at most. Tells whether the index is now up to date."""
    deadline = float("inf") if patience is None else time.monotonic() + patience
    path = index_path(workspace)
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path.with_suffix(".lock"), "wb") as lock:  # held by one thread of one process
        while not _locked(lock.fileno()):
            if time.monotonic() >= deadline and path.exists():
                return False
            time.sleep(0.005)
        if not path.exists():
            _create(path)
        with opened(path) as database:
            return _catch_up(workspace, database, deadline)


def _locked(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _create(path: Path) -> None:
    """Readers take no lock, so they must not find the file before its tables."""
    draft = path.with_suffix(".new")
    _remove(draft)
    _remove(path)
    with opened(draft) as database:
        database.executescript(_SCHEMA)
    draft.replace(path)


def _remove(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def _catch_up(workspace: Workspace, database: sqlite3.Connection, deadline: float) -> bool:
    feed, done = Feed(workspace.catalog.store), 0
    [(cursor,)] = database.execute("SELECT cursor FROM place")
    for batch in feed.batches(cursor or feed.snapshot_cursor(), size=_BATCH):
        database.execute("BEGIN IMMEDIATE")
        _apply(database, batch, workspace.catalog.versions.taxonomy())
        database.execute("UPDATE place SET cursor = ?", (batch[-1].cursor,))
        database.execute("COMMIT")
        done += len(batch)
        if done >= _BATCH:
            if time.monotonic() >= deadline:
                return False
            workspace.progress(f"Indexing for search: {done:,} pages")
    return True


def _apply(database: sqlite3.Connection, changes: Sequence[Change], taxonomy: Taxonomy) -> None:
    for change in changes:
        if change.op == "reset":
            database.execute("INSERT INTO words (words) VALUES ('delete-all')")
            for table in ("pages", "tags", "texts"):
                database.execute(f"DELETE FROM {table}")
        elif change.id:
            _write(database, bytes.fromhex(change.id), change.page, taxonomy)


def _write(database: sqlite3.Connection, id_: bytes, record: Record | None, taxonomy: Taxonomy) -> None:
    """Only what differs is written, so a page whose labels alone have changed is not tokenized again."""
    run = database.execute
    page, old_digest, packed_tags = run("SELECT page, digest, tags FROM pages WHERE id = ?", (id_,)).fetchone() or (
        None,
        b"",
        _encode(()),
    )
    fields = (record.title, record.url.partition("://")[2], record.text) if record else ()
    digest, tags = (xxh3_64_digest(_encode(fields)), _tags(record, taxonomy)) if record else (b"", set())
    if old_digest and old_digest != digest:
        [(packed,)] = run("SELECT packed FROM texts WHERE page = ?", (page,))
        indexed = msgspec.msgpack.decode(zstandard.decompress(packed))
        run("INSERT INTO words (words, rowid, title, url, text) VALUES ('delete', ?, ?, ?, ?)", (page, *indexed))
        run("DELETE FROM texts WHERE page = ?", (page,))
    if record:
        row = (page, id_, record.fetched_at, digest, _encode(tags))
        page = run("REPLACE INTO pages VALUES (?, ?, ?, ?, ?)", row).lastrowid
    else:
        run("DELETE FROM pages WHERE page = ?", (page,))
    if record and old_digest != digest:
        indexed = [searchable(field) for field in fields]
        run("INSERT INTO words (rowid, title, url, text) VALUES (?, ?, ?, ?)", (page, *indexed))
        run("INSERT INTO texts VALUES (?, ?)", (page, zstandard.compress(_encode(indexed), 1)))
    old_tags = _decode_tags(packed_tags)
    database.executemany(
        "DELETE FROM tags WHERE tag = ? AND score = ? AND page = ?", [(*t, page) for t in old_tags - tags]
    )
    database.executemany("INSERT INTO tags VALUES (?, ?, ?)", [(*tag, page) for tag in tags - old_tags])


def _tags(record: Record, taxonomy: Taxonomy) -> set[tuple[str, float]]:
    """The filters that a record passes. Under a category, its score is that of its best label there."""
    best = max((label.score for label in record.labels or record.candidates), default=0.0)
    scores = {ALL: best if record.labels else 0.0} | dict.fromkeys(map(negative, record.negative_of), best)
    scores |= dict.fromkeys(map(under, record.ancestors), best)
    for label in sorted(record.labels, key=lambda label: label.score):
        above = taxonomy.ancestors(label.id).intersection(record.ancestors) if label.id in taxonomy else ()
        scores |= dict.fromkeys(map(under, (label.id, *above)), label.score)
    names = host_of(record.url).split(".")
    scores |= {on_site(".".join(names[start:])): 0.0 for start in range(len(names))}
    return {*scores.items(), (in_language(record.language), 0.0)}
