"""What a page asks of robots, in its meta tags and its X-Robots-Tag header."""

import re

BOT_NAME = "taxocrawl"

# These take a value after a colon. Any other word before a colon names the robot that the rest is meant for.
_VALUED = {"max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"}
_ADDRESS = re.compile(r"\s*+([a-z][\w.-]*+)\s*+:(.*)")


def header_directives(header: str) -> frozenset[str]:
    """The directives meant for every robot or for ours. Each line is one header, or one meta tag's content."""
    found: set[str] = set()
    for line in header.lower().splitlines():
        ours = True
        for item in line.split(","):
            if address := _ADDRESS.match(item):
                if address[1] in _VALUED:
                    continue
                ours, item = address[1] == BOT_NAME, address[2]
            if ours:
                found.update(item.replace(";", " ").split())
    if "none" in found:
        found.update(("noindex", "nofollow"))
    return frozenset(found)
