"""The names of a game, each with the places that speak of it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from rulespec.language.document import Mapping, Scalar
from rulespec.language.index import Category, Symbol
from rulespec.language.naming import folded, plural_of
from rulespec.lsp.analysis import Analysis, CheckedVariant
from rulespec.lsp.positions import Extent
from rulespec_interpreter.graph.span import Span

CATEGORIES = {
    **dict.fromkeys(["kinds", "board", "components"], Category.KIND),
    **{"options": Category.OPTION, "define": Category.DEFINITION, "state": Category.STATE, "rules": Category.RULE},
}
# What code cannot name, by its section.
TITLED = {"end": "ending", "variants": "variant", "strategies": "strategy", "measures": "measure"}
ACTION = "action"
FIELD = "field"
_PLURAL = "plural"
QUOTES = "\"'“”„‘’"


class Key(NamedTuple):
    """Is the same for an entry and for the one that replaces it."""

    what: str
    owner: str | Span
    word: str


@dataclass(eq=False)
class Name:
    """`extents` has the word as it is written at each. `symbol` is None for what the index does not list."""

    key: Key
    variant: CheckedVariant
    symbol: Symbol | None = None
    extents: dict[Extent, str] = field(default_factory=dict)
    declarations: dict[Extent, Span] = field(default_factory=dict)  # the one in force comes first


def name_at(names: list[Name], path: str, offset: int) -> tuple[Name, Extent] | None:
    around = (
        (name, extent)
        for name in names
        for extent in name.extents
        if extent.path == path and extent.start <= offset <= extent.end
    )
    return min(around, key=lambda found: (found[1].end - found[1].start, found[0].symbol is None), default=None)


def same_as(name: Name, names: list[Name]) -> list[Name]:
    """Two names are one if any word stands for both, as where a game and its house rules share a line."""
    found = [name]
    for one in found:
        found += [other for other in names if other not in found and not one.extents.keys().isdisjoint(other.extents)]
    return found


def layers_of(outline: Mapping) -> list[Mapping]:
    """A file, and each of its variants."""
    return [outline, *(one.value for one in outline.mapping("variants") if isinstance(one.value, Mapping))]


class NameTable:
    """Enters the mentions of one reading among the `names` of all."""

    def __init__(self, analysis: Analysis, variant: CheckedVariant, names: dict[Key, Name]) -> None:
        self.analysis, self.variant, self.names = analysis, variant, names
        self._index = variant.checked.index
        self._rows = variant.checked.rows

    def add(self, key: Key, at: Span, declares: bool = False) -> None:
        """Unless something else is written there, as where a key is only implied."""
        word = self.analysis.report.text_at(at)
        if word[1:] and word[0] in QUOTES and word[-1] in QUOTES:
            word, at = word[1:-1], Span(at.file, at.start + 1, at.end - 1)
        if word and folded(word) in (folded(key.word), folded(plural_of(key.word))):
            name = self.names.setdefault(key, Name(key, self.variant))
            name.extents |= {self.analysis.extent(one): word for one in self.variant.in_equal_cells(at)}
            if declares:
                name.declarations.setdefault(self.analysis.extent(at), at)

    def refer(self, words: Iterable[Scalar], what: str, owner: str = "") -> None:
        for word in words:
            if word.at.file and (key := self.key(what, owner, word.words)) in self.names:
                self.add(key, word.at)

    def key(self, what: str, owner: str, word: str) -> Key:
        if what == Category.KIND.value and (kind := self._index.kinds.get(word)):
            is_regular = word in (kind.name, plural_of(kind.name))
            return Key(kind.category.value, "", kind.name) if is_regular else Key(_PLURAL, "", word)
        if what == Category.VALUE.value and not owner:
            return self._declared_values.get(folded(word)) or Key(what, "", folded(word))
        return Key(what, owner, folded(word) if what == FIELD and owner in self._rows else word)

    @cached_property
    def _declared_values(self) -> dict[str, Key]:
        values = (value for by_kind in self._index.values.values() for value in by_kind.values())
        return {folded(value.name): Key(Category.VALUE.value, value.owner, value.name) for value in values}
