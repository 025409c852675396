"""Scrapy spiders on the shared frontier."""
