"""Synonyms and other senses of a category's key phrases, where NLTK's WordNet data is installed."""

from typing import Any

from categorizer.methods.semantic_graph.graphs import Domain, connect, connect_synonyms, nodes
from categorizer.methods.terms import as_phrase
from categorizer.text import STOP_WORDS, words

KIND_WEIGHT = 0.5  # from a word to a kind of it: just enough to activate it at the paper's threshold
MAX_KINDS = 20  # for each sense, so that a word such as "person" does not swamp its graph


def load_wordnet() -> Any | None:
    from nltk.corpus import wordnet

    try:
        wordnet.ensure_loaded()
    except LookupError:
        return None
    return wordnet


def add_senses(wordnet: Any, domain: Domain, key_phrases: list[str], context: set[str]) -> None:
    """Put each key phrase's sense that best fits `context` in the inside graph, and its other senses outside."""
    senses = {phrase: wordnet.synsets(phrase.replace(" ", "_"), "n") for phrase in key_phrases}
    # The commonest sense comes first, and wins a tie.
    meant = {
        phrase: max(found, key=lambda sense: len(_gloss(sense) & context - set(phrase.split())))
        for phrase, found in senses.items()
        if found
    }
    for graph, rival in ((domain.inside, domain.outside), (domain.outside, domain.inside)):
        taken = nodes(rival).union(domain.short_list)
        for phrase, own in meant.items():
            for sense in [own] if graph is domain.inside else [s for s in senses[phrase] if s not in meant.values()]:
                kinds = [name for kind in sorted(sense.hyponyms())[:MAX_KINDS] for name in _names(kind)]
                for name in (name for name in kinds if name not in taken):
                    connect(graph, phrase, name, KIND_WEIGHT)
                for name in (name for name in _names(sense) if name not in taken):
                    connect_synonyms(graph, phrase, name)


def _names(sense: Any) -> list[str]:
    phrases = (as_phrase(name.replace("_", " ")) for name in sense.lemma_names())
    return [phrase for phrase in phrases if phrase and phrase not in STOP_WORDS]


def _gloss(sense: Any) -> set[str]:
    related = (name for other in (sense, *sense.hypernyms(), *sense.topic_domains()) for name in _names(other))
    return set(words(" ".join([sense.definition(), *related]))) - STOP_WORDS
