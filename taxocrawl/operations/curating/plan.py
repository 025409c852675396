"""A change worked out in full against one version, with nothing written yet."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from catalog.changes import Effects, Kind
from catalog.decisions import read_decisions, united
from catalog.examples import StoredExample
from catalog.keys import PageId
from catalog.record import Record
from catalog.records import BATCH
from categorizer.label import Decisions, Labelling
from taxocrawl.workspace import Workspace
from taxonomy.errors import UserError
from taxonomy.graph import Taxonomy

if TYPE_CHECKING:
    from categorizer.model import Model


def urls_of(record: Record) -> list[str]:
    return [record.url, *record.aliases]


class Plan:
    """It starts as no change. Planners set `taxonomy`, `model` and `effects`, and say what they did."""

    def __init__(self, workspace: Workspace) -> None:
        versions = workspace.catalog.versions
        self.workspace, self.catalog = workspace, workspace.catalog
        self.seen = versions.changes.latest()  # first, so that whatever is read after it is at least as new
        versions.changes.finish()
        self.parent = versions.current()
        self.before = self.taxonomy = versions.taxonomy(self.parent)
        self.model: Model | None = None  # None publishes no version
        self.trained = self.parent.trained
        self.effects = Effects()
        self.kind: Kind = "edit"
        self.summary = ""
        self.categories: tuple[str, ...] = ()
        self.notes: list[str] = []
        self.undoes = 0

    def describe(self, kind: Kind, summary: str, categories: Iterable[str] = ()) -> None:
        self.kind, self.summary, self.categories = kind, summary, tuple(dict.fromkeys(categories))

    def record(self, url: str) -> Record:
        [record] = self.catalog.records.load([self.workspace.record_id(url)], with_text=False)
        if record is None:
            raise UserError(f"{url} has just been removed")
        return record

    def decisions(self, records: Collection[Record]) -> list[Decisions]:
        """Each record's decisions as they will be."""
        stored: dict[str, Decisions | None] = {
            **read_decisions(self.catalog.store, [url for record in records for url in urls_of(record)]),
            **{url: after for url, (_, after) in self.effects.decisions.items()},
        }
        return [united(map(stored.get, urls_of(record))) for record in records]

    def write_decisions(self, decided: Iterable[tuple[Record, Decisions]]) -> None:
        """Each takes the place of the decisions under all of its record's URLs."""
        wanted: dict[str, Decisions | None] = {}
        for record, decisions in decided:
            wanted |= dict.fromkeys(record.aliases) | {record.url: decisions if decisions != Decisions() else None}
        stored = read_decisions(self.catalog.store, list(wanted))
        self.effects.decisions |= {url: (stored.get(url), to) for url, to in wanted.items() if stored.get(url) != to}

    def write_examples(self, wanted: dict[str, StoredExample | None]) -> None:
        stored = zip(wanted.items(), self.catalog.examples.get(wanted), strict=True)
        self.effects.examples |= {url: (was, to) for (url, to), was in stored if was != to}

    def relabelled(self, ids: Sequence[PageId]) -> Iterator[tuple[Record, Labelling]]:
        """Each stored record, and how it would be labelled."""
        from categorizer.labeller import Labeller

        if not ids:
            return
        labeller = Labeller(self.taxonomy, self.model or self.catalog.versions.model(self.parent))
        for start in range(0, len(ids), BATCH):
            self.workspace.progress(f"Trying the change: {start:,} of {len(ids):,} pages")
            batch = list(self.catalog.records.documents(ids[start : start + BATCH]))
            records, documents = [record for _, record, _ in batch], [document for _, _, document in batch]
            yield from zip(records, labeller.label(documents, self.decisions(records)), strict=True)

    def regrouped(self) -> set[str]:
        """The categories that gain or lose an example."""
        changed: set[str] = set()
        for was, to in self.effects.examples.values():
            changed |= set(was.categories if was else ()) ^ set(to.categories if to else ())
        return changed


def in_use(taxonomy: Taxonomy, ids: Iterable[str]) -> frozenset[str]:
    """The categories that these ids stand for today."""
    return frozenset(filter(None, map(taxonomy.current, ids)))
