"""Splits examples into folds, to be held out in turn."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal

import numpy as np
import xxhash
from numpy.typing import NDArray

from categorizer.document import Document
from categorizer.model import Example
from taxonomy.errors import UserError

FOLDS = 5
LEAST_GROUPS = 3
LEAST_COVERED = 0.8  # the share of examples whose categories must be in another fold too, for "auto" to keep groups

Grouping = Literal["auto", "group", "site", "page"]


def assign_folds(examples: Sequence[Example], count: int = FOLDS, by: Grouping = "auto") -> NDArray[np.intp]:
    """Each example's fold, whatever their order.

    "auto" keeps groups together, or else sites, unless that would leave categories with nothing to learn from.
    """
    if by == "page":
        order = sorted(range(len(examples)), key=lambda i: (sorted(examples[i].categories), lot(examples[i].document)))
        return np.argsort(order).astype(np.intp) % count
    keys = [(by != "site" and e.group) or (by != "group" and e.document.site) or "" for e in examples]
    sizes, loads, fold_of = Counter(keys), [0] * count, {}
    for key in sorted(sizes, key=lambda key: (-sizes[key], xxhash.xxh3_64_intdigest(key.encode()))):
        fold_of[key] = loads.index(min(loads))
        loads[fold_of[key]] += sizes[key]
    folds = np.array([fold_of[key] for key in keys], np.intp)
    if by == "auto":
        usable = len(sizes) >= LEAST_GROUPS and learnable(examples, folds).mean() >= LEAST_COVERED
        return folds if usable and 2 * max(loads) <= len(examples) else assign_folds(examples, count, "page")
    if len(sizes) < 2:
        raise UserError(f"folds by {by} need examples from two {by}s or more")
    return folds


def learnable(examples: Sequence[Example], folds: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Whether all of an example's categories have examples in another fold."""
    seen_in = defaultdict(set)
    for example, fold in zip(examples, folds.tolist(), strict=True):
        for id_ in example.categories:
            seen_in[id_].add(fold)
    return np.array([all(len(seen_in[id_]) > 1 for id_ in example.categories) for example in examples], bool)


def lot(document: Document) -> int:
    """A page's place in a fixed shuffle."""
    return xxhash.xxh3_64_intdigest((document.url or document.title + document.text).encode(errors="replace"))
