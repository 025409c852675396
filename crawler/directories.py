"""Walking a web directory: its sections are followed to any depth, and the sites that they list become seeds."""

from os.path import commonpath

from catalog.keys import Key
from catalog.page import Link, Page
from catalog.sections import Listing, Role, Sections
from catalog.urls import site_of
from categorizer.document import CONTEXT_CHARS, LinkContext
from crawler.frontier.claims import Claim, Flag, Kind, Offer
from crawler.frontier.frontier import Frontier, partition_of_url
from crawler.scope import Scope
from crawler.seeds.directory import read_directory_page


def walk_directory(
    frontier: Frontier, scope: Scope, claim: Claim, page: Page, body: bytes, content_type: str
) -> list[Offer]:
    """Note the page's sections, put its entries in the place of its links, and return what to fetch next."""
    found = read_directory_page(claim.url, body, content_type, _root(frontier, claim))
    listings = [Listing(entry.url, Role.ENTRY, entry.section) for entry in found.entries if entry.section]
    listings += [Listing(sub.url, Role.SUBSECTION, found.section) for sub in found.subsections if sub.cross_listed]
    Sections(frontier.store).add([*listings, Listing(claim.url, Role.PAGE, found.section)])

    # The operator asked for these sites, so rel=nofollow, which most directories put on them, does not hold them back.
    entries = {entry.url: entry for entry in reversed(found.entries) if entry.url != claim.url}
    page.hub = True
    page.links = [
        Link(url, LinkContext(entry.title, "\n".join(entry.section), "", entry.description[:CONTEXT_CHARS]))
        for url, entry in entries.items()
    ]
    sections = scope.listed([*found.more, *(sub.url for sub in found.subsections)], Kind.DIRECTORY, "")
    return [*(offer._replace(depth=1) for offer in sections), *scope.listed(entries, Kind.PAGE, Flag.HOME)]


def _root(frontier: Frontier, claim: Claim) -> str:
    """The seed that this page is under. A seed and its redirects are at depth 0, and all other sections at 1."""
    key = frontier.key(partition_of_url(claim.url), Key.ROOTS)
    if claim.depth == 0:
        frontier.store.call("SADD", key, claim.url)
        return claim.url
    roots = sorted(root.decode() for root in frontier.store.call("SMEMBERS", key))
    own = [root for root in roots if site_of(root) == site_of(claim.url)]
    return max(own, key=lambda root: len(commonpath([root, claim.url])), default=claim.url)
