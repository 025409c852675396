"""What a curator can ask for, as values to give to a workspace's `preview` and `apply`."""

from taxocrawl.operations.curating import Answer, Approve, Fold, Forbid, Pin, Reject, Reopen, Unpin
from taxonomy.edits import (
    Add,
    AddParent,
    DropParent,
    Merge,
    Move,
    Rename,
    Retire,
    SetDescription,
    SetKeywords,
    SetTerms,
    SetThreshold,
)

__all__ = [
    "Add",
    "AddParent",
    "Answer",
    "Approve",
    "DropParent",
    "Fold",
    "Forbid",
    "Merge",
    "Move",
    "Pin",
    "Reject",
    "Rename",
    "Reopen",
    "Retire",
    "SetDescription",
    "SetKeywords",
    "SetTerms",
    "SetThreshold",
    "Unpin",
]
