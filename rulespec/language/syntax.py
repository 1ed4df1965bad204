"""Syntax trees. Nothing past the parser sees a lark tree."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from interpreter.spot import Spot
from rulespec.language.document import Scalar


@dataclass(frozen=True, eq=False)
class Phrase:
    """An expression, or one line of a rule. `form` is its name in `grammar.lark`.

    `word` is the name, number or operator that it holds; `quoted` is the inside of a string.
    """

    form: str
    parts: tuple[Phrase, ...]
    at: Spot
    word: str = ""
    quoted: Scalar | None = None

    def is_name(self, *words: str) -> bool:
        return self.form == "name" and self.word in words

    def walk(self) -> Iterator[Phrase]:
        yield self
        for part in self.parts:
            yield from part.walk()


@dataclass(eq=False)
class Statement:
    """A line, and the lines indented under it. A line that could not be read has the form "broken"."""

    line: Phrase
    body: list[Statement] = field(default_factory=list)

    def walk(self) -> Iterator[Statement]:
        yield self
        for inner in self.body:
            yield from inner.walk()
