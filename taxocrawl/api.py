"""The Python API's workspace: the operations of the command line, as methods."""

import os
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

from catalog.catalog import Location
from catalog.feed import Change
from catalog.record import Record
from categorizer.discovery import Proposal
from taxocrawl import workspace
from taxocrawl.classifier import Classifier
from taxocrawl.exports.selection import Selection, select
from taxocrawl.operations import curating, discovering, examples, exporting, feeding, ingesting, models, training
from taxocrawl.operations.classifying import workspace_labeller
from taxonomy.errors import UserError
from taxonomy.formats import read_taxonomy
from taxonomy.graph import Taxonomy

AnyPath = str | os.PathLike[str]


class Workspace(workspace.Workspace):
    """Bad input raises UserError, and changes nothing."""

    def close(self) -> None:
        self.catalog.close()

    @property
    def taxonomy(self) -> Taxonomy:
        return self.catalog.versions.taxonomy()

    def classifier(self) -> Classifier:
        """The current version's. It stays as it is when a newer one is published."""
        return Classifier(workspace_labeller(self))

    def record(self, url: str) -> Record | None:
        """By its URL or an alias."""
        records = self.catalog.records
        [id_] = records.resolve([workspace.typed_url(url)])
        return records.load([id_])[0] if id_ else None

    def records(self, **filters: Any) -> Iterator[Record]:
        """The filters are the fields of `Selection`."""
        batches = select(self.catalog, Selection(**filters))
        feeding.settle_if_idle(self)
        return chain.from_iterable(batches)

    def export(self, path: AnyPath, format: str | None = None, **filters: Any) -> exporting.Exported:
        return exporting.export(self, Path(path), format, Selection(**filters))

    def feed(self, since: str | None = None, follow: bool = False, name: str = "") -> Iterator[Change]:
        """The changes after a cursor, or all that lead to the present records. A `name` puts its lag in the metrics."""
        return chain.from_iterable(feeding.read_feed(self, since, follow, name))

    def ingest(self, *paths: AnyPath) -> Counter[str]:
        """WARC, JSON Lines or folders of HTML. Tells how many pages met each fate."""
        return ingesting.ingest(self, [Path(path) for path in paths])

    def import_taxonomy(self, path: AnyPath, drop_added: bool = False) -> curating.LoggedChange:
        return curating.apply(self, curating.ImportTaxonomy.of(read_taxonomy(Path(path)), Path(path).name, drop_added))

    def add_examples(self, path: AnyPath) -> examples.Added:
        return examples.add_examples_file(self, Path(path))

    def train(self, method: str | None = None, force: bool = False, **options: Any) -> training.Trained:
        return training.train(self, method, options, force)

    def export_model(self, path: AnyPath) -> None:
        models.export_model(self, Path(path))

    def import_model(self, path: AnyPath, drop_added: bool = False) -> None:
        models.import_model(self, Path(path), drop_added)

    def discover(self) -> list[Proposal]:
        """Look for new categories, and return the open proposals, best first."""
        discovering.run_discovery(self)
        return self.proposals()

    def proposals(self) -> list[Proposal]:
        return self.catalog.proposals.open()

    def preview(self, edit: curating.Change) -> curating.Preview:
        """What one of `taxocrawl.edits` would do to the pages. Nothing is written."""
        return curating.preview(self, _checked(edit))

    def apply(self, edit: curating.Change, seen: int | None = None) -> curating.LoggedChange:
        """With a preview's `seen`, Conflict is raised if someone has changed the same thing since."""
        return curating.apply(self, _checked(edit), seen)

    def undo(self, number: int | None = None) -> curating.LoggedChange:
        return curating.undo(self, number)

    def history(self, limit: int | None = None) -> list[curating.LoggedChange]:
        """Newest first."""
        return curating.history(self, limit)


def _checked(edit: curating.Change) -> curating.Change:
    """Constructors check no types, and a string in the place of a list would be read as its letters."""
    try:
        return msgspec.convert(msgspec.to_builtins(edit), curating.Change)
    except (msgspec.ValidationError, TypeError) as error:
        raise UserError(f"{edit!r:.200} is not a sound edit: {error}") from None


def open_workspace(
    folder: AnyPath | None = None, *, redis_url: str = "", redis_prefix: str = "", author: str = "", encoder: str = ""
) -> Workspace:
    """What is not given comes from the TAXOCRAWL_ variables, as for the command line."""
    given = {"WORKSPACE": folder and os.fspath(folder), "REDIS_URL": redis_url, "REDIS_PREFIX": redis_prefix}
    variables = {**os.environ, **{f"TAXOCRAWL_{name}": str(value) for name, value in given.items() if value}}
    return Workspace(Location.from_environment(variables), author, encoder)
