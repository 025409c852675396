"""A page as it was read. Fields are stored by position, so new ones go last and have defaults."""

from collections.abc import Sequence

import msgspec

from categorizer.document import Document, LinkContext


class Link(msgspec.Struct, array_like=True, frozen=True, gc=False):
    url: str  # normalized
    context: LinkContext
    follow: bool = True  # a nofollow link is neither fetched nor taken as evidence


class Page(msgspec.Struct, array_like=True, gc=False):
    url: str  # normalized
    title: str = ""
    text: str = ""
    description: str = ""
    headings: str = ""
    emphasis: str = ""
    language: str = ""
    hub: bool = False
    canonical: str = ""  # another URL that the page believably names as its own
    redirect: str = ""  # where an HTTP redirect or a prompt meta refresh leads
    unfit: str = ""  # why it is no record, such as "noindex", "soft-404", "bot-wall", "parked" or "unsupported"
    links_over_limit: int = 0
    links: list[Link] = []  # one for each target, and none to the page itself

    def document(self, site: str, inbound: Sequence[LinkContext] = ()) -> Document:
        return Document(
            self.url,
            site,
            self.title,
            self.text,
            self.description,
            self.headings,
            self.emphasis,
            self.language,
            self.hub,
            inbound,
        )
