"""The words and phrases that the papers' methods read from a page or a category."""

from collections.abc import Iterable

from categorizer.document import Document
from categorizer.phrases import BREAK, LONGEST
from categorizer.text import content_words, words
from taxonomy.graph import Category


def separate_words(texts: Iterable[str]) -> list[str]:
    """The words of the texts, with a break after each text."""
    found = []
    for text in texts:
        found += words(text)
        found.append(BREAK)
    return found


def page_words(document: Document) -> list[str]:
    return separate_words((document.title, document.text))


def as_phrase(text: str) -> str:
    """`text` as a phrase is spelled in a `PhraseIndex`, or nothing if it has too many words."""
    found = words(text)
    return " ".join(found) if len(found) <= LONGEST else ""


def key_phrases(category: Category) -> list[str]:
    """The words of the category's name, and its keywords."""
    keywords = (phrase for keyword in category.keywords for phrase in _phrases(keyword))
    return list(dict.fromkeys([*content_words(category.name), *keywords]))


def phrase_terms(category: Category) -> dict[str, float]:
    return {phrase: weight for term, weight in category.terms.items() for phrase in _phrases(term)}


def _phrases(text: str) -> list[str]:
    """A text that is too long for one phrase stands for each of its words."""
    return [phrase] if (phrase := as_phrase(text)) else content_words(text)
