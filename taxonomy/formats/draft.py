"""What a reader has found in a file so far, with the lines that its faults are reported at."""

from collections.abc import Iterable, Mapping

from taxonomy.errors import UserError
from taxonomy.graph import MAX_CATEGORIES, MAX_DEPTH, ROOT, Category, GraphError, Taxonomy
from taxonomy.ids import slug
from taxonomy.sections import Section, from_sections
from taxonomy.text import distinct_lines, one_line, quoted


class Draft:
    def __init__(self, file: str, format: str) -> None:
        self.file = file
        self.format = format
        self._categories: list[Category] = []
        self._retired: dict[str, str | None] = {}
        self._lines: dict[str, int] = {}
        self._sections: dict[Section, tuple[int, str, list[str]]] = {}  # line, description, keywords
        self.links: list[tuple[Section, Section]] = []  # (second parent, child)

    def error(self, line: int, message: str) -> UserError:
        return UserError(f"{self.file}:{line}: {one_line(message)}")

    def add(
        self,
        line: int,
        id: str = "",
        name: str = "",
        parents: Iterable[str] = (),
        description: str = "",
        keywords: Iterable[str] = (),
        uri: str = "",
        threshold: str = "",
        terms: Mapping[str, str] | None = None,
    ) -> str:
        """Add a category from the text of its fields, and return its id. Id and name stand in for each other."""
        id, name = one_line(id), one_line(name)
        if not (id or name):
            raise self.error(line, "a category needs an id or a name")
        id = id or slug(name)
        self._claim(line, id)
        category = Category(
            id=id,
            name=name or id,
            parents=tuple(parent for parent in distinct_lines(parents) if parent != ROOT),
            description=one_line(description),
            keywords=distinct_lines(keywords),
            uri=one_line(uri),
            threshold=self._number(line, threshold) if threshold else None,
            terms={one_line(term): self._number(line, weight) for term, weight in (terms or {}).items()},
        )
        self._categories.append(category)
        return id

    def add_section(self, line: int, section: Section, description: str = "", keywords: Iterable[str] = ()) -> None:
        """Add a category that is known by its path, and those on the way to it. A path may be given again."""
        if len(section) > MAX_DEPTH:
            raise self.error(line, f"more than {MAX_DEPTH} levels deep")
        for end in range(1, len(section) + 1):
            self._sections.setdefault(section[:end], (line, "", []))
        self._check_count(line)
        if section:
            first, described, words = self._sections[section]
            words.extend(keywords)
            self._sections[section] = first, described or description, words

    def retire(self, line: int, id: str, forward: str) -> None:
        if not one_line(id):
            raise self.error(line, "a retired category needs an id")
        self._claim(line, one_line(id))
        self._retired[one_line(id)] = one_line(forward) or None

    def build(self) -> Taxonomy:
        if self._sections:
            self._add_sections()
        if not self._lines:
            raise UserError(f"{self.file} holds no categories")
        try:
            return Taxonomy(self._categories, self._retired)
        except GraphError as error:
            raise self.error(self._lines[error.category], str(error)) from None

    def _claim(self, line: int, id_: str) -> None:
        if id_ in self._lines:
            raise self.error(line, f"the id {quoted(id_)} is used twice, first on line {self._lines[id_]}")
        self._check_count(line)
        self._lines[id_] = line

    def _check_count(self, line: int) -> None:
        if len(self._categories) > MAX_CATEGORIES or len(self._sections) > MAX_CATEGORIES:
            raise self.error(line, f"more than {MAX_CATEGORIES:,} categories")

    def _add_sections(self) -> None:
        try:
            taxonomy, ids = from_sections(self._sections, self.links)
        except GraphError as error:
            raise UserError(f"{self.file}: {error}") from None
        for section, (line, description, keywords) in self._sections.items():
            if section in ids and ids[section] not in self._lines:
                category = taxonomy[ids[section]]
                self.add(line, category.id, category.name, category.parents, description, keywords)

    def _number(self, line: int, text: str) -> float:
        # Thresholds and weights are at most 1, so a comma can only be a decimal mark.
        number = text.strip().replace(",", ".").replace("\N{MINUS SIGN}", "-")
        try:
            return float(number[:-1]) / 100 if number.endswith("%") else float(number)
        except ValueError:
            raise self.error(line, f"{quoted(text)} is not a number") from None
