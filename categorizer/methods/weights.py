"""Templates as dictionaries of weighted terms: correcting them, ranking them and making a matrix of them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from categorizer.model import Reason


def weight_matrix(templates: Sequence[Mapping[str, float]]) -> tuple[list[str], csr_array]:
    """Every term of the templates, and their weights as (terms, templates)."""
    rows: dict[str, int] = {}
    places = [rows.setdefault(term, len(rows)) for template in templates for term in template]
    columns = np.repeat(np.arange(len(templates)), [len(template) for template in templates])
    weights = np.array([weight for template in templates for weight in template.values()], np.float32)
    return list(rows), csr_array((weights, (np.array(places, int), columns)), shape=(len(rows), len(templates)))


def corrected(template: Mapping[str, float], terms: Mapping[str, float], least: float = 0) -> dict[str, float]:
    """The template under a curator's terms, of which 1 stands for its strongest weight, or for `least` if greater."""
    strongest = max(least, max(template.values(), default=0)) or 1
    merged = {**template, **{term: weight * strongest for term, weight in terms.items()}}
    return {term: weight for term, weight in merged.items() if weight}


def strongest(values: NDArray[Any], limit: int) -> NDArray[np.intp]:
    """The places of the `limit` greatest values above zero, greatest first. The earlier place wins a tie."""
    places = np.flatnonzero(values > 0)
    return places[np.argsort(-values[places], kind="stable")[:limit]]


def weightiest_first(reasons: Iterable[Reason]) -> list[Reason]:
    return sorted(reasons, key=lambda reason: (-reason.weight, reason.term))
