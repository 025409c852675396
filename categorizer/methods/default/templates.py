"""Everything that a trained model holds, and its stored form."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from categorizer.methods.default import calibration, terms
from categorizer.methods.default.columns import Columns
from categorizer.methods.default.keywords import Keywords
from categorizer.methods.default.vectors import BLOCKS, Vectorizer
from categorizer.methods.default.vocabulary import Floats, Vocabulary
from taxonomy.errors import UserError
from taxonomy.graph import Category, Taxonomy


@dataclass(frozen=True)
class Templates:
    """A template is the sum of a column of `learned` and one of `written`, which are kept apart for edits."""

    columns: Columns
    vectorizer: Vectorizer
    learned: csr_array  # (features, columns)
    written: csr_array  # from names, keywords, descriptions and corrections
    trust: Floats  # (columns,): how much names, keywords and descriptions count
    curves: Floats

    @classmethod
    def assemble(
        cls, columns: Columns, vectorizer: Vectorizer, learned: csr_array | None, trust: Floats, curves: Floats
    ) -> Self:
        """Add what the taxonomy says to what was learned."""
        keywords = Keywords(columns.taxonomy)
        vectorizer = Vectorizer(keywords.added_to(vectorizer.vocabulary), vectorizer.weights)
        shape = (vectorizer.width, len(columns))
        learned = csr_array(shape, dtype=np.float32) if learned is None else learned.copy()
        learned.resize(shape)
        learned.data = learned.data.astype(np.float16).astype(np.float32)  # as it will be stored
        written = keywords.templates(vectorizer, columns, trust)
        written += keywords.corrections(vectorizer.vocabulary, columns, learned + written)
        return cls(columns, vectorizer, learned, written, trust, curves)

    def state(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        vocabulary = self.vectorizer.vocabulary
        values = {
            "terms": terms.VERSION,
            "parents": {category.id: category.parents for category in self.columns.taxonomy},
            "filing": self.columns.filing,
            "branches": self.columns.branches,
            "words": vocabulary.words,
        }
        arrays: dict[str, np.ndarray] = {
            "keys": vocabulary.keys,
            "rarity": vocabulary.rarity,
            "openers": vocabulary.openers,
            "fields": self.vectorizer.weights,
            "trust": self.trust,
            "curves": self.curves,
        }
        return values, arrays | _pack("learned", self.learned, np.float16) | _pack("written", self.written, np.float32)

    @classmethod
    def from_state(cls, values: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> Self:
        if values["terms"] != terms.VERSION:
            raise UserError("the model was made by a release that reads words differently; train it again")
        parents = msgspec.convert(values["parents"], dict[str, tuple[str, ...]])
        taxonomy = Taxonomy(Category(id_, id_, above) for id_, above in parents.items())
        columns = Columns(taxonomy, values["filing"], values["branches"])
        words = msgspec.convert(values["words"], list[str])
        vocabulary = Vocabulary(arrays["keys"], words, arrays["rarity"].reshape(len(words)), arrays["openers"])
        vectorizer = Vectorizer(vocabulary, arrays["fields"].reshape(len(BLOCKS)))
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise ValueError("a weight is not a number")
        learned, written = (_unpack(name, arrays, (vectorizer.width, len(columns))) for name in ("learned", "written"))
        curves = arrays["curves"].reshape(calibration.UNFITTED.shape)
        return cls(columns, vectorizer, learned, written, arrays["trust"].reshape(len(columns)), curves)


def _pack(name: str, matrix: csr_array, dtype: type) -> dict[str, NDArray[Any]]:
    matrix = matrix.sorted_indices()
    index = np.min_scalar_type(matrix.shape[1])
    return {
        f"{name} weights": matrix.data.astype(dtype),
        f"{name} columns": matrix.indices.astype(index),
        f"{name} counts": np.diff(matrix.indptr).astype(index),
    }


def _unpack(name: str, arrays: Mapping[str, NDArray[Any]], shape: tuple[int, int]) -> csr_array:
    edges = np.append(0, np.cumsum(arrays[f"{name} counts"], dtype=np.int64)).astype(np.int32)
    parts = (arrays[f"{name} weights"].astype(np.float32), arrays[f"{name} columns"].astype(np.int32), edges)
    matrix = csr_array(parts, shape=shape)
    matrix.check_format(full_check=True)  # scipy would read out of bounds
    return matrix
