"""The Scrapy project: spiders, frontier, seeds and page extraction."""
