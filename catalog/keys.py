"""Every key name, and the partition that a page belongs to. Both are part of the stored format."""

from enum import StrEnum
from functools import lru_cache
from hashlib import blake2b

from catalog.urls import host_of

FORMAT = 1
PARTITION_COUNT = 64
PARTITIONS = range(PARTITION_COUNT)
META = -1  # the partition of what belongs to the whole workspace
ID_BYTES = 12

PageId = bytes


class Key(StrEnum):
    """A key is `<prefix>:{<partition>}:<name>`. Names that end in a colon take a suffix.

    Lua scripts reach the same names as `KEY.page`, `KEY.marked` and so on.
    """

    # In META
    ABOUT = "about"  # hash: format, version, crawl, and the servers last seen
    VERSIONS = "versions"  # hash: number -> Version
    BLOBS = "blobs"  # hash: digest -> a taxonomy or a model
    PROPOSALS = "proposals"  # hash: id -> Proposal
    CHANGES = "changes"  # list: what curators did, oldest first
    EFFECTS = "effects"  # hash: a change's number -> what it wrote, and what was there before
    CRAWLS = "crawls"  # hash: id -> Crawl
    CRAWL_STATES = "crawl-states"  # hash: id -> state
    WORKERS = "workers"  # hash: name -> its last heartbeat
    BLOCKED = "blocked"  # set of hosts
    HISTORY = "history"  # hash: see catalog/history.py
    TOKENS = "tokens"  # hash: name -> a Token of the curator's app
    READERS = "readers"  # hash: name -> how far that reader of the feed has come
    LOCK = "lock:"  # + purpose

    # In each partition, for pages
    PAGE = "page:"  # + id. Hash: see catalog/pages/entries.py
    ENTRIES = "entries"  # sorted set: id -> when a recrawl is due
    MARKED = "marked"  # sorted set: id -> when it was marked to be settled
    ANNOUNCED = "announced"  # list: the pages that lately wrote to other partitions
    INBOUND = "inbound:"  # + id. Hash: see catalog/pages/inbound.py
    ALIASES = "aliases:"  # + id. Set of the URLs that point straight at the page
    WATCHERS = "watchers:"  # + id. Set of the pages whose identity depends on this one
    BANDS = "bands"  # hash: fingerprint band -> the best-ranked pages that have it
    INDEX = "index:"  # + tag. Sorted set of records
    COUNTS = "counts"  # hash: tag -> number of records
    FEED = "feed"  # stream of changes
    RELABELLED = "relabelled"  # the newest version for which pages were marked
    APPLIED = "applied"  # the newest change whose examples and decisions were written
    EXAMPLES = "examples"  # hash: id -> StoredExample
    DECISIONS = "decisions"  # hash: id -> a curator's pinned and forbidden labels
    SECTIONS = "sections"  # sorted set of Listings, in the order of their URLs
    HOST = "host:"  # + origin. Hash: robots.txt, and when the host may next be asked

    # In each partition, + a crawl's id: see crawler/frontier/common.lua
    DUE = "due:"
    READY = "ready:"
    QUEUE = "queue:"
    SEEN = "seen:"
    ORIGINS = "origins:"
    HOMES = "homes:"
    ROOTS = "roots:"
    SITES = "sites:"
    CLAIMS = "claims:"
    HOLDERS = "holders:"
    WAITING = "waiting:"
    EXPAND = "expand:"
    DEFERRED = "deferred:"
    FAILED = "failed:"
    FINISHED = "finished:"
    TALLY = "tally:"
    REQUESTS = "requests:"  # hash: URL -> the request that a spider of another project made for it


_new_digest = blake2b(digest_size=ID_BYTES - 2).copy


@lru_cache(maxsize=1 << 15)
def page_id(url: str) -> PageId:
    """The id of a normalized URL. Its first byte gives its partition."""
    digest = _new_digest()
    digest.update(url.encode())
    return _domain_tag(host_of(url)) + digest.digest()


def partition_of(id_: bytes) -> int:
    return id_[0] % PARTITION_COUNT


def partition_of_host(host: str) -> int:
    return partition_of(_domain_tag(host))


def split_ids(joined: bytes | None, width: int = ID_BYTES) -> list[bytes]:
    return [joined[start : start + width] for start in range(0, len(joined), width)] if joined else []


_NATIONAL_REGISTRIES = frozenset({"ac", "co", "com", "edu", "go", "gob", "gov", "ne", "net", "or", "org"})


@lru_cache(maxsize=1 << 16)
def _domain_tag(host: str) -> bytes:
    # The public suffix list changes and keys never move, so a fixed rule keeps a site's hosts together.
    labels = host.rstrip(".").split(".")
    national = len(labels) > 2 and len(labels[-1]) == 2 and labels[-2] in _NATIONAL_REGISTRIES
    return blake2b(".".join(labels[-3 if national else -2 :]).encode(), digest_size=2).digest()
