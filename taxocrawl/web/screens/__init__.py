"""The screens, rendered on the server. They only read: their script makes every change through the API."""

from taxocrawl.web.screens import changes, overview, pages, proposals, taxonomy

ROUTERS = [module.router for module in (overview, proposals, taxonomy, pages, changes)]
