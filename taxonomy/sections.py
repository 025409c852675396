"""Categories from sections: the folders of a bookmarks file, the pages of a directory, the lines of a path list."""

import re
from collections.abc import Iterable
from hashlib import sha256

from msgspec.structs import replace

from taxonomy.errors import UserError
from taxonomy.graph import MAX_DEPTH, MAX_NAME, ROOT, Category, Taxonomy
from taxonomy.ids import slug
from taxonomy.text import name_key, one_line, quoted

Section = tuple[str, ...]  # names, from the top down
_MAX_ID = 200


def split_section(text: str) -> Section:
    """The names in `Sports > Hockey` or `Sports/Hockey`. With the first form, a name may hold a slash."""
    return tuple(filter(None, map(one_line, re.split(r"[>›»]" if re.search("[>›»]", text) else r"[/\\]", text))))


def from_sections(
    paths: Iterable[Section], links: Iterable[tuple[Section, Section]] = (), base: Taxonomy | None = None
) -> tuple[Taxonomy, dict[Section, str]]:
    """A category for each path and each beginning of one, added to `base`, and the id that each path stands for.

    A link `(parent, child)` lists a section in a second place; one that would make a cycle is left out.
    An id spells its path, as in `sports.hockey`, so it does not depend on what other sections there are, and a
    section is found again after its category was renamed, moved or merged. If the category was retired, the
    section stands for its parent, and is left out of the result if it has none.
    """
    links = sorted(set(links))
    wanted = {*paths, *(path for link in links for path in link)}
    if len(deepest := max(wanted, key=len, default=())) > MAX_DEPTH:
        raise UserError(f"the section {quoted(' > '.join(deepest))} is more than {MAX_DEPTH} levels deep")
    builder = _Builder(base or Taxonomy(), {path[:end] for path in wanted for end in range(1, len(path) + 1)})
    for parent, child in links:
        builder.link(builder.ids[parent], builder.ids[child])
    taxonomy = Taxonomy(builder.categories.values(), builder.base.retired)
    return taxonomy, {path: id_ for path, id_ in builder.ids.items() if id_ != ROOT}


def _path_id(path: Section) -> str:
    id_ = ".".join(map(slug, path))
    return id_ if len(id_) <= _MAX_ID else f"{id_[: _MAX_ID - 9]}-{sha256(id_.encode()).hexdigest()[:8]}"


class _Builder:
    def __init__(self, base: Taxonomy, paths: set[Section]) -> None:
        self.base = base
        self.categories = {category.id: category for category in base}
        self.ids: dict[Section, str] = {(): ROOT}
        self._child_named = {(parent, name_key(c.name)): c.id for c in base for parent in c.parents[1:]}
        self._child_named |= {((*c.parents, ROOT)[0], name_key(c.name)): c.id for c in base}  # before cross-listed ones
        self._listed = {(path[:-1], name_key(path[-1])) for path in paths}
        self._numbers: dict[str, int] = {}
        for path in sorted(paths, key=lambda path: (len(path), path)):
            parent, name = self.ids[path[:-1]], one_line(path[-1])[:MAX_NAME]
            key = parent, name_key(name)
            if name and key not in self._child_named:
                self._child_named[key] = self._place(path, parent, name)
            self.ids[path] = self._child_named.get(key, parent)

    def _place(self, path: Section, parent: str, name: str) -> str:
        """Siblings whose names differ in punctuation alone, such as `C` and `C--`, get numbered ids."""
        stem = _path_id(path)
        while True:
            number = self._numbers[stem] = self._numbers.get(stem, 0) + 1
            id_ = stem if number == 1 else f"{stem}-{number}"
            if id_ in self.base.retired:
                return self.base.current(id_) or parent
            if id_ not in self.categories:
                self.categories[id_] = Category(id_, name, () if parent == ROOT else (parent,))
                return id_
            if id_ in self.base and not self._is_sibling(path, self.base[id_]):
                return id_

    def _is_sibling(self, path: Section, category: Category) -> bool:
        key = name_key(category.name)
        return key != name_key(path[-1]) and (path[:-1], key) in self._listed

    def link(self, parent: str, child: str) -> None:
        if ROOT in (parent, child) or parent in self.categories[child].parents:
            return
        seen, level = set[str](), {parent}
        while level:
            seen |= level
            level = {above for id_ in level for above in self.categories[id_].parents} - seen
        if child not in seen:
            self.categories[child] = replace(self.categories[child], parents=(*self.categories[child].parents, parent))
