"""Sending changes through the bulk API, where each may fail by itself."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from catalog.feed import Change
from taxocrawl.sync.documents import document_of
from taxocrawl.sync.server import BUSY, Backoff, Server, SyncError, reason

_BULK_BYTES = 5 << 20  # small enough for a server with a small heap, and for hosted ones
_TOO_LARGE = 413
# These are about one document. Any other error, such as a closed or read-only index, would meet the rest too.
_BAD_DOCUMENT = ("mapper_parsing_exception", "document_parsing_exception")


class Rejected(NamedTuple):
    url: str
    reason: str


class _Action(NamedTuple):
    url: str
    lines: bytes


def send_changes(server: Server, changes: Sequence[Change], snapshot: str, version: int) -> list[Rejected]:
    """Returns once each change is applied or rejected for good. No page may come twice, since retries reorder.

    `version` must grow from call to call. A request that timed out, or whose sender was killed, may still be carried
    out after a later one, and the server then drops it for its lower version.
    """
    return [rejected for actions in _bulks(changes, snapshot, version) for rejected in _send(server, actions)]


def _bulks(changes: Sequence[Change], snapshot: str, version: int) -> Iterator[list[_Action]]:
    encode = msgspec.json.Encoder().encode_lines
    actions: list[_Action] = []
    size = 0
    for change in changes:
        target = {"_id": change.id, "version": version, "version_type": "external_gte"}
        lines = encode([{"index": target}, document_of(change.page, snapshot)] if change.page else [{"delete": target}])
        if actions and size + len(lines) > _BULK_BYTES:
            yield actions
            actions, size = [], 0
        actions.append(_Action(change.url or "", lines))
        size += len(lines)
    if actions:
        yield actions


def _send(server: Server, actions: list[_Action]) -> Iterator[Rejected]:
    backoff = Backoff(server.patience)
    while True:
        reply = server.request("POST", "/_bulk", b"".join(action.lines for action in actions), tolerate=(_TOO_LARGE,))
        if reply.status == _TOO_LARGE:
            if half := len(actions) // 2:
                yield from _send(server, actions[:half])
                yield from _send(server, actions[half:])
            else:
                yield Rejected(actions[0].url, "larger than the server accepts")
            return
        items = reply.body.get("items", ())
        if len(items) != len(actions):
            raise SyncError(f"{server.address} answered for {len(items)} of {len(actions)} changes")
        again, why = [], ""
        for action, item in zip(actions, items, strict=True):
            [result] = item.values()
            if "error" not in result:  # deleting what is not there has the status 404, and no error
                continue
            if result["status"] in BUSY:
                again.append(action)
                why = reason(result)
            elif reason(result).startswith(_BAD_DOCUMENT):
                yield Rejected(action.url, reason(result))
            else:
                raise SyncError(f"{server.address} refuses {action.url} ({reason(result)})")
        if not again:
            return
        if len(again) < len(actions):
            backoff = Backoff(server.patience)  # it is getting on
        backoff.wait(f"{server.address} put off {len(again):,} of {len(actions):,} changes ({why})")
        actions = again
