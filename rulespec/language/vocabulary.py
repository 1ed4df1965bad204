"""What an editor can ask of the checker, once it has been through a game."""

from __future__ import annotations

from typing import NamedTuple, Protocol

from rulespec.language.index import Category
from rulespec_interpreter.graph.things import Kind, Type


class Word(NamedTuple):
    """`category` is None for the language's own names. Only what is written with brackets has a `usage`."""

    name: str
    category: Category | None
    type: Type | None = None
    usage: str = ""


class Vocabulary(Protocol):
    def words(self) -> list[Word]:
        """All that code can name anywhere in the file, but for its rules."""

    def fields(self, owner: Type) -> list[Word]:
        """All that can follow a dot."""

    def kind_named(self, name: str) -> Kind | None:
        """By its singular or its plural."""

    def type_of(self, code: str, given: dict[str, Type]) -> Type | None:
        """Of an expression with these local names. None if it has a mistake."""
