"""One worker process. It joins the current crawl, and stops when told to or when its standard input closes."""

import asyncio
import gc
import logging
import os
import signal
import sys

import uvloop
from scrapy.crawler import AsyncCrawlerRunner
from scrapy.settings import Settings

from crawler.spiders.pages import PagesSpider


async def work() -> int:
    settings = Settings()
    settings.setmodule("crawler.settings", priority="project")
    settings.set("LOG_INSTALL_ROOT_HANDLER", False)
    crawler = AsyncCrawlerRunner(settings).create_crawler(PagesSpider)
    running = asyncio.create_task(crawler.crawl_async())
    await asyncio.sleep(0)
    spider, loop = crawler.spider, asyncio.get_running_loop()
    if not isinstance(spider, PagesSpider):
        await running
        return 1

    def stop() -> None:
        loop.remove_reader(sys.stdin.fileno())
        spider.stop()

    loop.add_reader(sys.stdin.fileno(), stop)
    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, stop)
    await running
    if spider.error:
        print(spider.error, flush=True)  # the supervisor reports it, once for all workers
    return int(bool(spider.error or crawler.stats.get_value("spider_exceptions/count")))


def main() -> None:
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    logging.getLogger(PagesSpider.name).disabled = True
    # Pages make many objects and few cycles, so the default collections would mostly walk the libraries.
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)
    status = uvloop.run(work())
    logging.shutdown()
    os._exit(status)  # everything is stored, and tearing the interpreter down takes a third of a second


if __name__ == "__main__":
    main()
