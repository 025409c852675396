"""Learning a model and publishing it."""

from collections.abc import Mapping
from typing import NamedTuple

from catalog.versions import Version
from categorizer.methods import DEFAULT_METHOD, model_class, parse_options
from categorizer.quality import Quality
from taxocrawl.operations.corpus import read_corpus
from taxocrawl.workspace import Workspace
from taxonomy.errors import UserError


class Trained(NamedTuple):
    version: Version
    examples: int
    pages: int
    quality: Quality | None


def train(
    workspace: Workspace, method: str | None = None, options: Mapping[str, str] | None = None, force: bool = False
) -> Trained:
    """Nothing changes until the whole model is published."""
    versions = workspace.catalog.versions
    parent = versions.current()
    if not parent.number:
        raise UserError("there is no taxonomy to train for; run `taxocrawl taxonomy import FILE` first")
    method = method or DEFAULT_METHOD
    parsed = parse_options(method, dict(options or {}))
    workspace.settle()
    taxonomy = versions.taxonomy(parent)
    corpus = read_corpus(workspace, taxonomy, with_encoder=method == DEFAULT_METHOD)
    model = model_class(method).fit(taxonomy, corpus, parsed)
    note = f"trained {method} on {len(corpus.examples):,} examples"
    version = versions.publish(parent, taxonomy, model, author=workspace.author, note=note, trained=True)
    workspace.settle()
    return Trained(version, len(corpus.examples), len(corpus.pages), model.quality)
