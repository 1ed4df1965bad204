"""One thing that a game needs beside its declared components."""

from __future__ import annotations

from dataclasses import dataclass

from rulespec.table.scene import Piece
from rulespec_interpreter.graph.stores import Variable


@dataclass(frozen=True)
class Need:
    """`pieces` are those that can be printed, each with its number."""

    name: str
    purpose: str
    pieces: tuple[tuple[Piece, int], ...] = ()
    is_drawn: bool = False  # as a board is
    marks: Variable | None = None  # the entry of a board with a piece for each value, whose numbers are only guesses

    @property
    def is_printed(self) -> bool:
        return self.is_drawn or bool(self.pieces)
