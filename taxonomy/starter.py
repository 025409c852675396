"""The general taxonomy that a crawl uses when its workspace has none."""

from functools import cache
from importlib.resources import files

from taxonomy.formats import parse_taxonomy
from taxonomy.graph import Taxonomy


@cache
def starter_taxonomy() -> Taxonomy:
    return parse_taxonomy(files("taxonomy").joinpath("starter.yaml").read_text("utf-8"), "yaml", "starter.yaml")
