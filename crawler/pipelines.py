"""The item pipeline stage that stores and labels pages."""

import asyncio
from collections.abc import Sequence
from typing import Any

import scrapy
from scrapy.exceptions import DropItem

from crawler.filing import file_outcomes
from crawler.membership import Membership
from crawler.visiting import Outcome


class Batch(scrapy.Item):
    """Pages on their way to be labelled together. The spider waits for `filed` before it counts them as done."""

    membership = scrapy.Field()
    outcomes = scrapy.Field()
    filed = scrapy.Field()

    @classmethod
    def of(cls, membership: Membership, outcomes: Sequence[Outcome]) -> "Batch":
        return cls(membership=membership, outcomes=outcomes, filed=asyncio.get_running_loop().create_future())

    def __repr__(self) -> str:
        return f"<Batch of {len(self['outcomes'])} pages>"


class LabellingPipeline:
    """Consumes batches. Later stages and feed exports see only the settled records that follow them."""

    def process_item(self, item: Any) -> Any:
        if not isinstance(item, Batch):
            return item
        membership, filed = item["membership"], item["filed"]
        if not filed.cancelled():
            try:
                membership.check_room()
                catalog, pressure = membership.catalog, membership.pressure
                file_outcomes(catalog, membership.frontier, membership.scope, item["outcomes"], pressure)
            except Exception as error:  # Scrapy would only log it, and crawl on without storing anything
                filed.set_exception(error)
            else:
                filed.set_result(None)
        raise DropItem("filed", log_level="DEBUG")
