"""Seeds, from wherever people keep them. Nothing here fetches anything."""

from crawler.seeds.listing import read_listing
from crawler.seeds.model import Reject, Seed, Seeds
from crawler.seeds.sources import read_seeds

__all__ = ["Reject", "Seed", "Seeds", "read_listing", "read_seeds"]
