"""Storing a batch of outcomes: pages and their links first, then new URLs, and the claims last."""

from collections.abc import Iterator, Sequence

from catalog.catalog import Catalog
from catalog.health import Pressure
from catalog.keys import page_id
from catalog.page import Page
from catalog.pages.entries import NOT_MODIFIED, read_pages
from catalog.urls import site_of
from crawler.frontier.claims import Claim, Ending, Offer
from crawler.frontier.frontier import Frontier
from crawler.scope import Scope
from crawler.visiting import Outcome

_FROM_SEED = 0.75  # a head start in a focused crawl: a seed's links lead to its sections, whatever they are called


def file_outcomes(
    catalog: Catalog, frontier: Frontier, scope: Scope, outcomes: Sequence[Outcome], pressure: Pressure
) -> None:
    """A worker may die between any two steps: until the last, its claims return and the steps are repeated."""
    if pressure == Pressure.FULL:
        frontier.release(outcome.claim for outcome in outcomes)
        return
    for outcome in outcomes:
        if outcome.page and scope.is_blocked(outcome.claim.url):  # since it was claimed
            outcome.fail("blocked")
    catalog.settler.admit(outcome.arrival for outcome in outcomes if outcome.arrival)

    unchanged = [o for o in outcomes if o.arrival is None or o.arrival.visit.fate == NOT_MODIFIED]
    stored = read_pages(catalog.store, (page_id(o.claim.url) for o in unchanged), with_links=True)
    for outcome, page in zip(unchanged, stored, strict=True):
        outcome.page = page

    offers: list[Offer] = []
    for outcome, found in zip(outcomes, _offers(catalog, scope, frontier.crawl.settings.focus, outcomes), strict=True):
        if not pressure:
            offers += found
        elif found:
            scope.tally["refused:no-room"] += len(found)
            outcome.ending = Ending.DEFERRED
    frontier.admit(offers)
    frontier.finish((o.claim, o.ending, o.arrival.visit.fate if o.arrival else "", o.wait) for o in outcomes)
    frontier.count(+scope.tally)
    scope.tally.clear()


def _offers(catalog: Catalog, scope: Scope, focus: str, outcomes: Sequence[Outcome]) -> Iterator[list[Offer]]:
    pages = [(o.claim, o.page) for o in outcomes if o.page and not o.page.redirect]
    priorities = iter(_priorities(catalog, focus, pages) if focus else ())
    for outcome in outcomes:
        page = outcome.page
        if page is None:
            yield outcome.offers
        elif page.redirect:
            yield list(scope.redirect(outcome.claim, page.redirect))
        else:
            urls = [link.url for link in page.links if link.follow]
            if len(urls) < len(page.links):
                scope.tally["refused:nofollow"] += len(page.links) - len(urls)
            yield [*outcome.offers, *scope.links(outcome.claim, urls, next(priorities, None))]


def _priorities(catalog: Catalog, focus: str, pages: Sequence[tuple[Claim, Page]]) -> list[list[float]]:
    from categorizer.focus import link_priorities

    _, labeller = catalog.versions.labeller()
    category = labeller and labeller.taxonomy.current(focus)
    if not (labeller and category):
        return []  # a curator has retired it
    sources = [page.document(site_of(page.url)) for _, page in pages]
    links = [[(link.url, link.context) for link in page.links if link.follow] for _, page in pages]
    found = zip(pages, link_priorities(labeller, category, sources, links), strict=True)
    return [((1 - chances) * (_FROM_SEED if claim.is_seed else 1)).tolist() for (claim, _), chances in found]
