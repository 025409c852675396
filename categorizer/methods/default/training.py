"""`train` for the default method: learn without some examples, to calibrate and measure, and then with them all."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, vstack

from categorizer.document import Document
from categorizer.encoder import Encoder, opening
from categorizer.folds import FOLDS, assign_folds, learnable, lot
from categorizer.labeller import Labeller
from categorizer.methods.default import calibration
from categorizer.methods.default.background import Background
from categorizer.methods.default.columns import Columns
from categorizer.methods.default.field_weights import learn_field_weights
from categorizer.methods.default.keywords import KEYWORD_TRUST, Keywords
from categorizer.methods.default.prototypes import Prototypes
from categorizer.methods.default.solver import Solver
from categorizer.methods.default.teacher import Opinions, Rows, Teacher, example_trust, rare_lift
from categorizer.methods.default.templates import Templates
from categorizer.methods.default.vectors import Vectorizer
from categorizer.methods.default.vocabulary import Floats, Vocabulary
from categorizer.model import Corpus, Model
from categorizer.quality import Quality, measure
from taxonomy.graph import Taxonomy

ENCODED_CHARS = 3_600_000  # about 6,000 long pages or 25,000 short ones: two minutes of one core
CHARS_READ = 600  # roughly what the encoder's 128 tokens hold
MOST_CELLS = 12_000_000  # pages times columns: the teacher holds several arrays of this size
FOLD_WORK = 200_000_000  # nonzeros times columns, over all held-out rounds: about ten seconds
LEAST_HELD_OUT, ENOUGH_HELD_OUT = 10, 2000
LEAST_PAGES = 20  # fewer stored pages teach nothing
GUESS_IMPORTANCE = 0.5  # of a stored page, against an example. It gains up to 1 as the teacher gains examples.


def train(
    taxonomy: Taxonomy, corpus: Corpus, teach: bool, model_of: Callable[[Templates], Model]
) -> tuple[Templates, Quality | None]:
    course = _Course(taxonomy, corpus, corpus.encoder if teach else None)
    examples, folds = course.examples, course.folds
    affordable = FOLD_WORK // (course.vectors.nnz * len(course.columns) + 1)
    rounds = np.unique(folds)[: max(1, min(affordable, FOLDS * ENOUGH_HELD_OUT // (len(examples) + 1)))]
    usable = learnable(examples, folds)
    splits = [(np.flatnonzero(folds != fold), np.flatnonzero((folds == fold) & usable)) for fold in rounds]
    if sum(len(held) for _, held in splits) < LEAST_HELD_OUT:
        splits = []
    corpus.report(f"Learning templates from {len(examples):,} examples and {len(course.pages):,} other pages")
    everything = np.arange(len(examples))
    taught = course.teach([*splits, (everything, everything[:0])])
    if not splits:
        return course.learn(everything, taught[-1], calibration.UNFITTED), None

    trials = [
        course.learn(known, pages, calibration.UNFITTED) for (known, _), pages in zip(splits, taught, strict=False)
    ]
    held_out = [held for _, held in splits]
    curves = course.calibrate(trials, held_out)
    labellings = []
    for trial, held in zip(trials, held_out, strict=True):
        labeller = Labeller(taxonomy, model_of(replace(trial, curves=curves)))
        labellings += labeller.label([examples[row].document for row in held])
    quality = measure(taxonomy, [examples[row].categories for row in np.concatenate(held_out)], labellings)
    return course.learn(everything, taught[-1], curves), quality


class _Course:
    """The rows that templates are learned from: the examples, then the stored pages that the teacher will label."""

    def __init__(self, taxonomy: Taxonomy, corpus: Corpus, encoder: Encoder | None) -> None:
        self.examples = sorted(corpus.examples_in(taxonomy), key=lambda example: lot(example.document))
        self.folds = assign_folds(self.examples)
        self.columns = Columns.of(taxonomy, {id_ for example in self.examples for id_ in example.categories})
        self.targets = self.columns.targets(example.categories for example in self.examples)
        documents = [example.document for example in self.examples]
        stored = sorted((page for page in corpus.pages if not page.hub), key=lot)
        most = MOST_CELLS // len(self.columns)
        room = ENCODED_CHARS - min(_cost(stored).sum(), ENCODED_CHARS // 4)
        self._encoded = min(int((np.cumsum(_cost(documents)) <= room).sum()), most)
        room = ENCODED_CHARS - _cost(documents[: self._encoded]).sum()
        self.pages = stored[: min(int((np.cumsum(_cost(stored)) <= room).sum()), most)]

        keywords = Keywords(taxonomy)
        vocabulary = keywords.added_to(Vocabulary.learn([*documents, *self.pages]))
        weights = learn_field_weights(vocabulary, documents, self.targets, self.folds)
        if encoder is None or len(self.pages) < LEAST_PAGES:
            encoder, self.pages = None, []
        self._vectorizer = Vectorizer(vocabulary, weights)
        self.vectors = self._vectorizer.vectors([*documents, *self.pages])
        written = keywords.templates(self._vectorizer, self.columns, np.ones(len(self.columns), np.float32))
        self._keyword_margins = (self.vectors @ written).toarray()
        self._page_rows = len(documents) + np.arange(len(self.pages))
        self._teacher = None
        if encoder:
            embeddings = encoder.encode_documents([*documents[: self._encoded], *self.pages], corpus.report)
            rows = np.append(np.arange(self._encoded), self._page_rows)
            prototypes = Prototypes(encoder, self.columns, embeddings, self.vectors[rows], self._keyword_margins[rows])
            self._teacher = Teacher(self.columns, embeddings, self._encoded, prototypes)

    def teach(self, splits: Sequence[tuple[Rows, Rows]]) -> list[Floats]:
        """For each (known, held out) pair of example rows, the targets of the stored pages."""
        if self._teacher is None:
            return [self.targets[:0]] * len(splits)
        held_out = [held[held < self._encoded] for _, held in splits]
        opinions = [
            self._opinions(self._teacher, known, held) for (known, _), held in zip(splits, held_out, strict=True)
        ]
        if len(rows := np.concatenate(held_out)):
            margins = [said.margins[:, len(self.pages) :] for said in opinions]
            self._teacher.tune(np.concatenate(margins, axis=1), self.targets[rows])
        return [self._teacher.targets(said.of(slice(len(self.pages)))) for said in opinions]

    def learn(self, known: Rows, taught: Floats, curves: Floats) -> Templates:
        guessed = GUESS_IMPORTANCE + example_trust(self.targets[known])[self.columns.groups[0]].mean()
        importance = np.repeat([1, guessed], [len(known), len(taught)])
        rows, targets = np.append(known, self._page_rows), np.vstack((self.targets[known], taught))
        learned, trust = self._solve(rows, targets, importance)
        return Templates.assemble(self.columns, self._vectorizer, learned, trust, curves)

    def calibrate(self, trials: Sequence[Templates], held_out: Sequence[Rows]) -> Floats:
        """The curves, from each trial's margins for the examples that it was learned without."""
        background = self._background(self.vectors[: len(self.examples)], self.targets)
        margins, off_topic = [], []
        for trial, held in zip(trials, held_out, strict=True):
            weights = trial.learned + trial.written
            margins.append((self.vectors[held] @ weights).toarray())
            off_topic.append((background.of(held) @ weights).toarray())
        targets = self.targets[np.concatenate(held_out)]
        return calibration.fit_curves(np.vstack(margins), targets, self.columns, np.vstack(off_topic))

    def _background(self, vectors: csr_array, targets: Floats) -> Background:
        return Background(vectors, targets, self.columns, self._vectorizer.vocabulary)

    def _opinions(self, teacher: Teacher, known: Rows, held: Rows) -> Opinions:
        asked = np.append(self._page_rows, held)
        learned, trust = self._solve(known, self.targets[known], np.ones(len(known)))
        word_margins = (self.vectors[asked] @ learned).toarray() + self._keyword_margins[asked] * trust
        known = known[known < self._encoded]
        asked = np.append(self._encoded + np.arange(len(self.pages)), held)
        return teacher.opinions(known, self.targets[known], asked, word_margins)

    def _solve(self, rows: Rows, targets: Floats, importance: np.ndarray) -> tuple[csr_array, Floats]:
        """The learned part of the templates, and the trust in the written part."""
        pages = targets.sum(axis=0)
        trust = (KEYWORD_TRUST + (1 - KEYWORD_TRUST) / (1 + pages)).astype(np.float32)
        lift = rare_lift(targets, self.columns)
        vectors = self.vectors[rows]
        off_topic = self._background(vectors, targets).sample()
        below = ((0, off_topic.shape[0]), (0, 0))
        importance = np.pad(importance, below[0], constant_values=1).astype(np.float32)
        solver = Solver(vstack((vectors, off_topic), "csr"), importance)
        learned = solver.templates(np.pad(targets, below), np.pad(self._keyword_margins[rows] * trust, below))
        learned.data *= lift[learned.indices]
        return learned, np.where(pages > 0, trust * lift, 1).astype(np.float32)


def _cost(documents: Sequence[Document]) -> np.ndarray:
    return np.array([min(len(opening(document)), CHARS_READ) for document in documents], int)
