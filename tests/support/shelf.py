"""Putting pages straight into a workspace, without fetching or parsing them."""

from itertools import count

from catalog.page import Link, Page
from catalog.pages.entries import Arrival, Visit
from categorizer.document import LinkContext
from categorizer.methods import model_class
from categorizer.model import Corpus
from taxonomy.formats import parse_taxonomy
from tests.support.prose import prose, taxonomy_yaml

_clock = count(1_800_000_000)


def page(url, subject="hockey", links=(), seed=None, **fields):
    """`links` are URLs, or (URL, anchor). Pages with one `seed` are duplicates."""
    pairs = [(link, f"from {url}") if isinstance(link, str) else link for link in links]
    made = [Link(target, LinkContext(anchor)) for target, anchor in pairs if target != url]
    return Page(url, f"Notes {seed or url}", prose(subject, seed or url), links=made, **fields)


def fetched(page, **options):
    return Arrival.of(page, Visit(next(_clock), depth=0), **options)


def failed(url, fate):
    return Arrival.without_page(url, Visit(next(_clock), fate, depth=0))


def shelve(workspace, *items):
    """Store pages or arrivals one at a time, settle, and return the records by URL."""
    for item in items:
        workspace.catalog.settler.admit([fetched(item) if isinstance(item, Page) else item])
    workspace.settle()
    return {record.url: record for record in workspace.catalog.records}


def publish_taxonomy(workspace, text=None, affected=None):
    taxonomy, versions = parse_taxonomy(text or taxonomy_yaml(), "yaml", "test"), workspace.catalog.versions
    model = model_class("default").fit(taxonomy, Corpus())
    about = {"author": "tester", "note": "a test's", "trained": False, "affected": affected}
    return versions.publish(versions.current(), taxonomy, model, **about)
