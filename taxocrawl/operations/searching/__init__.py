"""Searching and listing the stored pages, through an index on disk that follows the feed and can be thrown away."""

from taxocrawl.operations.searching.finding import MOST_HITS, Hit, Order, Query, Results, search
from taxocrawl.operations.searching.index import update_index
from taxocrawl.operations.searching.words import Snippet

__all__ = ["MOST_HITS", "Hit", "Order", "Query", "Results", "Snippet", "search", "update_index"]
