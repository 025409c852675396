"""A whole workspace as a portable file: its keys' contents, not any server's own dump format.

The file is gzip, which brings the checksum. Inside are a signature and then frames, each a length and a Part in
MessagePack. A large key takes several parts, and an empty frame ends the file.
"""

import gzip
import zlib
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO, Literal

import msgspec

from catalog.keys import FORMAT, PARTITIONS, Key
from catalog.store import RESTORING, Command, Store
from taxonomy.errors import UserError

_SIGNATURE = b"taxocrawl backup 1\n"
_ITEMS = 1000  # keys read at once, and items read of each
_LARGEST_FRAME = 1 << 31
_SCANS = {"hash": "HSCAN", "set": "SSCAN", "zset": "ZSCAN"}
_WRITES = {"string": "SET", "hash": "HSET", "set": "SADD", "zset": "ZADD", "list": "RPUSH"}


class Part(msgspec.Struct, array_like=True):
    key: bytes  # without the workspace's prefix
    kind: Literal["string", "hash", "set", "zset", "list", "stream", "stream-end"]
    items: list[Any]


def write_backup(store: Store, file: BinaryIO, progress: Callable[[int], None]) -> int:
    """Returns the number of keys. Fails if the workspace changes meanwhile, as the copy would be of no one moment."""
    before, skip, count = _activity(store), len(store.prefix) + 1, 0
    passing = (store.meta(Key.LOCK), store.meta(Key.WORKERS))
    keys = (key for key in store.scan() if not key.startswith(passing))
    with gzip.GzipFile(filename="", fileobj=file, mode="wb", compresslevel=1) as packed:
        packed.write(_SIGNATURE + b"%d\n" % FORMAT)
        while batch := list(islice(keys, _ITEMS)):
            for key, kind, items in _contents(store, batch):
                frame = msgspec.msgpack.encode((key[skip:], kind, items))
                packed.write(len(frame).to_bytes(4) + frame)
            progress(count := count + len(batch))
        packed.write(bytes(4))
    if _activity(store) != before:
        raise UserError("the workspace changed while it was being read; wait for other commands to end and try again")
    return count


def restore_backup(store: Store, path: Path, replace: bool, progress: Callable[[int], None]) -> None:
    """The file is checked whole before anything is changed, and the workspace cannot be opened until all is in."""
    for _ in _parts(path):
        pass
    about = store.meta(Key.ABOUT)
    was_cut_short = store.call("HGET", about, "format") == RESTORING
    if not (replace or was_cut_short) and any(key not in (about, store.meta(Key.HISTORY)) for key in store.scan()):
        raise UserError(
            "this workspace is not empty; restore into a new one, or give --replace to delete what it holds"
        )

    store.call("HSET", about, "format", RESTORING)
    old = (key for key in store.scan() if key != about)
    while batch := list(islice(old, _ITEMS)):
        store.send([("UNLINK", key) for key in batch])
    store.send([("HDEL", about, field) for field in store.call("HKEYS", about) if field != b"format"])

    commands, count = chain.from_iterable(_commands(store, part) for part in _parts(path)), 0
    while sent := list(islice(commands, _ITEMS // 4)):
        store.send(sent)
        progress(count := count + len(sent))
    store.call("HSET", about, "format", FORMAT)


def _activity(store: Store) -> list[Any]:
    """What any write to pages, versions or decisions moves."""
    sizes = [("ZCARD", Key.ENTRIES), ("ZCARD", Key.MARKED), ("HLEN", Key.EXAMPLES), ("GET", Key.APPLIED)]
    commands: list[Command] = [(command, store.key(p, key)) for p in PARTITIONS for command, key in sizes]
    commands += [("XREVRANGE", store.key(p, Key.FEED), "+", "-", "COUNT", 1) for p in PARTITIONS]
    return store.send([*commands, ("HGETALL", store.meta(Key.ABOUT)), ("LLEN", store.meta(Key.CHANGES))])


def _contents(store: Store, keys: list[bytes]) -> Iterator[tuple[bytes, str, list[Any]]]:
    kinds = {key: kind.decode() for key, kind in zip(keys, store.send([("TYPE", key) for key in keys]), strict=True)}
    cursors = {key: 0 for key, kind in kinds.items() if kind in _SCANS}
    while cursors:
        pages = store.send([(_SCANS[kinds[key]], key, cursor, "COUNT", _ITEMS) for key, cursor in cursors.items()])
        for key, (_, found) in zip(cursors, pages, strict=True):
            if found and kinds[key] == "hash":
                yield key, "hash", list(chain.from_iterable(found.items()))
            elif found and kinds[key] == "zset":
                yield key, "zset", [item for member, score in found for item in (score, member)]
            elif found:
                yield key, "set", list(found)
        cursors = {key: cursor for key, (cursor, _) in zip(cursors, pages, strict=True) if cursor}
    for key, kind in kinds.items():
        if kind == "string":
            yield key, kind, [store.call("GET", key)]
        elif kind == "list":
            yield key, kind, store.call("LRANGE", key, 0, -1)
        elif kind == "stream":
            yield from _stream(store, key)


def _stream(store: Store, key: bytes) -> Iterator[tuple[bytes, str, list[Any]]]:
    """With its ids and its count of entries ever added, by which the feed tells whether a cursor has fallen off."""
    start = b"-"
    yield key, "stream", []
    while entries := store.call("XRANGE", key, start, "+", "COUNT", _ITEMS):
        yield key, "stream", [[id_, *chain.from_iterable(fields.items())] for id_, fields in entries]
        start = b"(" + entries[-1][0]
    about = store.call("XINFO STREAM", key)
    yield key, "stream-end", [about["last-generated-id"], about["entries-added"]]


def _commands(store: Store, part: Part) -> Iterator[Command]:
    key, items = store.prefix.encode() + b":" + part.key, part.items
    # A scan may give a key twice, so a list or a stream starts afresh each time.
    if part.kind == "list" or not items:
        yield "DEL", key
    if part.kind == "stream":
        yield from (("XADD", key, *entry) for entry in items)
    elif part.kind == "stream-end":
        yield "XSETID", key, items[0], "ENTRIESADDED", items[1]
    elif key == store.meta(Key.ABOUT):
        yield from (("HSET", key, *pair) for pair in zip(items[::2], items[1::2], strict=True) if pair[0] != b"format")
    else:
        yield _WRITES[part.kind], key, *items


def _parts(path: Path) -> Iterator[Part]:
    decode = msgspec.msgpack.Decoder(Part).decode
    try:
        with gzip.open(path) as file:
            if file.read(len(_SIGNATURE)) != _SIGNATURE:
                raise ValueError
            if (format_ := int(file.readline(16))) != FORMAT:
                raise UserError(f"{path} holds a workspace of format {format_}, which needs a newer taxocrawl")
            while (head := file.read(4)) != bytes(4):
                if len(head) < 4 or int.from_bytes(head) > _LARGEST_FRAME:
                    raise EOFError
                yield decode(file.read(int.from_bytes(head)))
            file.read(1)  # reaching the end checks the checksum
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, msgspec.DecodeError):
        raise UserError(f"{path} is damaged, or was not written by `taxocrawl backup`") from None
