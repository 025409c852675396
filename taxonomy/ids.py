"""Ids for new categories. An id is made from a name once, and then never changes or gets reused."""

import re
import unicodedata
from collections.abc import Callable
from itertools import count

from taxonomy.graph import ROOT, Taxonomy

_MAX_SLUG = 60


def slug(name: str) -> str:
    """`name` in lower case with hyphens. Latin letters lose their accents; other scripts stay as they are."""
    text = unicodedata.normalize("NFKD", name.casefold().replace("&", " and "))
    text = re.sub(r"(?<=[a-z])[\u0300-\u036f]+|['’]", "", text)
    text = re.sub(r"(?<=[a-z])#", " sharp ", text).replace("++", " plus plus ")  # C, C# and C++ are three subjects
    text = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in unicodedata.normalize("NFC", text))
    text = "-".join(text.split())[:_MAX_SLUG].strip("-") or "category"
    return f"{text}-category" if text == ROOT else text


def free_id(wanted: str, taken: Callable[[str], bool]) -> str:
    """`wanted`, with a number after it if it is taken."""
    if not taken(wanted):
        return wanted
    return next(id_ for number in count(2) if not taken(id_ := f"{wanted}-{number}"))


def new_id(taxonomy: Taxonomy, name: str) -> str:
    """An id for a category called `name` that `taxonomy` does not use and never has."""
    return free_id(slug(name), taxonomy.knows)
