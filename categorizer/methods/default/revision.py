"""Carries templates over to an edited taxonomy, learning only the categories that are new or have new examples."""

from collections.abc import Callable, Collection, Sequence

import numpy as np
from scipy.sparse import csr_array

from categorizer.document import Document
from categorizer.folds import lot
from categorizer.methods.default.columns import Columns
from categorizer.methods.default.keywords import KEYWORD_TRUST, Keywords
from categorizer.methods.default.solver import Solver
from categorizer.methods.default.templates import Templates
from categorizer.methods.default.vectors import Vectorizer
from categorizer.methods.default.vocabulary import Floats, Vocabulary
from categorizer.model import Corpus
from taxonomy.graph import Taxonomy

MOST_OTHERS = 3000  # examples of other categories, and as many stored pages, to tell a category from
NEW_TERMS = 3000  # of a category's examples, the commonest terms join the vocabulary
PAGE_IMPORTANCE = 0.3  # a stored page is only presumed not to belong
LIKE_AN_EXAMPLE = 0.5  # and no longer once its margin is this share of the examples' median
GIVEN_UP = 2  # times a moved category's template: at 1, a sixth of its pages on schools still match the old parent


def revise(old: Templates, taxonomy: Taxonomy, corpus: Callable[[], Corpus], relearn: Collection[str]) -> Templates:
    before = old.columns.taxonomy
    wanted = {id_ for id_ in taxonomy.ids if id_ not in before} | set(filter(None, map(taxonomy.current, relearn)))
    material = corpus() if wanted else Corpus()
    examples = material.examples_in(taxonomy)
    wanted &= {id_ for example in examples for id_ in example.categories}

    sources = _sources(old.columns, taxonomy, wanted)
    columns = Columns(taxonomy, *([id_ for id_, _ in group] for group in sources))
    origins = [origin for group in sources for _, origin in group]
    trust = np.array([1 if origin is None else old.trust[origin] for origin in origins], np.float32)
    learned, vectorizer = old.learned @ _carried(old.columns, columns, origins), old.vectorizer
    if old.learned.nnz:
        # What was learned only adds to the keywords, so a merged category's template is kept whole, with its own.
        merged = [(o, c, 1) for c, o in enumerate(origins) if o is not None and old.columns.owners[o] not in taxonomy]
        learned += old.written @ _ones(merged, len(old.columns), columns)
        trust[[column for _, column, _ in merged]] = 0
    if wanted:
        fresh = [column for column, id_ in enumerate(columns.filing) if id_ in wanted]
        trust[fresh] = KEYWORD_TRUST
        vectorizer, templates = _learn(vectorizer, columns, fresh, Corpus(examples, material.pages))
        learned.resize((vectorizer.width, len(columns)))
        learned += templates @ _ones([(index, column, 1) for index, column in enumerate(fresh)], len(fresh), columns)
    return Templates.assemble(columns, vectorizer, learned, trust, old.curves)


Source = tuple[str, int | None]  # a column's category, and the old column that it continues


def _sources(old: Columns, taxonomy: Taxonomy, wanted: Collection[str]) -> tuple[list[Source], list[Source]]:
    """The filing columns and the branch columns of the edited taxonomy."""
    filing: list[Source] = []
    branches: list[Source] = []
    for column, former in enumerate(old.owners):
        if (id_ := taxonomy.current(former)) is None:
            continue
        # A leaf that has gained children speaks for them all, and must not compete with them.
        was_wide = column >= len(old.filing) or (former == id_ and old.taxonomy.is_leaf(former))
        if was_wide and not taxonomy.is_leaf(id_):
            branches.append((id_, column))
        elif id_ not in wanted:
            filing.append((id_, column))
    filed, branched = {id_ for id_, _ in filing}, {id_ for id_, _ in branches}
    filing += [(id_, None) for id_ in taxonomy.ids if id_ in wanted or (taxonomy.is_leaf(id_) and id_ not in filed)]
    branches += [(id_, None) for id_ in taxonomy.ids if not taxonomy.is_leaf(id_) and id_ not in branched]
    return filing, branches


def _carried(old: Columns, new: Columns, origins: Sequence[int | None]) -> csr_array:
    """(old columns, new columns). A branch gives up the templates of the categories that moved out of it."""
    entries = [(origin, column, 1) for column, origin in enumerate(origins) if origin is not None]
    continued = {origin: column for origin, column, _ in entries}
    for column, former in enumerate(old.filing):
        if id_ := new.taxonomy.current(former):
            still_in = {id_, *new.taxonomy.ancestors(id_)}
            for ancestor in sorted(old.taxonomy.ancestors(former)):
                if new.taxonomy.current(ancestor) not in still_in:
                    wide = (c for c in old.owned_by(ancestor) if c >= len(old.filing) and c in continued)
                    entries += [(column, continued[c], -GIVEN_UP) for c in wide]
    return _ones(entries, len(old), new)


def _ones(entries: Sequence[tuple[int, int, int]], rows: int, columns: Columns) -> csr_array:
    row, column, sign = np.array(entries, np.int32).reshape(-1, 3).T
    return csr_array((sign.astype(np.float32), (row, column)), shape=(rows, len(columns)))


def _learn(vectorizer: Vectorizer, columns: Columns, fresh: list[int], corpus: Corpus) -> tuple[Vectorizer, csr_array]:
    """A vectorizer that knows the examples' terms, and the templates of the columns `fresh`."""
    ids = {columns.owners[column] for column in fresh}
    ordered = sorted(corpus.examples, key=lambda example: lot(example.document))
    own = [example for example in ordered if example.categories & ids]
    examples = own + [example for example in ordered if not example.categories & ids][:MOST_OTHERS]
    pages = sorted((page for page in corpus.pages if not page.hub), key=lot)[:MOST_OTHERS]

    keywords = Keywords(columns.taxonomy)
    vocabulary = _with_terms(keywords.added_to(vectorizer.vocabulary), [e.document for e in own], NEW_TERMS * len(ids))
    vectorizer = Vectorizer(vocabulary, vectorizer.weights)
    vectors = vectorizer.vectors([*(example.document for example in examples), *pages])
    written = keywords.templates(vectorizer, columns, np.full(len(columns), KEYWORD_TRUST, np.float32))
    offsets = (vectors @ written[:, fresh]).toarray()
    targets = np.zeros_like(offsets)
    targets[: len(examples)] = [[columns.owners[c] in example.categories for c in fresh] for example in examples]
    importance = np.repeat(np.array([1, PAGE_IMPORTANCE], np.float32), [len(examples), len(pages)])

    def margins(templates: csr_array) -> Floats:
        return (vectors @ templates).toarray() + offsets

    def typical(margins: Floats, share: float) -> Floats:
        return np.nanquantile(np.where(targets > 0, margins, np.nan), share, axis=0)

    templates = Solver(vectors, importance).templates(targets, offsets)
    first = margins(templates)
    importance[len(examples) :] *= (first < LIKE_AN_EXAMPLE * typical(first, 0.5))[len(examples) :].all(axis=1)
    templates = Solver(vectors, importance).templates(targets, offsets)
    # The other columns have not learned to leave these pages alone, so this one must be as strong as they can be.
    templates.data *= np.clip(1 / np.maximum(typical(margins(templates), 0.25), 1e-3), 1, 3)[templates.indices]
    return vectorizer, templates


def _with_terms(vocabulary: Vocabulary, documents: Sequence[Document], most: int) -> Vocabulary:
    found = Vocabulary.learn(documents)
    return vocabulary.extended(found.keys[:most], found.words, found.keys[:0])
