"""The log of changes, which is also what makes each of them all or nothing.

No script may cross a partition, so a change is made by one script that logs it with its effects, its version and its
proposal. Its examples and decisions are then copied to their partitions by `finish`, which anyone may run or repeat.
"""

from collections.abc import Sequence
from typing import Literal

import msgspec
import zstandard

from catalog.examples import StoredExample
from catalog.keys import META, Key, page_id
from catalog.script import Script
from catalog.store import Store
from categorizer.discovery import Proposal
from categorizer.label import Decisions

Kind = Literal["edit", "import", "model", "train", "proposal", "decision", "examples", "undo"]
_COMMIT = Script(__file__, "commit_change")
_APPLY = Script(__file__, "apply_effects")
_FINISH = Script(__file__, "finish_change")


class LoggedChange(msgspec.Struct):
    kind: Kind
    author: str
    at: float
    summary: str
    version: int = 0  # the one that it published, if any
    categories: tuple[str, ...] = ()  # those that it is about, unless it is about all
    added_or_removed: tuple[str, ...] = ()  # those of them that it adds, merges away or retires
    notes: tuple[str, ...] = ()  # what its author was told besides
    undoes: int = 0
    # These two follow from the entry's place in the log.
    number: int = 0
    undone_by: int = 0


class Effects(msgspec.Struct):
    """What a change writes besides a version, each as (before, after). Examples and decisions are by URL."""

    examples: dict[str, tuple[StoredExample | None, StoredExample | None]] = {}
    decisions: dict[str, tuple[Decisions | None, Decisions | None]] = {}
    proposal: tuple[Proposal, Proposal] | None = None

    def __bool__(self) -> bool:
        return bool(self.examples or self.decisions or self.proposal)

    @property
    def urls(self) -> set[str]:
        return {*self.examples, *self.decisions}


class Changes:
    def __init__(self, store: Store) -> None:
        self._store = store

    def latest(self) -> int:
        """The newest change's number. They count from 1."""
        return int(self._store.call("LLEN", self._store.meta(Key.CHANGES)))

    def since(self, number: int = 0) -> list[LoggedChange]:
        """The changes after that one, oldest first."""
        entries = [_decode(data) for data in self._store.call("LRANGE", self._store.meta(Key.CHANGES), number, -1)]
        for place, entry in reversed(list(enumerate(entries))):
            entry.number = number + place + 1
            if entry.undoes > number and not entry.undone_by:
                entries[entry.undoes - number - 1].undone_by = entry.number
        return entries

    def effects(self, number: int) -> Effects:
        stored = self._store.call("HGET", self._store.meta(Key.EFFECTS), number)
        return msgspec.json.decode(zstandard.decompress(stored), type=Effects) if stored else Effects()

    def commit(
        self,
        entry: LoggedChange,
        effects: Effects | None = None,
        follows: int | None = None,
        version: Sequence[int | str | bytes] = (),
    ) -> int:
        """The change's number, or 0 if it no longer follows the change `follows`, or `version` the current one.

        A change with effects must give `follows`, so that the one before it is known to be finished.
        """
        decided = effects.proposal[1] if effects and effects.proposal else None
        if effects:
            self.finish()
        arguments = (
            msgspec.json.encode(entry),
            "" if follows is None else follows,
            zstandard.compress(msgspec.json.encode(effects)) if effects else "",
            *((decided.id, msgspec.json.encode(decided)) if decided else ("", "")),
            *version,
        )
        return int(self._store.run(_COMMIT, {META: arguments})[META])

    def finish(self) -> None:
        """Write the newest change's examples and decisions, if its own process has not."""
        number = self._store.call("HGET", self._store.meta(Key.ABOUT), "unfinished")
        if number is None:
            return
        effects = self.effects(int(number))
        rows = [
            (page_id(url), kind, msgspec.json.encode(after) if after else "")
            for kind, written in (("example", effects.examples), ("decision", effects.decisions))
            for url, (_, after) in written.items()
        ]
        self._store.run_by_id(_APPLY, rows, number)
        self._store.run(_FINISH, {META: (number,)})


_decode = msgspec.json.Decoder(LoggedChange).decode
