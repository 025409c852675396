"""Scrapy settings. What a crawl may fetch, and how fast, is stored with the crawl and not here."""

from scrapy.settings import default_settings as _defaults

BOT_NAME = "taxocrawl"
USER_AGENT = BOT_NAME
SPIDER_MODULES = ["crawler.spiders"]
ITEM_PIPELINES = {"crawler.pipelines.LabellingPipeline": 300}

TWISTED_REACTOR_ENABLED = False
ASYNCIO_EVENT_LOOP = "uvloop.Loop"

DOWNLOADER = "crawler.download.downloader.DirectDownloader"
DOWNLOAD_HANDLERS = {
    **dict.fromkeys([*_defaults.DOWNLOAD_HANDLERS_BASE, "ftps"]),
    "http": "crawler.download.handler.HttpHandler",
    "https": "crawler.download.handler.HttpHandler",
}
DOWNLOAD_VERIFY_CERTIFICATES = True  # ours always does; this is for a handler put in its place

# The frontier retries, redirects and obeys robots.txt for all workers at once, and the handler decompresses.
# Cookies and the environment's proxies go with the rest. DOWNLOADER_MIDDLEWARES is free for your own.
DOWNLOADER_MIDDLEWARES_BASE: dict[str, int] = {}
SPIDER_MIDDLEWARES_BASE: dict[str, int] = {}
COOKIES_ENABLED = False
HTTPPROXY_ENABLED = False

# The spider bounds its own downloads, and its requests never pass the scheduler.
CONCURRENT_REQUESTS = 0
RESPONSE_MAX_ACTIVE_SIZE = 0
SCHEDULER_PRIORITY_QUEUE = "scrapy.pqueues.ScrapyPriorityQueue"

# Of Scrapy's extensions, two open a port and most of the others do work for every response.
EXTENSIONS_BASE = {"scrapy.extensions.feedexport.FeedExporter": 0}
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

FEED_EXPORT_ENCODING = "utf-8"
FEED_MODE = "append"  # what -o has always meant; -O overwrites
LOG_FORMATTER = "crawler.download.log_formatter.QuietLogFormatter"
LOG_LEVEL = "WARNING"
LOG_VERSIONS: list[str] = []
