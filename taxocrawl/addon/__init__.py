"""A Scrapy add-on: `ADDONS = {"taxocrawl.addon.Addon": 100}` labels a project's items and records its links."""

from scrapy.settings import BaseSettings

from taxonomy.errors import UserError

_SCHEDULER = "taxocrawl.addon.scheduler.FrontierScheduler"


class Addon:
    def update_settings(self, settings: BaseSettings) -> None:
        # Nearest the engine, so that it sees error pages too, and items as other middlewares leave them.
        settings["SPIDER_MIDDLEWARES"].setdefault("taxocrawl.addon.labelling.LabellingMiddleware", 10)
        if not settings.getbool("TAXOCRAWL_FRONTIER"):
            return
        settings.set("SCHEDULER", _SCHEDULER, "addon")
        if settings["SCHEDULER"] != _SCHEDULER:
            raise UserError("TAXOCRAWL_FRONTIER takes the place of SCHEDULER, so set only one of them")
        settings["DOWNLOADER_MIDDLEWARES"].setdefault("taxocrawl.addon.downloads.RedirectsToFrontier", 10)
