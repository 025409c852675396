"""Pages as sparse unit vectors of stems, cheap enough to make for every page."""

import re
from array import array
from collections import Counter
from collections.abc import Sequence

import numpy as np
import Stemmer
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS as STOP_WORDS
from sklearn.preprocessing import normalize

from categorizer.document import Document

_WORD = re.compile(r"[^\W\d_]{2,}")


class _Columns(dict[str, int]):
    """The column of each word, which it shares with the others of its stem. Column 0 takes the stop words."""

    def __init__(self) -> None:
        super().__init__(dict.fromkeys(STOP_WORDS, 0))
        self.stems: dict[str, int] = {"": 0}
        self._stemmer = Stemmer.Stemmer("english", 0)

    def __missing__(self, word: str) -> int:
        self[word] = self.stems.setdefault(self._stemmer.stemWord(word), len(self.stems))
        return self[word]


def term_vectors(documents: Sequence[Document]) -> csr_array:
    """(documents, stems), by TF-IDF. A stem that one page alone has links it to nothing, and is left out."""
    columns = _Columns()
    indices, counts, ends = array("i"), array("f"), array("i", [0])
    for document in documents:
        text = f"{document.title} {document.title} {document.description} {document.text}"
        found = Counter(map(columns.__getitem__, _WORD.findall(text.lower())))
        found.pop(0, None)
        indices.extend(found)
        counts.extend(found.values())
        ends.append(len(indices))
    vectors = csr_array(
        (np.asarray(counts), np.asarray(indices), np.asarray(ends)), (len(documents), len(columns.stems))
    )
    frequency = np.bincount(vectors.indices, minlength=vectors.shape[1])
    rarity = (np.log((len(documents) + 1) / np.maximum(frequency, 1)) * (frequency > 1)).astype(np.float32)
    vectors.data = (1 + np.log(vectors.data)) * rarity[vectors.indices]
    vectors.eliminate_zeros()
    return normalize(vectors, copy=False)
