"""A change worked out in full against one version, with nothing written yet."""

from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING

from catalog.changes import Effects, Kind
from catalog.decisions import read_decisions, united
from catalog.examples import StoredExample
from catalog.record import Record
from categorizer.label import Decisions
from taxocrawl.workspace import Workspace
from taxonomy.graph import Taxonomy

if TYPE_CHECKING:
    from categorizer.model import Corpus, Model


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
        assert record is not None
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

    def revise(self, start: "tuple[Taxonomy, Model] | None" = None, relearn: Iterable[str] = ()) -> None:
        """Set `model` to suit `taxonomy` and the examples as they will be, from `start` or the current version."""
        if start is None and not self.parent.number:
            self.fit_names()
            return
        old, model = start or (self.before, self.catalog.versions.model(self.parent))
        stale = sorted(set(filter(None, map(self.taxonomy.current, relearn))))
        self.model = model.revise(old, self.taxonomy, self._corpus_reader(model.method), stale)

    def fit_names(self) -> None:
        from categorizer.methods import DEFAULT_METHOD, model_class
        from categorizer.model import Corpus

        self.model, self.trained = model_class(DEFAULT_METHOD).fit(self.taxonomy, Corpus()), False

    def regrouped(self) -> set[str]:
        """The categories that gain or lose an example."""
        changed: set[str] = set()
        for was, to in self.effects.examples.values():
            changed |= set(was.categories if was else ()) ^ set(to.categories if to else ())
        return changed

    def _corpus_reader(self, method: str) -> "Callable[[], Corpus]":
        from functools import cache

        from taxocrawl.operations.corpus import Said, examples_by_record, read_corpus

        @cache
        def read() -> "Corpus":
            said = examples_by_record(self.workspace, self.taxonomy)
            written = list(
                zip(
                    self.catalog.records.resolve(list(self.effects.examples)),
                    self.effects.examples.values(),
                    strict=True,
                )
            )
            for id_, _ in written:
                said.pop(id_ or b"", None)
            for id_, (_, example) in written:
                if id_ and example:
                    categories = frozenset(filter(None, map(self.taxonomy.current, example.categories)))
                    if categories or not example.categories:
                        said[id_] = Said(categories, example.group)
            corpus = read_corpus(self.workspace, self.taxonomy, said)
            self.trained = self.trained or bool(corpus.examples)
            return corpus

        return read
