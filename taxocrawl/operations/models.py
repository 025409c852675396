"""A model with its taxonomy as one file, which needs no Redis to use."""

import io
import logging
import zipfile
import zlib
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from categorizer.model import Model
from categorizer.model_file import load_model
from taxocrawl.files import replacing
from taxonomy.errors import UserError
from taxonomy.graph import Taxonomy

if TYPE_CHECKING:
    from catalog.versions import Version
    from taxocrawl.operations.curating.plan import Plan
    from taxocrawl.workspace import Workspace

logger = logging.getLogger(__name__)
_TAXONOMY, _MODEL = "taxonomy.json", "model"
_LARGEST_PART = 1 << 29  # a Redis value can be no larger


def export_model(workspace: "Workspace", path: Path) -> "Version":
    versions = workspace.catalog.versions
    version = versions.current()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_MODEL), versions.model_bytes(version))
        archive.writestr(zipfile.ZipInfo(_TAXONOMY), versions.taxonomy(version).to_json(), zipfile.ZIP_DEFLATED)
    with replacing(path) as file:
        file.write(packed.getvalue())
    return version


def read_model_file(path: Path) -> tuple[Taxonomy, Model]:
    try:
        with zipfile.ZipFile(path) as archive:
            if any(part.file_size > _LARGEST_PART for part in archive.infolist()):
                raise UserError(f"{path} holds a part larger than {_LARGEST_PART >> 20} MiB")
            return Taxonomy.from_json(archive.read(_TAXONOMY)), load_model(archive.read(_MODEL))
    except (zipfile.BadZipFile, KeyError, zlib.error, msgspec.DecodeError, NotImplementedError):
        raise UserError(f"{path} is damaged, or was not written by `taxocrawl model export`") from None


def import_model(workspace: "Workspace", path: Path, drop_added: bool = False) -> "Version":
    """Categories that curators have added or retired here stay so, unless `drop_added`. The log tells which."""
    from taxocrawl.operations.curating.applying import commit

    entry = commit(plan_import(workspace, path, drop_added))
    for note in entry.notes:
        logger.warning("%s", note)
    return workspace.catalog.versions.get(entry.version)


def plan_import(workspace: "Workspace", path: Path, drop_added: bool = False) -> "Plan":
    from taxocrawl.operations.curating.categories import plan_model_import
    from taxocrawl.operations.curating.plan import Plan

    taxonomy, model = read_model_file(path)
    plan = Plan(workspace)
    plan_model_import(plan, taxonomy, model, path.name, drop_added)
    return plan
