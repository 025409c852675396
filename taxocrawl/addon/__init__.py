"""A Scrapy add-on: `ADDONS = {"taxocrawl.addon.Addon": 100}` labels a project's items and records its links."""

from importlib.util import find_spec
from pathlib import Path

from scrapy.settings import BaseSettings

_SCHEDULER = "taxocrawl.addon.scheduler.FrontierScheduler"
_PACKAGES = ("taxonomy", "categorizer", "catalog", "crawler")


class Addon:
    def update_settings(self, settings: BaseSettings) -> None:
        _refuse_hidden_packages()
        # Nearest the engine, so that it sees error pages too, and items as other middlewares leave them.
        settings["SPIDER_MIDDLEWARES"].setdefault("taxocrawl.addon.labelling.LabellingMiddleware", 10)
        if not settings.getbool("TAXOCRAWL_FRONTIER"):
            return
        settings.set("SCHEDULER", _SCHEDULER, "addon")
        if settings["SCHEDULER"] != _SCHEDULER:
            raise ValueError("TAXOCRAWL_FRONTIER takes the place of SCHEDULER, so set only one of them")
        settings["DOWNLOADER_MIDDLEWARES"].setdefault("taxocrawl.addon.downloads.RedirectsToFrontier", 10)


def _refuse_hidden_packages() -> None:
    """Otherwise the crawl would fail later, on an import that does not tell the cause."""
    home = Path(__file__).resolve().parents[2]
    for name in _PACKAGES:
        spec = find_spec(name)
        if spec and spec.origin and Path(spec.origin).resolve().parents[1] != home:
            raise ImportError(f"{spec.origin} hides taxocrawl's own package {name!r}; give yours another name")
