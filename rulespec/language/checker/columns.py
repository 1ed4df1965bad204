"""Reads the cells of a column of rows as one type: numbers, answers, prose, values, sets or amounts."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field

from rulespec.errors import UsageError
from rulespec.language import cells
from rulespec.language.checker.context import Context
from rulespec.language.document import Scalar, implied
from rulespec.language.naming import name_value, plural_of, spaced, with_article
from rulespec.language.report import Problem, did_you_mean, nearest
from rulespec.language.rows import GivenCell, Rows, SheetCell
from rulespec_interpreter.graph.limits import TooLarge
from rulespec_interpreter.graph.things import NONE, NUMBER, TRUTH, Attribute, Kind, Role, set_of, thing, things

MOST_AMOUNTS = 64
MOST_GUESSED_AT = 20  # different words, since finding near names is slow
_LONGEST_QUOTE = 40


@dataclass
class TypedColumn:
    """One value for each row. A bad cell has a stand-in, and its problem counts only if the rules read the column."""

    attribute: Attribute
    amounts: tuple[Kind, list[Attribute]] | None = None  # and a number for each value of that kind
    problems: list[Problem] = field(default_factory=list)


def plain_spelling(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold().replace("_", " ")


def _shortened(words: str) -> str:
    return words if len(words) <= _LONGEST_QUOTE else words[:_LONGEST_QUOTE] + "..."


class Spellings:
    """Finds a value of a kind, whatever its letter case."""

    def __init__(self, kind: Kind) -> None:
        numbered = list(enumerate(kind.names))[::-1]
        self._numbers = {plural_of(plain_spelling(name)): number for number, name in numbered}
        self._numbers |= {plain_spelling(name): number for number, name in numbered}
        self._numbers |= {name: number for number, name in numbered}

    def find(self, word: str) -> int | None:
        number = cells.number_in(word)
        tried = (word, plain_spelling(word), word if number is None else str(number))
        return next((self._numbers[one] for one in tried if one in self._numbers), None)


class ColumnReader:
    def __init__(self, context: Context, rows: Rows, column: str) -> None:
        self.context = context
        self.rows = rows
        self.column = column
        self.heading = rows.headings.get(column) or implied(column, next(iter(rows.headings.values())))
        self.cells = self._cells_of(column)
        self.filled = [cell for cell in self.cells if cell]
        self.problems: list[Problem] = []
        if again := rows.repeated.get(column):
            self.problems.append(Problem("repeated-column", again.at, name=again.words))

    def _cells_of(self, column: str) -> list[Scalar | None]:
        found = (row.cells.get(column) for row in self.rows.rows)
        return [None if cell is None or cells.is_nothing(cell.words) else cell for cell in found]

    def _where(self, cell: Scalar, column: str = "") -> str:
        heading = self.rows.headings[column or self.column].words
        return f"{cell.where} ({heading})" if isinstance(cell, SheetCell) and cell.where else f"`{heading}`"

    def _refuse(self, cell: Scalar, words: str, wanted: str, hint: str, column: str = "") -> None:
        if isinstance(cell, GivenCell):
            raise UsageError(f"`{cell.where}` cannot be set so: `{words}` is not {wanted}. {hint}".strip())
        where = self._where(cell, column)
        if re.fullmatch(r"#[A-Z/0_]+[!?]?|=.+", words):
            hint = "Its formula has no value. Open the sheet in a spreadsheet program, mend it if need be, and save it."
        self.problems.append(Problem("bad-cell", cell.at, hint, where=where, words=_shortened(words), wanted=wanted))

    def _number(self, cell: Scalar, hint: str = "", column: str = "") -> int:
        number = cells.number_in(cell.words)
        if number is None:
            hint = "Write it with no point or comma, and below a billion." if cells.looks_numeric(cell.words) else hint
            self._refuse(cell, cell.words, "a whole number", hint, column)
        return number or 0

    def numbers(self, hint: str = "") -> TypedColumn:
        numbers = tuple(self._number(cell, hint) if cell else 0 for cell in self.cells)
        return TypedColumn(Attribute(NUMBER, numbers), problems=self.problems)

    def copies(self) -> TypedColumn:
        """An empty cell is one copy, and a dash is none."""
        counts = []
        for row, cell in zip(self.rows.rows, self.cells, strict=True):
            counts.append(self._number(cell) if cell else int(self.column not in row.cells))
            if cell and counts[-1] < 0:
                self._refuse(cell, cell.words, "a number of copies", "")
                counts[-1] = 1
        return TypedColumn(Attribute(NUMBER, tuple(counts)), problems=self.problems)

    def truths(self, hint: str = "") -> TypedColumn:
        for cell in self.filled:
            if cells.truth_in(cell.words) is None:
                self._refuse(cell, cell.words, "yes or no", hint)
        truths = tuple(cells.truth_in(cell.words) or 0 if cell else 0 for cell in self.cells)
        return TypedColumn(Attribute(TRUTH, truths), problems=self.problems)

    def prose(self) -> TypedColumn:
        texts = [" ".join(self.rows.quoting(row, self.column).split()) for row in self.rows.rows]
        return TypedColumn(self._as_prose(texts), problems=self.problems)

    def _as_prose(self, texts: list[str]) -> Attribute:
        """Prose is a kind with a value for each different text, which code has no name for."""
        numbers = {text: number for number, text in enumerate(dict.fromkeys(texts))}
        name = f"{self.rows.component}_{self.column}"
        kind = Kind(name, plural_of(name), Role.VALUE, tuple(numbers))
        self.context.kinds.append(kind)
        return Attribute(thing(kind), tuple(numbers[text] for text in texts))

    def _finder(self, kind: Kind) -> Callable[[Scalar, str], int]:
        spellings = Spellings(kind)

        def value(cell: Scalar, word: str) -> int:
            number = spellings.find(word)
            if number is None:
                hint = did_you_mean(word, kind.names, True) if len(self.problems) < MOST_GUESSED_AT else ""
                self._refuse(cell, word, with_article(spaced(kind.name)), hint)
            return NONE if number is None else number

        return value

    def values(self, kind: Kind) -> TypedColumn:
        value = self._finder(kind)
        values = tuple(value(cell, cell.words) if cell else NONE for cell in self.cells)
        return TypedColumn(Attribute(thing(kind), values), problems=self.problems)

    def sets(self, kind: Kind) -> TypedColumn:
        value = self._finder(kind)
        sets = (set_of(value(cell, one) for one in cells.members_in(cell.text)) if cell else 0 for cell in self.cells)
        return TypedColumn(Attribute(things(kind), tuple(sets)), problems=self.problems)

    def amounts(self, kind: Kind) -> TypedColumn:
        if kind.size > MOST_AMOUNTS:
            raise TooLarge("values in a kind that a column has amounts of", MOST_AMOUNTS, self.heading.at)
        amounts = [[0] * len(self.cells) for _ in kind.names]
        value = self._finder(kind)
        for row, cell in enumerate(self.cells):
            if cell is None or self._refuse_as_amounts(cell, kind):
                continue
            for word, amount in cells.amounts_in(cell.text):
                if (which := value(cell, word)) != NONE:
                    amounts[which][row] += amount
        for which, column in self._columns_by_value(kind).items():
            for row, cell in enumerate(self._cells_of(column)):
                if cell:
                    amounts[which][row] = self._number(cell, column=column)
        texts = [
            ", ".join(f"{each[row]} {name_value(thing(kind), one)}" for one, each in enumerate(amounts) if each[row])
            for row in range(len(self.cells))
        ]
        numbers = [Attribute(NUMBER, tuple(each)) for each in amounts]
        return TypedColumn(self._as_prose([text or "nothing" for text in texts]), (kind, numbers), self.problems)

    def _refuse_as_amounts(self, cell: Scalar, kind: Kind) -> bool:
        """Whether the cell offers a choice, or is a number of nothing."""
        is_listed = kind.name in self.context.document.mapping("kinds")
        names = (name for name in kind.names if is_listed or name.lower() == "or")  # which is gold, in French
        if signs := cells.signs_of_choice(cell.text) - cells.signs_of_choice(" ".join(names)):
            self._refuse_choice(cell, min(signs))
            return True
        number = cells.number_in(cell.words)
        if number is None or cell.words == "0" or Spellings(kind).find(cell.words) is not None:
            return False
        example = next((name for name in kind.names if name != "none"), "wood")
        alone = f", or set one amount: `{cell.where}({example})={number}`" if isinstance(cell, GivenCell) else ""
        self._refuse(cell, cell.words, "an amount of anything", f"Say of what, as in `{number} {example}`{alone}.")
        return True

    def _refuse_choice(self, cell: Scalar, sign: str) -> None:
        where = f"`{cell.where}`" if isinstance(cell, GivenCell) else self._where(cell)
        problem = Problem("either-amount", cell.at, where=where, words=_shortened(cell.words), sign=sign)
        if isinstance(cell, GivenCell):
            raise UsageError(f"{problem.message} {problem.hint}")
        self.problems.append(problem)

    def _columns_by_value(self, kind: Kind) -> dict[int, str]:
        """`cost red` and `red cost`, or just `red` where there is no other column for the cost."""
        find = Spellings(kind).find
        headed = amount_columns(self.rows, self.column)
        columns = {which: column for word, column in headed.items() if (which := find(word)) is not None}
        for word, column in headed.items():
            heading = self.rows.headings[column]
            if find(word) is None and ("(" in heading.words or nearest(word, kind.names)):
                self._refuse(heading, word, with_article(kind.name), did_you_mean(word, kind.names, True), column)
        if not columns and self.column not in self.rows.headings:
            columns = {which: column for column in self.rows.headings if (which := find(column)) is not None}
            if not columns:
                hint = f"Add one, or one for each {kind.name}, such as `{self.column} {kind.names[0]}`."
                self.problems.append(Problem("no-such-column", self.heading.at, hint, name=self.column))
        for again in filter(None, map(self.rows.repeated.get, columns.values())):
            self.problems.append(Problem("repeated-column", again.at, name=again.words))
        return columns


def amount_columns(rows: Rows, column: str) -> dict[str, str]:
    """The columns that are headed with this name and one more word, by that word."""
    before = {one.removeprefix(f"{column}_"): one for one in rows.headings if one.startswith(f"{column}_")}
    return {one.removesuffix(f"_{column}"): one for one in rows.headings if one.endswith(f"_{column}")} | before
