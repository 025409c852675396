"""What reading seeds gives."""

import msgspec

from taxonomy.sections import Section


class Seed(msgspec.Struct, gc=False):
    url: str  # normalized
    sections: list[Section] = []  # every section that lists it; empty if none does
    title: str = ""
    description: str = ""


class Reject(msgspec.Struct, frozen=True):
    place: str  # "file:line"
    text: str
    reason: str

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}: {self.text}" if self.text else f"{self.place}: {self.reason}"


class Seeds(msgspec.Struct):
    seeds: list[Seed] = []  # one for each URL, in the order of first mention
    rejects: list[Reject] = []
    listings: list[str] = []  # sitemaps and feeds that were named but not read: the crawl fetches them


class Mention(msgspec.Struct, gc=False):
    """An address as a file gives it, not yet checked."""

    line: int
    address: str
    section: Section = ()
    title: str = ""
    description: str = ""
    is_listing: bool = False
    fault: str = ""  # why it cannot be used, if the file's reader can already tell
