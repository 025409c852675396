"""The most that is read of a page, and the most that each of its fields holds."""

MAX_HTML_BYTES = 5_000_000  # also for plain text; the rest is ignored
MAX_TAGS = 40_000  # twice as many as on the largest of 400 pages of today's web
MAX_PDF_PAGES = 30
MAX_PDF_SECONDS = 5  # of CPU time
MAX_PDF_MEMORY_BYTES = 2**30
MAX_LINKS = 2000
MAX_URL_CHARS = 8000  # the length that RFC 9110 asks every server to accept

MAX_TEXT_CHARS = 100_000
MAX_TITLE_CHARS = 300
MAX_DESCRIPTION_CHARS = 1000
MAX_PHRASES_CHARS = 4000  # all of a page's headings, or all of its emphasis
MAX_PHRASE_CHARS = 120  # one heading above a link, or one emphasized phrase
MAX_ANCHOR_CHARS = 200
