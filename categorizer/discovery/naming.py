"""Name a group by the phrases that best tell its pages from others, as Glover et al. (2002) name clusters."""

import re
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS as STOP_WORDS

from categorizer.document import Document
from categorizer.entropy import expected_entropy_loss
from categorizer.phrases import BREAK, find_phrases


def ranked_phrases(members: Sequence[Document], others: Sequence[Document]) -> list[str]:
    words = [
        [BREAK if w in STOP_WORDS else w for w in re.findall(r"[^\W\d_]+", f"{d.title} {d.text}".lower())]
        for d in (*members, *others)
    ]
    phrases, presence = find_phrases(words)
    positive = np.arange(len(words)) < len(members)
    favours = presence[: len(members)].mean(axis=0) >= presence.mean(axis=0)
    return [phrases[i] for i in np.argsort(-expected_entropy_loss(presence, positive) * favours, kind="stable")[:12]]
