"""What a discovery method finds, before it is named."""

from dataclasses import dataclass

from categorizer.discovery.hierarchy import Rows
from categorizer.discovery.proposal import Kind


@dataclass(frozen=True)
class Group:
    rows: Rows  # its pages, most typical first
    kind: Kind
    parents: tuple[str, ...]
    score: float
    extends: str | None = None
    words: tuple[str, ...] = ()  # from a method that has its own way to describe a group
