"""Beginning or resuming a crawl: storing it, and putting its seeds in the frontier."""

import getpass
import logging
import time
from collections.abc import Iterable, Iterator
from hashlib import sha256
from importlib.metadata import version
from itertools import islice
from pathlib import Path

import msgspec

from catalog.catalog import Catalog
from catalog.keys import PARTITIONS
from catalog.pages.entries import INGESTED, scan_visits
from catalog.sections import Listing, Role, Sections
from catalog.store import StoreFull, without_credentials
from crawler.crawl import Crawl, Crawls, CrawlSettings, Heartbeat, State
from crawler.download.rules import FetchRules
from crawler.frontier.claims import Flag, Kind, Offer
from crawler.frontier.frontier import Frontier
from crawler.membership import worker_name
from crawler.scope import Scope
from crawler.seeds import Seeds
from taxonomy.errors import UserError

logger = logging.getLogger(__name__)
_SEEDS_AT_ONCE = 5000
STARTER_NOTE = "starter taxonomy"


def fetch_rules(settings: CrawlSettings, proxy: str = "") -> FetchRules:
    """`proxy` is this machine's own setting, with any credentials. It takes the place of the crawl's."""
    if settings.proxy_needs_credentials and not proxy:
        raise UserError(f"the crawl's proxy, {settings.proxy}, needs credentials; give its whole URL with --proxy")
    agent = f"taxocrawl/{version('taxocrawl')}" + (f" (+{settings.contact})" if settings.contact else "")
    return FetchRules(
        agent, proxy or settings.proxy or None, settings.max_bytes, settings.timeout, settings.allow_network
    )


def launch(
    catalog: Catalog, seeds: Seeds, settings: CrawlSettings, restart: bool = False, trusted: bool = True
) -> Crawl:
    """The same seeds and bounds resume the crawl that they began. `settings.proxy` may hold credentials.

    Without `trusted`, the seeds' own hosts may not be private either.
    """
    fetch_rules(settings)
    if not settings.learn_sections:
        ensure_taxonomy(catalog)
    settings = _storable(catalog, settings)
    urls = [seed.url for seed in seeds.seeds] + seeds.listings
    bounds = (settings.scope, settings.depth, settings.include, settings.exclude, settings.sitemaps)
    id_ = _digest(sorted(urls), bounds, settings.directory, settings.focus, trusted)
    earlier = None if restart else Crawls(catalog.store).get(id_)
    crawl = Crawl(id_, settings, len(urls), urls[:5], earlier.started_at if earlier else time.time())

    def offers() -> Iterator[Offer]:
        scope, kind = Scope(crawl), Kind.DIRECTORY if settings.directory else Kind.PAGE
        scope.blocked = Crawls(catalog.store).blocked()
        for url, its_kind in (
            *((seed.url, kind) for seed in seeds.seeds),
            *((u, Kind.LISTING) for u in seeds.listings),
        ):
            if reason := scope.refusal(url, is_seed=True):
                logger.warning("Skipping the seed %.200s: %s", url, reason)
            else:
                yield Offer(url, 0, -1.0, Flag.HOME + Flag.TRUSTED * trusted, its_kind)

    _begin(catalog, crawl, offers(), restart)
    Sections(catalog.store).add(Listing(s.url, Role.ENTRY, section) for s in seeds.seeds for section in s.sections)
    return crawl


def launch_recrawl(catalog: Catalog, changes: dict[str, object], due_only: bool, may_restart: bool) -> Crawl:
    """Revisit fetched pages with the last crawl's settings and `changes`. An unfinished recrawl is resumed."""
    crawls = Crawls(catalog.store)
    last = crawls.current()
    if last is None:
        raise UserError("nothing has been crawled in this workspace yet")
    settings = {
        **msgspec.structs.asdict(last.settings),
        "focus": "",
        "directory": False,
        "learn_sections": False,
        "warc": "",
        **changes,
    }
    if "max_pages" not in changes:
        settings["max_pages"] = catalog.records.count() + last.settings.max_pages
    crawl = Crawl("recrawl", _storable(catalog, CrawlSettings.parse(settings)), 0, [], time.time(), is_recrawl=True)
    due_by = time.time() if due_only else None

    def offers() -> Iterator[Offer]:
        for partition in PARTITIONS:
            for url, visit in scan_visits(catalog.store, partition, due_by):
                if visit.depth != INGESTED and visit.fate not in ("forgotten", "listing", "http-410"):
                    yield Offer(
                        url,
                        visit.depth,
                        visit.at - crawl.started_at,
                        Flag.HOME * visit.home + Flag.TRUSTED * visit.trusted,
                    )

    # One that stopped while seeding may still hold the marks of the one before.
    is_over = crawls.state(crawl) in (State.FINISHED, State.PARKED, State.SEEDING)
    _begin(catalog, crawl, offers(), restart=may_restart and is_over)
    return crawl


def resume(catalog: Catalog, crawl: Crawl) -> None:
    _begin(catalog, crawl, (), restart=False)


def ensure_taxonomy(catalog: Catalog) -> None:
    """Publish the starter taxonomy in a workspace that has none."""
    current = catalog.versions.current()
    if current.number:
        return
    from categorizer.methods import DEFAULT_METHOD, model_class
    from categorizer.model import Corpus
    from taxonomy.starter import starter_taxonomy

    taxonomy = starter_taxonomy()
    model = model_class(DEFAULT_METHOD).fit(taxonomy, Corpus())
    catalog.versions.publish(current, taxonomy, model, author=getpass.getuser(), note=STARTER_NOTE, trained=False)
    logger.info("Using the starter taxonomy (%d categories); `taxocrawl taxonomy import` replaces it", len(taxonomy))


def _storable(catalog: Catalog, settings: CrawlSettings) -> CrawlSettings:
    proxy = without_credentials(settings.proxy)
    was_stored = settings.proxy_needs_credentials and bool(proxy)
    return msgspec.structs.replace(
        settings,
        proxy=proxy,
        proxy_needs_credentials=was_stored or proxy != settings.proxy,
        focus=settings.focus and catalog.versions.taxonomy().find(settings.focus),
        warc=settings.warc and str(Path(settings.warc).resolve()),
    )


def _begin(catalog: Catalog, crawl: Crawl, offers: Iterable[Offer], restart: bool) -> None:
    crawls, frontier, name = Crawls(catalog.store), Frontier(catalog.store, crawl), f"{worker_name()} (seeding)"
    if restart and crawls.state(crawl) == State.RUNNING and crawls.beat():
        raise UserError("this crawl is running; run `taxocrawl pause` before restarting it")
    crawls.begin(crawl, name)
    try:
        # A finished crawl's frontier is of no more use. An unfinished one waits for its command to be run again.
        for id_, state in crawls.states().items():
            if state == State.FINISHED and id_ != crawl.id and (finished := crawls.get(id_)):
                Frontier(catalog.store, finished).delete()
                crawls.remove(id_)
        if restart:
            frontier.delete()
        pending = iter(offers)
        while batch := list(islice(pending, _SEEDS_AT_ONCE)):
            if (health := catalog.health()).pressure:
                raise StoreFull(f"{health.cause}, then run the same command again")
            frontier.admit(batch)
            crawls.beat(Heartbeat(name))
        frontier.offer_deferred()
        crawls.set_state(crawl, State.RUNNING)
    finally:
        crawls.leave(name)


def _digest(*parts: object) -> str:
    return sha256(msgspec.json.encode(parts)).hexdigest()[:8]
