"""The spider middleware that records each response and puts labels on the items that come of it."""

import logging
from collections.abc import AsyncIterator, Awaitable
from typing import Any, Self
from weakref import WeakKeyDictionary

import msgspec
import scrapy
from itemadapter import ItemAdapter, is_item
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.defer import deferred_from_coro

from categorizer.label import Label
from crawler.extraction import page_from_text
from taxocrawl.addon.batching import BATCH, Batcher
from taxocrawl.addon.recording import ModelRecorder, Reading, WorkspaceRecorder, open_catalog, read_response
from taxonomy.errors import UserError

logger = logging.getLogger(__name__)
Pending = Awaitable[list[Label]]


class LabellingMiddleware:
    """An item gets the labels of its page, or with `text_fields` those of its own text."""

    def __init__(
        self, crawler: Crawler, recorder: ModelRecorder | WorkspaceRecorder, field: str, text_fields: list[str]
    ) -> None:
        self._crawler, self._recorder, self._field, self._text_fields = crawler, recorder, field, text_fields
        self._batcher = Batcher(self._record)
        self._pages: WeakKeyDictionary[Response, Pending] = WeakKeyDictionary()
        self._warned: set[type] = set()
        self.has_failed = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        settings = crawler.settings
        model = settings.get("TAXOCRAWL_MODEL")
        recorder = ModelRecorder(model) if model else WorkspaceRecorder(open_catalog(settings))
        field, text_fields = settings.get("TAXOCRAWL_FIELD", "labels"), settings.getlist("TAXOCRAWL_TEXT_FIELDS")
        middleware = cls(crawler, recorder, field, text_fields)
        crawler.signals.connect(middleware._close, signals.spider_closed)
        return middleware

    def process_spider_input(self, response: Response) -> None:
        self._pages[response] = self._batcher.submit(read_response(response))

    async def process_spider_output(self, response: Response | None, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        page = self._pages.pop(response, None) if response is not None else None
        page_labels: list[Label] | None = None if page else []
        held: list[Any] = []
        failure = None
        try:
            async for output in result:
                if not is_item(output):
                    yield output
                elif self._text_fields:
                    held.append(output)
                    if len(held) == BATCH:
                        for item in await self._label_by_text(held):
                            yield item
                        held = []
                else:
                    if page and page_labels is None:
                        page_labels = await page
                    yield self._labelled(output, page_labels or [])
        except Exception as error:  # the items that a callback gave before it failed still count
            failure = error
        for item in await self._label_by_text(held):
            yield item
        if page and page_labels is None:
            await page  # a response is done only when its page is stored
        if failure:
            raise failure

    async def _label_by_text(self, items: list[Any]) -> list[Any]:
        pending = [self._batcher.submit(self._read_item(item)) for item in items]
        return [self._labelled(item, await labels) for item, labels in zip(items, pending, strict=True)]

    def _read_item(self, item: Any) -> Reading:
        fields = ItemAdapter(item)
        values = [fields.get(name) for name in self._text_fields]
        parts = [part for value in values for part in (value if isinstance(value, list | tuple) else [value])]
        text = "\n".join(str(part) for part in parts if part is not None)
        return Reading(page_from_text("", text) if text.strip() else None)

    def _labelled(self, item: Any, labels: list[Label]) -> Any:
        if isinstance(item, scrapy.Item):
            item.fields.setdefault(self._field, scrapy.Field())
        fields, value = ItemAdapter(item), msgspec.to_builtins(labels)
        try:
            if fields.get(self._field) and fields[self._field] != value:
                raise KeyError("it holds something already")
            fields[self._field] = value
        except (KeyError, AttributeError, ValueError) as error:
            self._crawler.stats.inc_value("taxocrawl/items/no_field")
            if type(item) not in self._warned:
                self._warned.add(type(item))
                message = "Cannot put labels in the field %r of a %s (%s); declare it, or set TAXOCRAWL_FIELD"
                logger.warning(message, self._field, type(item).__name__, error)
        else:
            self._crawler.stats.inc_value(f"taxocrawl/items/{'labelled' if labels else 'unlabelled'}")
        return item

    def _record(self, readings: list[Reading]) -> list[list[Label]]:
        if not self.has_failed:
            try:
                self._crawler.stats.inc_value("taxocrawl/batches")
                return self._recorder.record(readings)
            except Exception as error:  # Scrapy would only log it, and crawl on without labels
                self.has_failed = True
                stop_for(self._crawler, error)
        return [[] for _ in readings]

    def _close(self) -> None:
        self._batcher.flush()
        if not self.has_failed:
            self._recorder.close()


def stop_for(crawler: Crawler, error: Exception) -> None:
    logger.error("taxocrawl stops the crawl: %s", error, exc_info=None if isinstance(error, UserError) else error)
    deferred_from_coro(crawler.engine.close_spider_async(reason="taxocrawl_error", error=True))
