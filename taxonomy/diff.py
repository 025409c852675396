"""Comparing versions of a taxonomy: what changed, undoing a change, and taking in a revised file."""

from collections.abc import Iterator, Set
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from taxonomy.errors import UserError
from taxonomy.graph import Category, GraphError, Taxonomy
from taxonomy.text import quoted

Kind = Literal["added", "removed", "renamed", "moved", "merged", "changed"]


class Difference(msgspec.Struct, frozen=True):
    kind: Kind
    id: str
    name: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.kind} {self.name} ({self.id}){': ' if self.detail else ''}{self.detail}"


def diff(old: Taxonomy, new: Taxonomy) -> list[Difference]:
    """What became of the categories of `old`, then those that `new` adds. The order of a list does not count."""
    found = [Difference(kind, c.id, c.name, detail) for c in old for kind, detail in _changes(c, old, new)]
    for category in new:
        if category.id not in old:
            again = ", back from retirement" if category.id in old.retired else ""
            found.append(Difference("added", category.id, category.name, f"under {new.names(category.parents)}{again}"))
    for id_, forward in new.retired.items():
        if id_ not in old and forward != old.retired.get(id_):
            found.append(Difference("merged", id_, id_, f"into {new.names([forward]) if forward else 'nothing'}"))
    return found


def _changes(was: Category, old: Taxonomy, new: Taxonomy) -> Iterator[tuple[Kind, str]]:
    if was.id not in new:
        forward = new.current(was.id)
        yield ("merged", f"into {new[forward].name}") if forward else ("removed", "")
        return
    now = new[was.id]
    if now.name != was.name:
        yield "renamed", f"to {now.name}"
    if set(now.parents) != set(was.parents):
        yield "moved", f"from {old.names(was.parents)} to {new.names(now.parents)}"
    if gained_or_lost := sorted(set(now.keywords) ^ set(was.keywords)):
        yield "changed", "keywords " + ", ".join(("+" if k in now.keywords else "-") + k for k in gained_or_lost)
    for field in ("description", "uri", "threshold"):
        if (before := getattr(was, field)) != (after := getattr(now, field)):
            yield "changed", f"{field} from {_shown(before)} to {_shown(after)}"
    for term in sorted({term for term, _ in was.terms.items() ^ now.terms.items()}):
        yield "changed", f"term {quoted(term)} from {_shown(was.terms.get(term))} to {_shown(now.terms.get(term))}"


def _shown(value: str | float | None) -> str:
    if isinstance(value, str):
        return quoted(value) if value else "none"
    return "learned" if value is None else f"{value:g}"


def revert(current: Taxonomy, before: Taxonomy, after: Taxonomy) -> Taxonomy:
    """`current` without the change that led from `before` to `after`, but with every change made since.

    A category that the change added is retired, so that its id stays taken.
    """
    categories, retired = {category.id: category for category in current}, dict(current.retired)
    for id_ in after.ids:
        if id_ not in before:
            if id_ in current or current.current(id_):
                _check_untouched(id_, current, after)
                del categories[id_]
                retired[id_] = before.retired.get(id_)
        elif before[id_] != after[id_]:
            if id_ not in current:
                raise _conflict(f"{after[id_].name} has since been merged or retired")
            categories[id_] = _revert_fields(current[id_], before[id_], after[id_])
    for category in before:
        if category.id not in after and category.id not in current:
            categories[category.id] = category
            retired.pop(category.id, None)
    for id_, forward in after.retired.items():
        if id_ not in before and id_ in current.retired and current.retired[id_] == forward:
            retired[id_] = before.retired.get(id_)
    for category in categories.values():
        if missing := [parent for parent in category.parents if parent not in categories]:
            names = (current if missing[0] in current else before).names(missing[:1])
            raise _conflict(f"{category.name} would be left under {names}, which would no longer exist")
    try:
        return Taxonomy(categories.values(), retired)
    except GraphError as error:
        raise _conflict(str(error)) from None


def _conflict(reason: str) -> UserError:
    return UserError(f"cannot undo this change: {reason}")


def _check_untouched(id_: str, current: Taxonomy, after: Taxonomy) -> None:
    if change := next(_changes(after[id_], after, current), None):
        raise _conflict(f"{after[id_].name} has since been {change[0]} ({change[1]})")
    for merged, forward in current.retired.items():
        if forward == id_ and after.retired.get(merged) != id_:
            raise _conflict(f"{quoted(merged)} has since been merged into {after[id_].name}")


def _revert_fields(now: Category, before: Category, after: Category) -> Category:
    def value(what: str, is_: Any, was: Any, became: Any) -> Any:
        if was != became and is_ not in (was, became):
            raise _conflict(f"the {what} of {now.name} has since been changed to {_shown(is_)}")
        return is_ if was == became else was

    def members(is_: tuple[str, ...], was: tuple[str, ...], became: tuple[str, ...]) -> tuple[str, ...]:
        if is_ == became:
            return was
        kept = [item for item in is_ if item in was or item not in became]
        return tuple(dict.fromkeys(kept + [item for item in was if item not in became]))

    if set(before.parents) != set(after.parents):
        given = set(after.parents) - set(before.parents)
        if not given <= set(now.parents) and set(now.parents) != set(before.parents):
            raise _conflict(f"{now.name} has since been moved again")
    versions = now, before, after
    terms = {t: value(f"term {quoted(t)}", *(v.terms.get(t) for v in versions)) for t in before.terms | now.terms}
    return replace(
        now,
        parents=members(now.parents, before.parents, after.parents),
        keywords=members(now.keywords, before.keywords, after.keywords),
        terms={term: weight for term, weight in terms.items() if weight is not None},
        **{f: value(f, *(getattr(v, f) for v in versions)) for f in ("name", "description", "uri", "threshold")},
    )


def kept_categories(current: Taxonomy, imported: Taxonomy, protected: Set[str]) -> list[str]:
    """The protected categories that the file says nothing of. `reconcile` keeps them, and its caller reports them."""
    return [id_ for id_ in current.ids if id_ in protected and not imported.knows(id_)]


def reconcile(current: Taxonomy, imported: Taxonomy, protected: Set[str], drop_protected: bool = False) -> Taxonomy:
    """The taxonomy that results from importing a revised file over `current`.

    Categories that the file leaves out are retired, except for the `protected` ones. A retired id that the file
    lists as a category is that category brought back.
    """
    categories = {category.id: category for category in imported}
    for id_ in categories.keys() & current.ids:
        new, old = imported[id_], current[id_]
        threshold = old.threshold if new.threshold is None else new.threshold
        categories[id_] = replace(new, threshold=threshold, terms=new.terms or old.terms)
    kept = set() if drop_protected else set(kept_categories(current, imported, protected))
    heirs: dict[str, tuple[str, ...]] = {}  # where the children of each present category hang afterwards
    for category in current:
        parents = tuple(dict.fromkeys(heir for parent in category.parents for heir in heirs[parent]))
        if category.id in kept:
            categories[category.id] = replace(category, parents=parents)
        heir = category.id if category.id in kept else imported.current(category.id)
        heirs[category.id] = (heir,) if heir else parents
    retired = dict.fromkeys(current.ids) | current.retired | imported.retired
    return Taxonomy(categories.values(), {id_: forward for id_, forward in retired.items() if id_ not in categories})
