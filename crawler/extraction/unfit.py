"""Recognize pages that answer 200 but stand in for the page asked for: soft 404s, bot walls and parked domains.

Each is short and says what it is, in its title or first lines. An article about them is long, or says so in passing.
"""

import re

_MAX_CHARS = 1500  # of main text
_MAX_NOTICE_CHARS = 600  # below this, a telling sentence is enough, whatever the title

_TITLE_PARTS = re.compile(r"\s[-–—·»:]++\s|\|")  # between the page's name and the site's
_INTERJECTION = re.compile(r"(?:oops|whoops|sorry|error)[!,.:]++ ")
_BARE_HOST = re.compile(r"[\w-]++(?:\.[\w-]++)++")
_QUOTATION = re.compile(r'["“«][^"“”«»\n]++["”»]')
_TITLES = re.compile(
    r"(?P<soft_404>(?:(?:http |error )*+(?:404|410)(?: error)?\W*+)?"
    r"(?:(?:page|file|document|article|product|url|content) (?:was )?not found|not found|nothing (?:was )?found"
    r"|(?:this |that |the )?page (?:does not exist|doesn.t exist|(?:cannot|can.t|could not) be found)"
    r"|seite nicht gefunden|page (?:non trouvée|introuvable)|página no encontrada|página não encontrada"
    r"|pagina (?:non trovata|niet gevonden)|страница не найдена|ページが見つかりません|页面不存在)(?: \(?404\)?)?"
    r"|(?:http |error )++(?:404|410)|404 (?:error|page))"
    r"|(?P<bot_wall>just a moment|attention required|access denied|access to this page has been denied"
    r"|are you (?:a )?(?:human|robot)|(?:robot|bot|browser) check|(?:human|bot) verification|one more step"
    r"|pardon our interruption|checking your browser|ddos-guard|making sure you.re not a bot|403 forbidden"
    r"|verify(?:ing)? (?:that )?you are (?:a )?human|request rejected|security checkpoint)"
    r"|(?P<parked>(?:(?:this|the) (?:domain|website)(?: name)?|domain(?: name)?|[\w-]++(?:\.[\w-]++)++)"
    r" (?:is |may be )?(?:for sale|parked|has expired|expired)|parked domain|buy this domain"
    r"|welcome to nginx|apache2 \w+ default page|account suspended)"
)
# Each pattern is tried only if one of its words is there, which is far quicker to learn.
_SENTENCES = (
    (
        "bot-wall",
        ("human", "browser", "robot", "javascript", "traffic", "incapsula", "connection"),
        re.compile(
            r"(?:verify|verifying|confirm|prove) (?:that )?you(?: are|.re) (?:a human|human|not a (?:ro)?bot)"
            r"|checking (?:your browser|if the site connection is secure)|enable javascript and cookies to continue"
            r"|unusual traffic from your|incapsula incident id|review the security of your connection"
            r"|made us think you were a bot|make sure you.re not a robot"
        ),
    ),
    (
        "parked",
        ("domain", "parked"),
        re.compile(
            r"(?:this domain|the domain(?: name)? [\w.-]++)(?: name)? (?:is|may be|might be)"
            r" (?:for sale|parked|available for (?:sale|purchase))"
            r"|buy this domain|this (?:web )?page is parked|this domain (?:name )?has expired"
        ),
    ),
    (
        "soft-404",
        ("found", "exist", "find", "longer"),
        re.compile(
            r"(?:page|url|file) (?:that )?you(?: are|.re| were| have)? (?:looking for|requested)"
            r" (?:could not|couldn.t|cannot|can.t|was not|wasn.t|does not|doesn.t|no longer|is no longer)"
            r"|the requested (?:url|page) (?:\S+ )?(?:was not|could not be) found"
            r"|we (?:could not|couldn.t|cannot|can.t) (?:seem to )?find (?:the|that|this) page"
        ),
    ),
)


def unfit_reason(title: str, text: str) -> str:
    """One of "soft-404", "bot-wall" and "parked", or an empty string for a real page."""
    if len(text) > _MAX_CHARS:
        return ""
    text = text.lower()
    for heading in (title.lower(), text.partition("\n")[0][:100]):
        if heading == "404":
            return "soft-404"
        for part in _TITLE_PARTS.split(heading):
            if (match := _TITLES.fullmatch(_INTERJECTION.sub("", part).strip(" .!?…"))) and match.lastgroup:
                return match.lastgroup.replace("_", "-")
    if len(text) <= _MAX_NOTICE_CHARS or _BARE_HOST.fullmatch(title):
        for reason, words, sentence in _SENTENCES:
            if any(word in text for word in words) and sentence.search(_QUOTATION.sub("", text)):
                return reason
    return ""
