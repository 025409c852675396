"""Turning the sections that seeds were listed in into categories, and the seeds into their examples."""

from collections import defaultdict
from typing import NamedTuple

from catalog.examples import StoredExample
from catalog.keys import page_id
from catalog.pages.entries import read_pages
from catalog.sections import Role, Sections
from categorizer.methods import DEFAULT_METHOD, model_class
from categorizer.model import Corpus
from crawler.launch import STARTER_NOTE
from taxocrawl.operations.training import Trained, train
from taxocrawl.workspace import Workspace
from taxonomy.errors import UserError
from taxonomy.sections import Section, from_sections


class Learned(NamedTuple):
    categories: int
    trained: Trained


def learn_sections(workspace: Workspace) -> Learned:
    """The categories are added to the workspace's own, but take the place of the starter taxonomy."""
    catalog = workspace.catalog
    listed: dict[str, list[Section]] = defaultdict(list)
    pages: dict[str, Section] = {}
    crossings: list[tuple[Section, str]] = []
    for url, role, section in Sections(catalog.store):
        if role == Role.ENTRY:
            listed[url].append(section)
        elif role == Role.PAGE:
            pages[url] = section
        else:
            crossings.append((section, url))
    if not listed:
        raise UserError("the seeds are in no sections, so there are no categories to learn; the pages are stored")

    parent = catalog.versions.current()
    base = None if parent.note == STARTER_NOTE else catalog.versions.taxonomy(parent)
    stored = read_pages(catalog.store, (page_id(url) for _, url in crossings))
    targets = [(page and page.redirect) or url for (_, url), page in zip(crossings, stored, strict=True)]
    links = [(section, pages[url]) for (section, _), url in zip(crossings, targets, strict=True) if pages.get(url)]
    taxonomy, ids = from_sections((path for paths in listed.values() for path in paths), links, base)

    # What a person has said of a page outranks where it was listed.
    said = {example.url for example in catalog.examples.get(listed) if example and not example.listed}
    found = ((url, taxonomy.most_specific({ids[p] for p in paths if p in ids})) for url, paths in listed.items())
    catalog.examples.put(StoredExample(url, tuple(sorted(c)), listed=True) for url, c in found if c and url not in said)
    if taxonomy != base:
        model = model_class(DEFAULT_METHOD).fit(taxonomy, Corpus())
        catalog.versions.publish(
            parent, taxonomy, model, author=workspace.author, note="learned sections", trained=False
        )
    return Learned(len(set(ids.values())), train(workspace, force=True))
