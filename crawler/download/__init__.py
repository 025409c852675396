"""One HTTP exchange per request. Retries, redirects and politeness are the frontier's business.

Only `fetcher`, `handler` and `downloader` import Scrapy.
"""
