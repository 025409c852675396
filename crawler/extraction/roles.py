"""What an element is for, by its tag and attributes."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

from crawler.extraction.tags import TAG_IDS

PLAIN, MAIN = 0, 1
MINOR = 2  # furniture if it has little prose: a search form, say, but not a forum inside a form, or a closed tab
DOUBTFUL = 3  # furniture unless it holds most of the page's prose
FURNITURE = 4

_TAG_ROLES = {"main": MAIN, "form": MINOR}
_TAG_ROLES |= dict.fromkeys(("aside", "noscript", "header"), DOUBTFUL)
_TAG_ROLES |= dict.fromkeys(("nav", "footer", "dialog"), FURNITURE)
ROLES_BY_TAG_ID = {TAG_IDS[tag]: role for tag, role in _TAG_ROLES.items()}
_ARIA_ROLES = {"main": MAIN}
_ARIA_ROLES |= dict.fromkeys(("banner", "complementary"), DOUBTFUL)
_ARIA_ROLES |= dict.fromkeys(("navigation", "menu", "menubar", "dialog", "alertdialog", "contentinfo"), FURNITURE)

_FURNITURE_NAMES = {"footer", "site-footer", "nav", "navbar", "navigation", "sidebar"}
_DOUBTFUL_WORDS = frozenset(
    b"nav navbar navigation menu megamenu submenu breadcrumb breadcrumbs footer sidebar masthead topbar toolbar cookie"
    b" cookies consent gdpr onetrust modal popup newsletter subscribe share sharing social related recommended comments"
    b" pagination pager advert advertisement ads skip dropdown drawer offcanvas signup login".split()
)
# A class such as "has-sidebar", "tag-cookies" or "pt-[--nav-height]" tells of contents or style, not of purpose.
_NOT_A_PURPOSE = re.compile(r"(?:has|with|no|is|tag|category)[-_]|.*[\[(:]")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_SEPARATORS = bytes.maketrans(b"-_0123456789", b" " * 12)
_MAX_NAME_CHARS = 300


def role_of(node: LexborNode, attributes: dict[str, str | None]) -> int:
    if len(attributes) == 1 and "class" in attributes and node.tag_id not in ROLES_BY_TAG_ID:
        return _role_of_names((attributes["class"] or "")[:_MAX_NAME_CHARS])
    if "role" in attributes and (role := _ARIA_ROLES.get(attributes["role"] or "")):
        return role
    if node.tag_id in ROLES_BY_TAG_ID:
        return PLAIN if node.tag == "header" and _in_article(node) else ROLES_BY_TAG_ID[node.tag_id]
    if (names := attributes.get("class")) and (role := _role_of_names(names[:_MAX_NAME_CHARS])):
        return role
    if (names := attributes.get("id")) and (role := _role_of_names(names[:_MAX_NAME_CHARS])):
        return role
    if "hidden" in attributes or attributes.get("aria-hidden") == "true":
        return MINOR
    if (style := attributes.get("style")) and "display:none" in style.replace(" ", ""):
        return MINOR
    return PLAIN


def _in_article(header: LexborNode) -> bool:
    """There a header holds the headline, not the site's banner."""
    above = header.parent
    while above is not None and above.tag not in ("article", "main", "section"):
        above = above.parent
    return above is not None


@lru_cache(maxsize=10_000)  # a page repeats its class attributes, and so does its site
def _role_of_names(names: str) -> int:
    if not names.islower():
        names = _CAMEL_HUMP.sub("-", names).lower()
    if not _has_doubtful_word(names):
        return PLAIN
    purposes = [name for name in names.split() if not _NOT_A_PURPOSE.match(name)]
    if not _FURNITURE_NAMES.isdisjoint(purposes):
        return FURNITURE
    return DOUBTFUL if _has_doubtful_word(" ".join(purposes)) else PLAIN


def _has_doubtful_word(names: str) -> bool:
    return not _DOUBTFUL_WORDS.isdisjoint(names.encode().translate(_SEPARATORS).split())
