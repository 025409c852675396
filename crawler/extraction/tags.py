"""The kinds of tag that layout tells apart, by lexbor's ids, which are quicker to get than names."""

from selectolax.lexbor import LexborHTMLParser

BLOCK, LINK, UNSEEN, EMPHASIS, HEADING, CELL, BREAK, META, FRAME = range(9)
_TAGS = {
    BLOCK: "p div li ul ol dl dd section article main nav aside header footer form table tr blockquote pre figure "
    "figcaption address center details summary fieldset dialog noscript menu dir caption hr",
    LINK: "a area",
    UNSEEN: "script style svg template select textarea button img input video audio canvas noframes noembed rt "
    "datalist annotation",
    EMPHASIS: "b strong i em big font",
    HEADING: "h1 h2 h3 h4 h5 h6 dt",
    CELL: "td th",
    BREAK: "br",
    META: "meta link base title",
    FRAME: "frame iframe",
}
_BLANK = LexborHTMLParser("")
TAG_IDS = {tag: _BLANK.create_node(tag).tag_id for tags in _TAGS.values() for tag in tags.split()}
KINDS = {TAG_IDS[tag]: kind for kind, tags in _TAGS.items() for tag in tags.split()}
TEXT_ID = 2  # LXB_TAG__TEXT
