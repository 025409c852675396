"""What an element is for, by its tag and attributes."""

import re
from functools import lru_cache

PLAIN, MAIN, FURNITURE, DOUBTFUL = range(4)  # DOUBTFUL is furniture unless it holds much of the page's text

_TAGS = {"nav": FURNITURE, "dialog": FURNITURE, "main": MAIN} | dict.fromkeys(
    ("footer", "aside", "noscript", "form", "header"), DOUBTFUL
)
_ARIA_ROLES = (
    dict.fromkeys(("navigation", "menu", "menubar", "dialog", "alertdialog", "search", "contentinfo"), FURNITURE)
    | dict.fromkeys(("banner", "complementary"), DOUBTFUL)
    | {"main": MAIN}
)
_FURNITURE_WORDS = frozenset(
    """nav navbar navigation menu megamenu submenu breadcrumb breadcrumbs footer sidebar masthead topbar toolbar
    cookie cookies consent gdpr onetrust modal popup newsletter subscribe share sharing social related recommended
    comments pagination pager advert advertisement ads skip dropdown drawer offcanvas signup login""".split()  # noqa: SIM905
)
# A class such as "has-sidebar" or "tag-cookies" describes the element's contents or state, not its purpose.
_STATES = re.compile(r"(?:^|\s)(?:has|with|no|is|tag|category)[-_]\S*+")
_WORDS = re.compile(r"[A-Z]?[a-z]++|[A-Z]++")
_MAX_NAME_CHARS = 200


def role_of(tag: str, attributes: dict[str, str | None]) -> int:
    role = _TAGS.get(tag, PLAIN)
    if not attributes:
        return role
    if "role" in attributes:
        role = _ARIA_ROLES.get(attributes["role"] or "", role)
    if role:
        return role
    if (names := attributes.get("class")) and _names_furniture(names[:_MAX_NAME_CHARS]):
        return DOUBTFUL
    if (names := attributes.get("id")) and _names_furniture(names[:_MAX_NAME_CHARS]):
        return DOUBTFUL
    if "hidden" in attributes or attributes.get("aria-hidden") == "true":
        return DOUBTFUL
    if (style := attributes.get("style")) and "display:none" in style.replace(" ", ""):
        return DOUBTFUL
    return PLAIN


@lru_cache(maxsize=10_000)  # a page repeats its class names, and so does its site
def _names_furniture(names: str) -> bool:
    return not _FURNITURE_WORDS.isdisjoint(map(str.lower, _WORDS.findall(_STATES.sub("", names))))
