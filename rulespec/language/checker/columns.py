"""Gives a column of rows its type, as declared or as its cells and the rules suggest, and reads its cells as that."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from rulespec.errors import UsageError
from rulespec.language import cells
from rulespec.language.checker.context import Context
from rulespec.language.checker.kinds import add_kind, within_limit
from rulespec.language.document import Entry, Scalar, implied
from rulespec.language.naming import name_value, plural_of, spaced, with_article
from rulespec.language.report import AlreadyReported, Problem, did_you_mean, nearest
from rulespec.language.rows import Cell, GivenCell, Rows, folded
from rulespec.language.tokens import is_name
from rulespec_interpreter.graph.limits import TooLarge
from rulespec_interpreter.graph.things import NONE, NUMBER, TRUTH, Attribute, Kind, Role, set_of, thing, things

MOST_AMOUNTS = 64
_PROSE_HEADINGS = ("text", "description", "flavor", "flavour", "note", "notes")
_MOSTLY = 0.8
_MOST_GUESSED_AT = 20  # different words, since finding near names is slow
_LONGEST_QUOTE = 40


@dataclass
class Column:
    """One value for each row. A bad cell has a stand-in, and its problem counts only if the rules read the column."""

    attribute: Attribute
    amounts: tuple[Kind, list[Attribute]] | None = None  # and a number for each value of that kind
    problems: list[Problem] = field(default_factory=list)


def _plain(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold().replace("_", " ")


def _shortened(words: str) -> str:
    return words if len(words) <= _LONGEST_QUOTE else words[:_LONGEST_QUOTE] + "..."


class Spellings:
    """Finds a value of a kind, whatever its letter case."""

    def __init__(self, kind: Kind) -> None:
        numbered = list(enumerate(kind.names))[::-1]
        self._numbers = {plural_of(_plain(name)): number for number, name in numbered}
        self._numbers |= {_plain(name): number for number, name in numbered}
        self._numbers |= {name: number for number, name in numbered}

    def find(self, word: str) -> int | None:
        number = cells.number_in(word)
        tried = (word, _plain(word), word if number is None else str(number))
        return next((self._numbers[one] for one in tried if one in self._numbers), None)


class ColumnReader:
    def __init__(self, context: Context, rows: Rows, column: str, names: Kind | None) -> None:
        """`names` has the name of each row, for a column that refers to other rows."""
        self.context = context
        self.rows = rows
        self.column = column
        self.names = names
        self.heading = rows.headings.get(column) or implied(column, next(iter(rows.headings.values())))
        self.cells = self._cells_of(column)
        self.filled = [cell for cell in self.cells if cell]
        self.problems: list[Problem] = []
        if again := rows.repeated.get(column):
            self.problems.append(Problem("repeated-column", again.at, name=again.words))

    def _cells_of(self, column: str) -> list[Scalar | None]:
        found = (row.cells.get(column) for row in self.rows.rows)
        return [None if cell is None or cells.is_nothing(cell.words) else cell for cell in found]

    # Choosing a type

    def declared(self, holds: Scalar) -> Column:
        words = holds.words.removesuffix(" or none")
        plain: dict[str, Callable[[], Column]] = {
            "number": self._numbers,
            "yes or no": self._truths,
            "text": self._prose,
            "value": lambda: self._values(self._new_kind(self._words())),
            "set": lambda: self._sets(self._new_kind(self._members(), is_set=True)),
        }
        if words in plain and words not in self.context.names.kinds:
            return plain[words]()
        form, _, name = words.rpartition(" of ")
        kind = self.names if name in (self.rows.component, plural_of(self.rows.component)) else None
        kind = kind or self.context.names.kinds.get(name)
        readers = {"": self._values, "set": self._sets, "amount": self._amounts, "amounts": self._amounts}
        if kind and form in readers:
            return readers[form](kind)
        if name in self.context.names.broken:
            raise AlreadyReported
        hint = did_you_mean(name, [*plain, *self.context.names.kinds]) if form in readers else ""
        raise Problem("column-type", holds.at, hint, words=holds.words)

    def inferred(self) -> Column:
        """By whether the rules have `card.cost(...)` or `... in card.tags`, and then by the cells."""
        index = self.context.index
        words = self._words()
        listed = self._listed_kind()
        is_searched = self._is_among(index.searched_fields)
        if self._is_among(index.called_fields):
            return self._amounts(self._counted_kind())
        if not is_searched and not listed:
            if self.column in _PROSE_HEADINGS:
                return self._prose()
            otherwise = f"If this column holds other words too, write `columns: {{{self.column}: value}}`."
            if self._is_truths(words):
                return self._truths(otherwise)
            if 2 * sum(map(cells.looks_numeric, words)) >= len(words):
                return self._numbers(otherwise)
            if (whole := self._known_kind(words)) and None not in map(Spellings(whole).find, words):
                return self._values(whole)
            if self._is_only_shown() or 2 * sum(map(cells.looks_like_prose, words)) >= len(words):
                return self._prose()
        members = self._members()
        is_set = is_searched or len(members) > len(words)
        if listed and not is_searched and None not in map(Spellings(listed).find, words):
            is_set = False
        kind = listed or self._known_kind(members) or self._new_kind(members, is_set)
        return self._sets(kind) if is_set else self._values(kind)

    def _is_among(self, words: set[str]) -> bool:
        return self.column in map(folded, words)

    def _is_only_shown(self) -> bool:
        index = self.context.index
        is_computed = self._is_among(index.computed_fields) or is_named_as_a_kind(self.context, self.rows, self.column)
        return self._is_among(index.field_words) and not is_computed

    def _is_truths(self, words: list[str]) -> bool:
        """A lone `X` among numbers is no tick. A formula may have left 0 for no."""
        others = [word for word in words if word != "0"]
        return 2 * sum(map(cells.is_truth_word, others)) > len(others)

    def _words(self) -> list[str]:
        return [cell.words for cell in self.filled]

    def _members(self) -> list[str]:
        return [member for cell in self.filled for member in cells.members_in(cell.text)]

    def _listed_kind(self) -> Kind | None:
        """The one under `kinds` or `board` that has the column's name."""
        document = self.context.document
        for name, kind in self.context.names.kinds.items():
            is_listed = kind.name in document.mapping("kinds") or kind.name in document.mapping("board")
            if is_listed and folded(name) == self.column:
                return kind
        return None

    def _known_kind(self, words: list[str], enough: float = _MOSTLY) -> Kind | None:
        """A kind that has these words. A listed one may lack a few, which are then taken for slips."""
        counts = Counter(words)
        context = self.context
        known = [kind for kind in dict.fromkeys(context.names.kinds.values()) if kind is not context.directions]
        known.sort(key=lambda kind: kind.name not in context.document.mapping("kinds"))
        for kind in [*known, *filter(None, [self.names])] if words else ():
            if None not in map(Spellings(kind).find, counts):
                return kind
        for kind in known if len(counts) <= _MOST_GUESSED_AT else ():
            find = Spellings(kind).find
            near = sum(count for word, count in counts.items() if find(word) is not None or nearest(word, kind.names))
            has_some = any(find(word) is not None for word in counts)
            if kind.name in context.document.mapping("kinds") and has_some and near >= enough * len(words):
                return kind
        return None

    def _counted_kind(self) -> Kind:
        """What the amounts are of. A kind that has any of their words is meant, as the rules must go through one."""
        words = [value for cell in self.filled for value, _ in cells.amounts_in(cell.text)]
        words = [word for word in words if word[0].isalpha()] or list(self._amount_columns())
        known = self._known_kind(words) or self._known_kind(words, enough=0)
        listed = self.context.document.mapping("kinds").entries
        if not words and len(listed) == 1:
            known = self.context.names.kinds.get(listed[0].name)
        return known or self._new_kind(words, is_prefixed=True)

    def _new_kind(self, words: list[str], is_set: bool = False, is_prefixed: bool = False) -> Kind:
        """Its values are in the order, and the spelling, in which they first appear."""
        values = {_plain(word): word for word in reversed(words)}
        in_order = list(dict.fromkeys(values[_plain(word)] for word in words))
        name = re.sub(r"(?<![su])s$", "", re.sub("ies$", "y", self.column)) if is_set else self.column
        return kind_for_column(self.context, self.rows, implied(name, self.heading), in_order, is_prefixed)

    # Reading the cells

    def _where(self, cell: Scalar, column: str = "") -> str:
        heading = self.rows.headings[column or self.column].words
        return f"{cell.where} ({heading})" if isinstance(cell, Cell) and cell.where else f"`{heading}`"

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

    def _numbers(self, hint: str = "") -> Column:
        numbers = tuple(self._number(cell, hint) if cell else 0 for cell in self.cells)
        return Column(Attribute(NUMBER, numbers), problems=self.problems)

    def copies(self) -> Column:
        """An empty cell is one copy, and a dash is none."""
        counts = []
        for row, cell in zip(self.rows.rows, self.cells, strict=True):
            counts.append(self._number(cell) if cell else int(self.column not in row.cells))
            if cell and counts[-1] < 0:
                self._refuse(cell, cell.words, "a number of copies", "")
                counts[-1] = 1
        return Column(Attribute(NUMBER, tuple(counts)), problems=self.problems)

    def _truths(self, hint: str = "") -> Column:
        for cell in self.filled:
            if cells.truth_in(cell.words) is None:
                self._refuse(cell, cell.words, "yes or no", hint)
        truths = tuple(cells.truth_in(cell.words) or 0 if cell else 0 for cell in self.cells)
        return Column(Attribute(TRUTH, truths), problems=self.problems)

    def _prose(self) -> Column:
        texts = [" ".join(self.rows.quoting(row, self.column).split()) for row in self.rows.rows]
        return Column(self._as_prose(texts), problems=self.problems)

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
                hint = did_you_mean(word, kind.names, True) if len(self.problems) < _MOST_GUESSED_AT else ""
                self._refuse(cell, word, with_article(spaced(kind.name)), hint)
            return NONE if number is None else number

        return value

    def _values(self, kind: Kind) -> Column:
        value = self._finder(kind)
        values = tuple(value(cell, cell.words) if cell else NONE for cell in self.cells)
        return Column(Attribute(thing(kind), values), problems=self.problems)

    def _sets(self, kind: Kind) -> Column:
        value = self._finder(kind)
        sets = (set_of(value(cell, one) for one in cells.members_in(cell.text)) if cell else 0 for cell in self.cells)
        return Column(Attribute(things(kind), tuple(sets)), problems=self.problems)

    def _amount_columns(self) -> dict[str, str]:
        return amount_columns(self.rows, self.column)

    def _amounts(self, kind: Kind) -> Column:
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
        return Column(self._as_prose([text or "nothing" for text in texts]), (kind, numbers), self.problems)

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
        headed = self._amount_columns()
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


