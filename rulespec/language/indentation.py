"""A text with some of its lines indented anew, and the changes that might be what its writer meant."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import accumulate

from rulespec.language.document import Broken, Entry, Item, Mapping, Scalar, Sequence
from rulespec_interpreter.graph.span import Span

_TAB_WIDTHS = (2, 4, 8)
_USUAL_STEP = 2
_OPENS_TEXT = re.compile(r": +[|>][-+0-9]* *(#.*)?$")


class Reindented:
    """`changes` has the new indentation of some lines, which count from 0. None leaves a line out."""

    def __init__(self, typed: list[str], changes: dict[int, int | None]) -> None:
        self._typed, self.changes = typed, changes
        self.lines = list(typed)
        for number, indent in changes.items():
            self.lines[number] = "" if indent is None else " " * indent + typed[number].lstrip(" \t")
        self.text = "\n".join(self.lines).replace("\t", " ")

    @cached_property
    def _starts(self) -> list[int]:
        return _line_starts(self.lines)

    @cached_property
    def _typed_starts(self) -> list[int]:
        return _line_starts(self._typed)

    def line_at(self, index: int) -> int:
        return bisect_right(self._starts, index) - 1

    def text_before(self, line: int) -> str:
        return self.text[: self._starts[line]]

    def changes_within(self, at: Span) -> bool:
        return any(line in self.changes for line in range(self.line_at(at.start), self.line_at(at.end) + 1))

    # Back to the text as typed

    def _typed_index(self, index: int) -> int:
        line = self.line_at(index)
        column = index - self._starts[line] + len(self._typed[line]) - len(self.lines[line])
        return self._typed_starts[line] + max(column, 0)

    def typed_span(self, at: Span) -> Span:
        return Span(at.file, self._typed_index(at.start), self._typed_index(at.end))

    def typed_item(self, item: Item) -> Item:
        at = self.typed_span(item.at)
        match item:
            case Scalar():
                return self._typed_scalar(item)
            case Sequence():
                return Sequence(tuple(map(self.typed_item, item.items)), at)
            case Mapping():
                code = item.as_typed and self._typed_scalar(item.as_typed)
                return Mapping(tuple(map(self._typed_entry, item)), at, code)
        return Broken(at)

    def _typed_scalar(self, scalar: Scalar) -> Scalar:
        return replace(scalar, at=self.typed_span(scalar.at), positions=tuple(map(self._typed_index, scalar.positions)))

    def _typed_entry(self, entry: Entry) -> Entry:
        return replace(entry, key=self._typed_scalar(entry.key), value=self.typed_item(entry.value))

    # Guesses

    def with_changes(self, changes: dict[int, int | None]) -> Reindented:
        return Reindented(self._typed, self.changes | changes)

    def without_tabs(self) -> Iterator[Reindented]:
        margins = {number: line[: indent_of(line)] for number, line in enumerate(self.lines) if line.strip()}
        tabbed = {number: margin for number, margin in margins.items() if "\t" in margin}
        for width in _TAB_WIDTHS:
            yield self.with_changes({number: len(margin.expandtabs(width)) for number, margin in tabbed.items()})

    def repairs(self, refused: int) -> Iterator[Reindented]:
        """The line that YAML refused may be the wrong one, or the first of those that it should line up with."""
        for suspect in [refused, *self._first_lines_of_blocks_above(refused)]:
            yield from self.moves_of(suspect)

    def moves_of(self, suspect: int) -> Iterator[Reindented]:
        """Alone, or with the lines under it. The shortest moves come first."""
        for shift in sorted(self._shifts(suspect), key=lambda shift: (abs(shift), -shift)):
            for moved in dict.fromkeys([(suspect,), self._with_lines_under(suspect)]):
                yield self.with_changes({line: indent_of(self.lines[line]) + shift for line in moved})

    def follows_text_block(self, line: int) -> bool:
        """Whether the line above is part of a `|` or `>`, or opens one."""
        return any(_OPENS_TEXT.search(self.lines[above]) for above in self._enclosing(line))

    def _filled(self, lines: range) -> Iterator[int]:
        return (line for line in lines if self.lines[line].strip() and not self.lines[line].lstrip().startswith("#"))

    def _enclosing(self, line: int) -> list[int]:
        """The line above, and the keys that it stands under, innermost first."""
        found: list[int] = []
        for above in self._filled(range(line - 1, -1, -1)):
            if not found or indent_of(self.lines[above]) < indent_of(self.lines[found[-1]]):
                found.append(above)
        return found

    def _first_lines_of_blocks_above(self, line: int) -> list[int]:
        enclosing = self._enclosing(line)
        first_lines = [first for key in enclosing[1:3] for first in [*self._filled(range(key + 1, line))][:1]]
        return list(dict.fromkeys([*enclosing[:3], *first_lines]))

    def _with_lines_under(self, line: int) -> tuple[int, ...]:
        found = [line]
        for below in self._filled(range(line + 1, len(self.lines))):
            if indent_of(self.lines[below]) <= indent_of(self.lines[line]):
                break
            found.append(below)
        return tuple(found)

    def _shifts(self, line: int) -> set[int]:
        """To line up with a line around it, or to stand under the one above."""
        above = [indent_of(self.lines[one]) for one in self._enclosing(line)]
        after = self._with_lines_under(line)[-1] + 1
        following = (next(self._filled(range(start, len(self.lines))), line) for start in (line + 1, after))
        indents = {0, *above, *(indent_of(self.lines[one]) for one in following)}
        if above:
            indents.add(above[0] + _USUAL_STEP)
        return {indent - indent_of(self.lines[line]) for indent in indents} - {0}


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))


def _line_starts(lines: list[str]) -> list[int]:
    return list(accumulate((len(line) + 1 for line in lines[:-1]), initial=0))
