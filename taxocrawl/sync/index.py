"""An index that `sync` owns. Its cursor is kept in its mapping, so the two are deleted and restored together."""

import msgspec

from taxocrawl.sync.documents import MAPPING
from taxocrawl.sync.server import Backoff, Server, SyncError

_META = "taxocrawl"
_SWEPT_AT_ONCE = 10_000  # which keeps each request well inside its timeout


class Bookmark(msgspec.Struct, frozen=True):
    workspace: str
    cursor: str = ""
    snapshot: str = ""
    runs: int = 0  # of `sync`; each run's writes outrank those of the ones before


class Index:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._meta: dict[str, object] = {}  # saving replaces all of it, and other tools may keep theirs there
        self._saved: Bookmark | None = None

    def open(self, workspace: str) -> Bookmark:
        """Make the index, or take one that is empty or already ours."""
        server = self._server
        self._saved = self._stored()
        if self._saved is None:
            self._saved = Bookmark(workspace)
            mapping = {**MAPPING, "_meta": {**self._meta, _META: self._saved}}
            if server.request("POST", "/_refresh", tolerate=(404,)).status == 404:
                server.request("PUT", "", {"mappings": mapping})
            elif server.request("GET", "/_count").body["count"]:
                raise SyncError(f"{server.address} holds documents that `sync` did not put there; name another index")
            else:
                server.request("PUT", "/_mapping", mapping)
        return self._saved

    def check(self) -> None:
        """A write would bring a deleted index back, empty, and a cursor saved there would hide what it lacks."""
        if self._stored() != self._saved:
            raise SyncError(
                f"another `sync` has taken {self._server.address} over, or the index was deleted or replaced"
            )

    def save(self, bookmark: Bookmark) -> None:
        if bookmark != self._saved:
            self.check()
            self._server.request("PUT", "/_mapping", {"_meta": {**self._meta, _META: bookmark}})
            self._saved = bookmark

    def refresh(self) -> None:
        self._server.request("POST", "/_refresh")

    def sweep(self, snapshot: str) -> int:
        """Drop the documents that the snapshot did not bring, and tell how many."""
        server, dropped = self._server, 0
        backoff = Backoff(server.patience)
        query = {"query": {"bool": {"must_not": {"term": {"snapshot": snapshot}}}}, "max_docs": _SWEPT_AT_ONCE}
        while True:
            self.refresh()
            result = server.request("POST", "/_delete_by_query?conflicts=proceed", query).body
            dropped += result["deleted"]
            if result["failures"] or result["timed_out"]:
                backoff.wait(f"{server.address} could not drop all the outdated documents")
            elif not result["total"]:
                return dropped

    def _stored(self) -> Bookmark | None:
        server = self._server
        reply = server.request("GET", "/_mapping", tolerate=(404,))
        if reply.status == 404 and "index_not_found" in str(reply.body):
            return None
        if len(reply.body) > 1 and reply.status != 404:
            raise SyncError(f"{server.address} stands for several indexes; name one of them")
        index = next(iter(reply.body.values()), None)
        if not isinstance(index, dict) or "mappings" not in index:
            raise server.refusal(reply._replace(body={}))
        self._meta = index["mappings"].get("_meta", {})
        try:
            return msgspec.convert(self._meta.get(_META), Bookmark | None)
        except msgspec.ValidationError:
            raise SyncError(f"the cursor in {server.address} is damaged; delete the index") from None
