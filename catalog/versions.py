"""Numbered versions, each a taxonomy with its model, published in one step."""

import time
from collections.abc import Collection
from hashlib import sha256
from typing import TYPE_CHECKING

import msgspec
import zstandard

from catalog.changes import Changes, LoggedChange
from catalog.keys import PARTITIONS, Key
from catalog.record import ALL, near, under
from catalog.script import Script
from catalog.store import Store
from taxonomy.errors import UserError
from taxonomy.graph import Taxonomy

if TYPE_CHECKING:
    from categorizer.labeller import Labeller
    from categorizer.model import Model

MODELS_KEPT = 5  # for undoing; every taxonomy is kept
_MOST_INDEXES = 2000  # past this many, marking every record is cheaper
_RELABEL = Script(__file__, "relabel")


class Conflict(UserError):
    """Someone else changed the same thing first."""


class Version(msgspec.Struct, frozen=True):
    number: int = 0  # 0 before the first: no taxonomy and no model
    taxonomy: str = ""  # digests
    model: str = ""
    method: str = ""
    trained: bool = False  # False while the model knows only the taxonomy's own words
    author: str = ""
    at: float = 0
    note: str = ""
    affected: list[str] | None = None  # only pages under or near these can change; None for any page


class Versions:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.changes = Changes(store)
        self._taxonomy = ("", Taxonomy())
        self._model: tuple[str, Model] | None = None
        self._labeller: tuple[int, Labeller | None] = (0, None)

    def number(self) -> int:
        return int(self._store.call("HGET", self._store.meta(Key.ABOUT), "version") or 0)

    def current(self) -> Version:
        return self.get(self.number())

    def get(self, number: int) -> Version:
        stored = self._store.call("HGET", self._store.meta(Key.VERSIONS), number) if number else b"{}"
        if stored is None:
            raise UserError(f"there is no version {number}")
        return msgspec.json.decode(stored, type=Version)

    def taxonomy(self, version: Version | None = None) -> Taxonomy:
        digest = (version or self.current()).taxonomy
        cached = self._taxonomy
        if digest != cached[0]:
            graph = Taxonomy.from_json(zstandard.decompress(self._blob(digest))) if digest else Taxonomy()
            cached = self._taxonomy = (digest, graph)
        return cached[1]

    def has_model(self, version: Version) -> bool:
        return bool(self._store.call("HEXISTS", self._store.meta(Key.BLOBS), version.model))

    def model_bytes(self, version: Version) -> bytes:
        if not version.number:
            raise UserError("this workspace has no model yet; run `taxocrawl taxonomy import FILE` or a crawl first")
        return self._blob(version.model)

    def model(self, version: Version) -> "Model":
        from categorizer.model_file import load_model

        cached = self._model
        if cached is None or cached[0] != version.model:
            cached = self._model = (version.model, load_model(self.model_bytes(version)))
        return cached[1]

    def labeller(self) -> "tuple[int, Labeller | None]":
        """The current version's number and labeller, loaded only when the version has changed."""
        from categorizer.labeller import Labeller

        cached = self._labeller
        if (number := self.number()) != cached[0]:
            version = self.get(number)
            cached = self._labeller = (number, Labeller(self.taxonomy(version), self.model(version)))
        return cached

    def publish(
        self,
        parent: Version,
        taxonomy: Taxonomy,
        model: "Model",
        *,
        author: str,
        note: str,
        trained: bool,
        affected: Collection[str] | None = None,
    ) -> Version:
        """Make a version current if `parent` still is, and log it. The pages that it can affect are marked."""
        version, packed = self.pack(parent, taxonomy, model, author, note, trained, affected)
        entry = LoggedChange("train" if trained else "import", author, version.at, note, version.number)
        if not self.changes.commit(entry, version=packed):
            other = self.current()
            raise Conflict(f"{other.author} published version {other.number} meanwhile ({other.note}); try again")
        self.mark_outdated()
        return version

    def pack(
        self,
        parent: Version,
        taxonomy: Taxonomy,
        model: "Model",
        author: str,
        note: str,
        trained: bool,
        affected: Collection[str] | None,
    ) -> tuple[Version, tuple[int | str | bytes, ...]]:
        """The version that would follow `parent`, and the same as `Changes.commit` takes it."""
        from categorizer.model_file import dump_model

        taxonomy_bytes, model_bytes = zstandard.compress(taxonomy.to_json()), dump_model(model)
        digests = sha256(taxonomy_bytes).hexdigest(), sha256(model_bytes).hexdigest()
        scope = None if affected is None else sorted(affected)
        version = Version(parent.number + 1, *digests, model.method, trained, author, time.time(), note, scope)
        blobs = (version.taxonomy, taxonomy_bytes, version.model, b"" if version.model == parent.model else model_bytes)
        return version, (version.number, msgspec.json.encode(version), *blobs, MODELS_KEPT)

    def mark_outdated(self) -> None:
        """Bring the partitions up to the newest change, and mark what each version affects. Resumes after a crash."""
        self.changes.finish()
        newest = self.number()
        heard = [
            int(n or 0) for n in self._store.send([("GET", self._store.key(p, Key.RELABELLED)) for p in PARTITIONS])
        ]
        if min(heard) >= newest:
            return
        scopes = [self.get(number).affected for number in range(min(heard) + 1, newest + 1)]
        indexes = {index(id_) for scope in scopes for id_ in scope or () for index in (under, near)}
        if None in scopes or len(indexes) > _MOST_INDEXES:
            indexes = {ALL}
        self._store.run_everywhere(_RELABEL, newest, *indexes)

    def _blob(self, digest: str) -> bytes:
        blob: bytes | None = self._store.call("HGET", self._store.meta(Key.BLOBS), digest)
        if blob is None:
            raise UserError(f"that version's model is gone; only the last {MODELS_KEPT} are kept")
        return blob
