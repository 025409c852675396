"""The proposals that discovery has made, open or decided."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

import msgspec

from catalog.keys import META, Key
from catalog.script import Script
from catalog.store import Store, StoreError
from categorizer.discovery import Proposal
from taxonomy.errors import UserError
from taxonomy.text import quoted

TURN_SECONDS = 6.0  # how long a killed discovery keeps the next one waiting
_TURN = "discovery"
_REPLACE = Script(__file__, "replace_proposals")
_decode = msgspec.json.Decoder(Proposal).decode


class Proposals:
    def __init__(self, store: Store) -> None:
        self._store, self._key = store, store.meta(Key.PROPOSALS)

    def all(self) -> list[Proposal]:
        """Best first."""
        return sorted(map(_decode, self._store.call("HVALS", self._key)), key=lambda p: (-p.score, p.id))

    def open(self) -> list[Proposal]:
        return [proposal for proposal in self.all() if proposal.state == "open"]

    def find(self, id_: str) -> Proposal | None:
        stored = self._store.call("HGET", self._key, id_.encode(errors="replace"))
        return _decode(stored) if stored else None

    def get(self, id_: str) -> Proposal:
        proposal = self.find(id_) or self.find(id_.strip().lower())
        if proposal is None:
            raise UserError(f"there is no proposal {quoted(id_)}; see `taxocrawl proposals list`")
        return proposal

    def put(self, proposal: Proposal) -> None:
        self._store.call("HSET", self._key, proposal.id, msgspec.json.encode(proposal))

    def replace_open(self, proposals: Sequence[Proposal]) -> None:
        """Any that a curator has decided in the meantime stay decided."""
        self._store.run(_REPLACE, {META: [part for p in proposals for part in (p.id, msgspec.json.encode(p))]})

    @contextmanager
    def turn(self, waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
        """Wait until no other discovery runs in this workspace, and keep others waiting for as long as this lives."""
        while True:
            with self._store.lock(_TURN, TURN_SECONDS) as held:
                if held:
                    ended = threading.Event()
                    renewer = threading.Thread(target=self._renew_turn, args=(ended,), daemon=True)
                    renewer.start()
                    try:
                        yield
                    finally:
                        ended.set()
                        renewer.join()
                    return
            waiting()
            time.sleep(TURN_SECONDS / 30)

    def _renew_turn(self, ended: threading.Event) -> None:
        key = self._store.key(META, Key.LOCK, _TURN.encode())
        while not ended.wait(TURN_SECONDS / 6):
            with suppress(StoreError):  # the discovery itself will meet and report it
                self._store.call("PEXPIRE", key, int(TURN_SECONDS * 1000))