def is_named_as_a_kind(context: Context, rows: Rows, column: str) -> bool:
    """Whether the rules have a word, such as `faction` or `factions`, that only this column can explain."""
    forms = {prefix + one for prefix in ("", f"{folded(rows.component)}_") for one in (column, plural_of(column))}
    return any(word in forms or plural_of(word) in forms for word in context.index.unknown_words)


def amount_columns(rows: Rows, column: str) -> dict[str, str]:
    """The columns that are headed with this name and one more word, by that word."""
    before = {one.removeprefix(f"{column}_"): one for one in rows.headings if one.startswith(f"{column}_")}
    return {one.removesuffix(f"_{column}"): one for one in rows.headings if one.endswith(f"_{column}")} | before


def kind_for_column(context: Context, rows: Rows, key: Scalar, values: list[str], is_prefixed: bool = False) -> Kind:
    """Named after the column, or as `card_type` if that is taken. It takes no name from the rules or the language."""
    names = context.names
    name = key.words
    within_limit(len(values), key.at)
    taken = {*names.kinds, *names.globals, *context.index.kinds, *context.index.globals, *names.standard}
    if is_prefixed or not is_name(name) or taken & {name, plural_of(name)}:
        name = f"{rows.component}_{name}"
    if not values or not is_name(name) or taken & {name, plural_of(name)}:
        kind = Kind(name, plural_of(name), Role.VALUE, tuple(values or ["none"]))
        context.kinds.append(kind)
    else:
        kind = add_kind(context, Entry(implied(name, key), key), Role.VALUE, values, named_things=False)
    hiding = {*names.standard, *map(rows.name_of, rows.rows)}
    names.add_from_rows(kind, [value for value in values if value not in hiding])
    return kind
