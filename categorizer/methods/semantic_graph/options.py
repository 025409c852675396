"""The settings of the `semantic-graph` method. The sizes and the two spreading values are the paper's."""

from typing import Annotated

import msgspec

from categorizer.methods.per_category import Count, PhraseLength, PositiveFraction

MAX_SHORT_LIST = 200  # with MAX_EDGES, it bounds the table that spreading fills at 16 MB
MAX_EDGES = 10_000

Size = Annotated[int, msgspec.Meta(ge=0, le=1000)]


class SemanticGraphOptions(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    graphs: str = ""  # the path of a curator's file. Its content is saved in the model.
    build: bool = True  # build graphs for the categories that the file leaves out
    updates: Annotated[int, msgspec.Meta(ge=1, le=50)] = 10
    activation: Annotated[float, msgspec.Meta(ge=0, lt=1)] = 0.4  # a node with more energy than this is activated
    short_list: Annotated[int, msgspec.Meta(ge=1, le=MAX_SHORT_LIST)] = 24
    inside_terms: Size = 47
    outside_terms: Size = 103
    phrase_words: PhraseLength = 3
    search_hits: Count = 50  # stored pages that stand in for examples where there are none
    wordnet: bool = True  # where NLTK's copy is installed
    threshold: PositiveFraction = 0.5  # reached when the inside graph has more terms in the page
