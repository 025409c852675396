"""Learning a model and publishing it."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec

from catalog.versions import Conflict, Version
from categorizer.evaluation import fit_and_measure, why_worse
from categorizer.methods import DEFAULT_METHOD, parse_options
from categorizer.model import Model
from categorizer.model_file import ModelFileError
from categorizer.quality import Quality
from taxocrawl.operations.corpus import read_corpus
from taxocrawl.operations.curating.applying import commit, settle_unless_crawling
from taxocrawl.operations.curating.plan import Plan
from taxocrawl.operations.curating.relearning import revise
from taxocrawl.workspace import Workspace
from taxonomy.errors import UserError

_ATTEMPTS = 5  # at publishing, while curators keep editing


class Trained(NamedTuple):
    version: Version
    examples: int
    pages: int
    quality: Quality | None
    change: int  # its number in the history, by which it can be undone
    words_alone: bool  # the method would have used an encoder, and had none
    notes: tuple[str, ...]


class WorseModel(UserError):
    """The new model was not published."""


def train(
    workspace: Workspace, method: str | None = None, options: Mapping[str, str] | None = None, force: bool = False
) -> Trained:
    """Nothing changes until the whole model is published. See `chosen_method` for `method` and `options`."""
    start = Plan(workspace)
    taxonomy, old = start.taxonomy, current_model(workspace)
    if not taxonomy:
        raise UserError("there is no taxonomy to train for; run `taxocrawl taxonomy import FILE` first")
    method, parsed = chosen_method(old, method, options)
    settle_unless_crawling(workspace)
    corpus = read_corpus(workspace, taxonomy, with_encoder=method == DEFAULT_METHOD)
    model = fit_and_measure(taxonomy, corpus, method, parsed)
    if old and not force and (worse := why_worse(model, old, taxonomy, corpus.examples)):
        raise WorseModel(f"the new model was not published: {worse}; --force publishes it all the same")

    count = len(corpus.examples)
    summary = f"train {method}{_settings_text(parsed)} on {count:,} example{'s' * (count != 1)}"
    for attempts_left in reversed(range(_ATTEMPTS)):
        plan = _plan_publication(start, model, summary, force)
        try:
            entry = commit(plan)
            break
        except Conflict:
            if not attempts_left:
                raise
    words_alone = method == DEFAULT_METHOD and corpus.encoder is None and bool(corpus.examples or corpus.pages)
    version = workspace.catalog.versions.get(entry.version)
    return Trained(version, count, len(corpus.pages), model.quality, entry.number, words_alone, entry.notes)


def current_model(workspace: Workspace) -> Model | None:
    """None too if it cannot be read, as training is the remedy for that."""
    versions = workspace.catalog.versions
    with suppress(ModelFileError):
        return versions.model(version) if (version := versions.current()).number else None
    return None


def chosen_method(current: Model | None, method: str | None, options: Mapping[str, str] | None) -> tuple[str, Any]:
    """A named method starts from its defaults. With none named, the current model's method and options carry on."""
    if method or current is None:
        return method or DEFAULT_METHOD, parse_options(method or DEFAULT_METHOD, options or {})
    return current.method, parse_options(
        current.method, {**_settings(getattr(current, "options", None)), **(options or {})}
    )


def _settings(options: Any) -> dict[str, Any]:
    """Those that differ from their defaults."""
    fields = msgspec.structs.fields(options) if options else ()
    return {field.name: value for field in fields if (value := getattr(options, field.name)) != field.default}


def _settings_text(options: Any) -> str:
    listed = ", ".join(f"{name}={value}" for name, value in _settings(options).items())
    return f" ({listed})" if listed else ""


def _plan_publication(start: Plan, model: Model, summary: str, force: bool) -> Plan:
    """The model is suited to whatever curators have made of the taxonomy since `start`."""
    plan = Plan(start.workspace)
    plan.describe("train", summary)
    plan.model, plan.trained = model, True
    meanwhile = [entry for entry in plan.catalog.versions.changes.since(start.seen) if entry.version]
    for entry in meanwhile:
        if entry.kind in ("train", "model") and not (entry.undone_by or force):
            raise Conflict(
                f"{entry.author} published another model meanwhile, in change {entry.number} ({entry.summary}); "
                "train again to replace it"
            )
    if meanwhile:
        if not any(map(plan.taxonomy.current, start.taxonomy.ids)):
            raise Conflict("the taxonomy was replaced during the training; train again")
        taught = [id_ for entry in meanwhile if entry.kind == "proposal" for id_ in entry.categories]
        revise(plan, (start.taxonomy, model), taught)
        plan.notes.append("The taxonomy was edited during the training, and the model has been suited to it.")
    return plan
