"""The spider for web directories."""

from typing import Any, ClassVar

from crawler.spiders import pages


class DirectorySpider(pages.PagesSpider):
    """Takes its seeds for directories, walks their sections, and crawls the sites that they list."""

    name = "directory"
    preset: ClassVar[dict[str, Any]] = {"directory": True}
