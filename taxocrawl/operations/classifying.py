"""Labelling pages without storing them. Only the functions that take a workspace need Redis."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from catalog.page import Page
from catalog.urls import normalize, origin_of, site_of
from categorizer.document import LinkContext
from categorizer.label import Decisions, Label
from categorizer.labeller import Labeller
from crawler.extraction import extract, page_from_html, page_from_text
from taxonomy.errors import UserError
from taxonomy.text import quoted

if TYPE_CHECKING:
    from crawler.download.rules import FetchRules
    from taxocrawl.workspace import Workspace

_NOWHERE = "http://page.invalid/"  # the base of a page that has no URL; the model is not shown it
_MOST_REFRESHES = 5
UNFIT_REASONS = {
    "noindex": "it asks not to be indexed",
    "soft-404": "it answers 200 but says that there is no such page",
    "bot-wall": "it is a check against robots, which taxocrawl does not try to pass",
    "parked": "it is a parked or for-sale domain",
    "unsupported": "it is not HTML, PDF or plain text",
    "empty": "it has no title, text or inbound links",
    "redirect": "it only sends its reader on to another page",
}


class Classification(msgspec.Struct):
    """The fields are those of a record."""

    url: str  # empty if the page came without one
    title: str
    language: str
    labels: list[Label] = []
    candidates: list[Label] = []
    ancestors: list[str] = []
    paths: list[str] = []
    negative_of: list[str] = []
    unfit: str = ""  # why a crawl would make no record of it, such as "bot-wall"; it then has no labels
    explanation: str = ""  # the same in words


class NotFetched(UserError):
    """`reason` is a short name, such as "robots", "private-address" or "http-404"."""

    def __init__(self, url: str, reason: str, detail: str) -> None:
        super().__init__(f"cannot fetch {url}: {detail}")
        self.reason = reason


def classify_texts(labeller: Labeller, texts: Iterable[str], titles: Iterable[str] = ()) -> list[Classification]:
    titles = iter(titles)
    return classify_pages(labeller, [page_from_text(_NOWHERE, text, next(titles, "")) for text in texts])


def classify_html(labeller: Labeller, sources: Iterable[str | bytes], urls: Iterable[str] = ()) -> list[Classification]:
    urls = iter(urls)
    return classify_pages(labeller, [read_page(source, next(urls, ""), "text/html") for source in sources])


def classify_pages(
    labeller: Labeller,
    pages: Sequence[Page],
    inbound: Sequence[Sequence[LinkContext]] | None = None,
    decisions: Sequence[Decisions | None] | None = None,
) -> list[Classification]:
    results, fit, documents = [], [], []
    for n, page in enumerate(pages):
        url, links = "" if page.url == _NOWHERE else page.url, inbound[n] if inbound else ()
        unfit = "redirect" if page.redirect else page.unfit or ("" if page.title or page.text or links else "empty")
        explanation = UNFIT_REASONS.get(unfit, unfit)
        results.append(Classification(url, page.title, page.language, unfit=unfit, explanation=explanation))
        if not unfit:
            fit.append(n)
            documents.append(msgspec.structs.replace(page.document(url and site_of(url), links), url=url))
    for n, found in zip(fit, labeller.label(documents, decisions and [decisions[n] for n in fit]), strict=True):
        result = results[n]
        result.labels, result.candidates = found.labels, found.candidates
        result.ancestors, result.paths, result.negative_of = found.ancestors, found.paths, found.negative_of
    return results


def classify_known(workspace: "Workspace", pages: Sequence[Page]) -> list[Classification]:
    """With the workspace's model, and the inbound links and decisions that it holds for the pages' URLs."""
    from catalog.keys import page_id
    from catalog.pages.attached import read_attached
    from catalog.pages.filing import combined_decisions

    urls = [page.url for page in pages]
    ids = [id_ or page_id(url) for id_, url in zip(workspace.catalog.records.resolve(urls), urls, strict=True)]
    attached = read_attached(workspace.catalog.store, set(ids))
    inbound = [attached[id_].inbound.contexts() for id_ in ids]
    decisions = [combined_decisions(attached[id_].decisions) for id_ in ids]
    return classify_pages(workspace_labeller(workspace), pages, inbound, decisions)


def classify_url(
    workspace: "Workspace", url: str, rules: "FetchRules | None" = None, *, trusted: bool
) -> Classification:
    return classify_known(workspace, [fetch(url, rules, trusted=trusted)])[0]


def read_page(source: str | bytes, url: str = "", content_type: str = "") -> Page:
    """A string is HTML. Bytes are read as a crawl reads a response: as HTML, PDF or plain text."""
    url = _web_url(url) if url else _NOWHERE
    return page_from_html(url, source) if isinstance(source, str) else extract(url, source, content_type)


def fetch(url: str, rules: "FetchRules | None" = None, *, trusted: bool) -> Page:
    """Only a `trusted` URL may be at a private address. This blocks, so a coroutine calls it in a thread."""
    from crawler.download.errors import FetchError
    from crawler.download.rules import FetchRules
    from crawler.download.single import fetch_page

    first = url = _web_url(url)
    for _ in range(_MOST_REFRESHES + 1):
        try:
            reply = fetch_page(
                url, rules or FetchRules(user_agent()), trusted=trusted and origin_of(url) == origin_of(first)
            )
        except FetchError as error:
            raise NotFetched(url, error.reason, error.detail) from None
        headers = reply.headers
        page = extract(
            _web_url(reply.url), reply.body, headers.get("content-type", ""), headers.get("x-robots-tag", "")
        )
        if not 200 <= reply.status < 300 and page.unfit != "bot-wall":
            raise NotFetched(url, f"http-{reply.status}", f"the server answered {reply.status}")
        if not page.redirect:
            break
        url = page.redirect
    return page


def user_agent() -> str:
    from importlib.metadata import version

    return f"taxocrawl/{version('taxocrawl')}"


def workspace_labeller(workspace: "Workspace") -> Labeller:
    """A workspace with no taxonomy is lent the starter one, and stays as it is."""
    return workspace.catalog.versions.labeller()[1] or starter_labeller()


def file_labeller(path: Path) -> Labeller:
    """From a file that `model export` wrote."""
    from taxocrawl.operations.models import read_model_file

    return Labeller(*read_model_file(path))


@cache
def starter_labeller() -> Labeller:
    from categorizer.methods import DEFAULT_METHOD, model_class
    from categorizer.model import Corpus
    from taxonomy.starter import starter_taxonomy

    taxonomy = starter_taxonomy()
    return Labeller(taxonomy, model_class(DEFAULT_METHOD).fit(taxonomy, Corpus()))


def _web_url(text: str) -> str:
    url = normalize(text.strip())
    if url is None:
        raise UserError(f"{quoted(text)} is not an http or https URL")
    return url
