"""A small workspace to curate: pages on four subjects, of which the taxonomy lacks baking."""

from catalog.examples import StoredExample
from catalog.pages.entries import Arrival, Visit
from categorizer.discovery import Proposal
from categorizer.labeller import Labeller
from taxocrawl.operations.curating import ImportTaxonomy, apply, decisions_of
from taxocrawl.operations.training import train
from taxonomy.formats import parse_taxonomy
from tests.support.prose import SUBJECTS, taxonomy_yaml
from tests.support.shelf import fetched, page, shelve

PER_SUBJECT = 14
KNOWN = ("hockey", "golf", "chess")


def urls(subject, count=PER_SUBJECT):
    """On few sites, each of which has all subjects."""
    start = list(SUBJECTS).index(subject) * 100
    return [f"http://site{n % 4}.test/{start + n}" for n in range(count)]


def importing(text=None, **options):
    return ImportTaxonomy.of(parse_taxonomy(text or taxonomy_yaml(), "yaml", "test"), "a file", **options)


def store(workspace, subjects=SUBJECTS, count=PER_SUBJECT):
    workspace.catalog.settler.admit([fetched(page(url, s)) for s in subjects for url in urls(s, count)])
    workspace.settle()


def stock(workspace, trained=False, method=None):
    apply(workspace, importing())
    store(workspace)
    if trained:
        workspace.catalog.examples.put(StoredExample(url, (s,)) for s in KNOWN for url in urls(s, 8))
        train(workspace, method, force=True)
    return workspace


def redirect(workspace, source, target):
    from catalog.page import Page

    shelve(workspace, Arrival.of(Page(source, redirect=target), Visit(1_900_000_000, "redirect", depth=0)))


def propose(workspace, id_="bake", pages=None, **fields):
    fields = {"kind": "new", "name": "Baking", "terms": ("flour", "dough"), **fields}
    workspace.catalog.proposals.put(Proposal(id=id_, pages=tuple(pages or urls("baking")), **fields))
    return id_


def labels(workspace):
    return {record.url: {label.id for label in record.labels} for record in workspace.catalog.records}


def under(workspace, category):
    found = workspace.catalog.records
    return {r.url for r in found if category in r.ancestors or any(label.id == category for label in r.labels)}


def examples(workspace):
    return {example.url: example.categories for example in workspace.catalog.examples}


def filing(filed):
    return filed.labels, filed.candidates, filed.ancestors, filed.paths, filed.negative_of


def stored_filings(workspace):
    return {record.url: filing(record) for record in workspace.catalog.records}


def fresh_filings(workspace):
    """What labelling every page now would give."""
    versions, records = workspace.catalog.versions, workspace.catalog.records
    found = list(records.documents([id_ for ids in records.ids() for id_ in ids]))
    labeller = Labeller(versions.taxonomy(), versions.model(versions.current()))
    labellings = labeller.label([d for _, _, d in found], [decisions_of(workspace, record) for _, record, _ in found])
    return {record.url: filing(labelling) for (_, record, _), labelling in zip(found, labellings, strict=True)}


def everything(workspace):
    """All that an undo must bring back."""
    catalog = workspace.catalog
    return list(catalog.versions.taxonomy()), examples(workspace), catalog.proposals.all(), stored_filings(workspace)
