"""The taxonomy and its categories. They are edited through the changes."""

import re
import tempfile
from base64 import b64decode
from pathlib import Path
from typing import Literal

import msgspec

from taxocrawl.operations.browsing import CategoryRow, category_rows, matching
from taxocrawl.operations.curating import ImportTaxonomy
from taxocrawl.operations.curating.overview import CategoryOverview, category_overview
from taxocrawl.web.api.routing import Body, Paged, Routes, Text, ThePaging, looking_up
from taxocrawl.web.desk import TheDesk, TheWorkspace
from taxonomy.errors import UserError
from taxonomy.formats import read_taxonomy, write_taxonomy
from taxonomy.graph import ROOT, Taxonomy
from taxonomy.text import one_line

router = Routes("Taxonomy")


class TaxonomyFile(Body, frozen=True):
    name: str  # tells the format, as on the command line
    content: str  # in base64


class TaxonomyText(msgspec.Struct):
    version: int
    format: str
    text: str


def find_category(taxonomy: Taxonomy, text: str) -> str:
    with looking_up():
        return taxonomy.find(text)


@router.on("GET", "/categories")
def list_categories(workspace: TheWorkspace, paging: ThePaging, q: Text = "", parent: Text = "") -> Paged[CategoryRow]:
    """Categories with their counts, by name.

    `q` keeps those whose names have its words. `parent` keeps the children of a category, or of `root`.
    """
    taxonomy = workspace.catalog.versions.taxonomy()
    ids = matching(taxonomy, q, parent if parent == ROOT else find_category(taxonomy, parent) if parent else None)
    return paging.of(category_rows(workspace, taxonomy, paging.cut(ids)), len(ids))


@router.on("GET", "/categories/{id:path}")
def get_category(workspace: TheWorkspace, id: str) -> CategoryOverview:
    """A category's place, counts, template, threshold, precision and recall. A name does for an id."""
    return category_overview(workspace, find_category(workspace.catalog.versions.taxonomy(), id))


@router.on("GET", "/taxonomy")
def export_taxonomy(
    workspace: TheWorkspace, format: Literal["yaml", "turtle", "rdfxml", "csv", "tsv"] = "yaml"
) -> TaxonomyText:
    """The whole taxonomy, as the text of a file."""
    version = workspace.catalog.versions.current()
    return TaxonomyText(version.number, format, write_taxonomy(workspace.catalog.versions.taxonomy(version), format))


@router.on("POST", "/taxonomy/read")
def read_taxonomy_file(desk: TheDesk, body: TaxonomyFile) -> ImportTaxonomy:
    """Read a taxonomy file, given in base64, into the change that would import it. Nothing is written."""
    name, suffix = one_line(body.name)[:200] or "the file", re.search(r"\.[A-Za-z0-9]{1,10}\Z|\Z", body.name)
    with desk.slow_turn(), tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"upload{suffix[0] if suffix else ''}")
        try:
            path.write_bytes(b64decode("".join(body.content.split()), validate=True))
        except ValueError:
            raise UserError("the content is not base64") from None
        try:
            return ImportTaxonomy.of(read_taxonomy(path), name)
        except UserError as error:
            raise UserError(str(error).replace(str(path), name)) from None
