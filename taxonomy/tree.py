"""A taxonomy drawn as a tree."""

from collections.abc import Iterator, Mapping

from taxonomy.graph import ROOT, Taxonomy
from taxonomy.text import name_key, one_line


def tree_lines(
    taxonomy: Taxonomy,
    counts: Mapping[str, int] | None = None,
    *,
    hide_empty: bool = False,
    depth: int | None = None,
    under: str = ROOT,
    ids: bool = False,
) -> list[str]:
    """A line for each category under each of its parents. Its own children are drawn only once.

    `counts` are printed as given. `hide_empty` leaves out the categories that have no count at or below them.
    """
    shown = set(taxonomy.ids)
    if hide_empty and counts is not None:
        shown = {id_ for id_ in shown if counts.get(id_)}
        shown.update(*map(taxonomy.ancestors, list(shown)))
    drawn: set[str] = set()

    def children(id_: str) -> list[str]:
        return sorted(shown.intersection(taxonomy.children(id_)), key=lambda i: (name_key(taxonomy[i].name), i))

    def draw(id_: str, parent: str, branch: str, indent: str, level: int) -> Iterator[str]:
        notes, below = [], []
        if others := [other for other in taxonomy[id_].parents if other != parent]:
            notes.append(f"{'under' if parent == ROOT else 'also under'} {taxonomy.names(others[:5])}")
            notes += [f"{len(others) - 5} more parents"] if len(others) > 5 else []
        if id_ in drawn:
            notes.append("subcategories shown above")
        elif (below := children(id_)) and depth is not None and level >= depth:
            notes.append(f"{len(below)} {'subcategory' if len(below) == 1 else 'subcategories'} not shown")
            below = []
        elif below:
            drawn.add(id_)
        label = taxonomy[id_].name + (f" [{id_}]" if ids else "")
        count = "" if counts is None else f"  {counts.get(id_, 0):,}"
        yield branch + one_line(label) + count + (f"  ({'; '.join(notes)})" if notes else "")
        for child in below:
            fork, rail = ("└── ", "    ") if child == below[-1] else ("├── ", "│   ")
            yield from draw(child, id_, indent + fork, indent + rail, level + 1)

    return [line for top in (children(ROOT) if under == ROOT else [under]) for line in draw(top, ROOT, "", "", 1)]
