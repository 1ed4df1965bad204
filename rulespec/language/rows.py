"""Components that are given row by row, in a sheet or in the rules file: their cells as text, and changes to them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from rulespec.language.cells import amounts_in, is_nothing, is_truth_word, looks_numeric, number_in
from rulespec.language.document import (
    Entry,
    Item,
    Mapping,
    Scalar,
    Sequence,
    has_keys,
    implied,
    is_code,
    is_removal,
    scalar,
)
from rulespec.language.naming import folded
from rulespec.language.report import Problem, did_you_mean
from rulespec_interpreter.graph.span import Span

KEYS = ("about", "label", "copies", "from", "sheet", "columns", "rows")  # any other is the name of a row
_HOW_MANY = ("copies", "qty", "quantity", "count")
# `# of copies` folds to `of_copies`.
_BEFORE_COPIES = ("number_of", "num_of", "no_of", "nr_of", "of", "num", "no", "how_many", "total", "card", "deck")
_WHERE = ("in_deck", "in_the_deck", "per_deck", "in_game", "in_the_game", "in_box", "in_the_box")
COPIES = (
    *_HOW_MANY,
    *(f"{words}_copies" for words in _BEFORE_COPIES),
    *(f"{word}_{where}" for word in (*_HOW_MANY, "number", "number_of_copies") for where in _WHERE),
)
# Anything else after `from` is code: a ticket can have a `from` and a `to`.
_FILE = re.compile(r"(https?:|/).*|.*\.(csv|tsv|txt|xls[xmb]?|f?ods|numbers|json|ya?ml)", re.IGNORECASE)
VARIES = "*"  # stands for a formula on the face of a card
_QUOTE = re.compile(r"\{([^{}\n]{1,100})\}")


@dataclass(frozen=True, eq=False)
class SheetCell(Scalar):
    where: str = ""  # such as "Row 4, column C"


class GivenCell(SheetCell):
    """One that is set for a run, and stands in no file. `where` is the setting, such as `Academy.cost`."""


@dataclass
class Row:
    at: Span
    cells: dict[str, Scalar] = field(default_factory=dict)  # those that are filled, by folded heading


def name_headings(component: str) -> tuple[str, ...]:
    return "name", f"{folded(component)}_name", "title", folded(component)


def code_entries(document: Mapping, component: str) -> dict[str, Entry]:
    """The rules and definitions of a component, such as `card.effect`, by the column that can stand in for each."""
    entries = (entry for section in ("define", "rules") for entry in document.mapping(section))
    named = ((entry.name.rpartition("."), entry) for entry in entries)
    found = {folded(name): entry for (owner, _, name), entry in named if owner.strip() == component}
    return {column: entry for column, entry in found.items() if column not in (*name_headings(component), *COPIES)}


def sheet_named(keys: Mapping) -> Scalar | None:
    file = keys.get("from")
    return file if isinstance(file, Scalar) and _FILE.fullmatch(file.words) else None


def is_attribute(key: Entry) -> bool:
    """Of a component with no rows. `plus` names its odd ones, unless it lists values as an attribute does."""
    return key.name not in ("about", "copies", "label") and not (key.name == "plus" and has_keys(key.value))


def _is_list_of_rows(item: Item | None) -> bool:
    return isinstance(item, Sequence) and any(map(has_keys, item.items))


def row_form(component: Entry) -> Mapping | None:
    """Its keys, with the rows as a list under `rows`. None if it is not given by rows."""
    keys = component.value
    if _is_list_of_rows(keys):
        return Mapping((Entry(implied("rows", component.key), keys),), keys.at)
    if not isinstance(keys, Mapping):
        return None
    if _is_list_of_rows(keys.get("rows")):
        return keys
    named = [entry for entry in keys if entry.name not in KEYS]
    filled = [entry.value for entry in named if not isinstance(entry.value, Mapping) or entry.value.entries]
    if not filled or not all(map(has_keys, filled)):
        return None
    rows = Entry(implied("rows", component.key), Sequence(tuple(map(_with_its_name, named)), keys.at))
    return keys.with_entries([*(entry for entry in keys if entry.name in KEYS), rows])


def _with_its_name(row: Entry) -> Mapping:
    assert isinstance(row.value, Mapping)
    return Mapping((Entry(implied("name", row.key), row.key), *row.value), row.key.at)


def listed_rows(keys: Mapping) -> tuple[Item, ...]:
    rows = keys.get("rows")
    return rows.items if isinstance(rows, Sequence) else ()


def changed_rows(old: Mapping, new: Entry) -> Mapping | None:
    """The row form of a component, with a variant's keys laid over it. None if the variant starts afresh."""
    changes = row_form(new) if isinstance(new.value, Sequence) else new.value
    if not isinstance(changes, Mapping):
        return None
    if any(one.name not in KEYS and isinstance(one.value, Sequence) for one in changes):
        return None
    entries = {entry.key.words: entry for entry in old}
    for entry in changes:
        before = entries.get(entry.key.words)
        if before and entry.name not in KEYS and is_removal(entry.value):
            entry = replace(entry, value=Mapping((_no_copies(entry.key),), entry.value.at))
        if before and entry.name != "copies" and isinstance(before.value, Mapping) and isinstance(entry.value, Mapping):
            cells = {one.key.words: one for one in (*before.value, *entry.value)}
            entry = replace(entry, value=entry.value.with_entries(list(cells.values())))
        entries[entry.key.words] = entry
        if entry.name in KEYS and is_removal(entry.value):
            del entries[entry.key.words]
    return changes.with_entries(list(entries.values()))


def _as_cell(item: Item) -> Scalar:
    """`[a, b]`, `{a, b}` and `{red: 2}` read as they would be typed in a sheet."""
    if isinstance(item, Sequence):
        text = ", ".join(scalar(one).words for one in item.items)
    elif isinstance(item, Mapping):
        text = ", ".join(f"{scalar(one.value).words} {one.key.words}".strip() for one in item)
    else:
        return scalar(item)
    return Scalar(text, item.at, (item.at.start,) * (len(text) + 1))


class Rows:
    """The rows of one component, with the changes that stand under their names."""

    def __init__(self, component: str, keys: Mapping, document: Mapping) -> None:
        self.component, self.keys = component, keys
        self.code_entries = code_entries(document, component)
        self.headings: dict[str, Scalar] = {}  # by folded name
        self.repeated: dict[str, Scalar] = {}  # the second heading of that name
        self.given: list[tuple[str, GivenCell]] = []  # each with its column
        self.unread: list[str] = []  # the columns that the rules never read, once the checker has found them
        self.rows = [self._read(item) for item in listed_rows(keys)]
        self.sources: list[int] = []  # the row of each copy, once the checker has counted them
        self.name_column = self._first_of(name_headings(component))
        for row in self.rows:
            self._settle_copies(row)
        for entry in keys:
            if entry.name not in KEYS:
                self._change(entry)
        # Code is checked once for each different text, in the first cell that has it.
        self.code = {
            column: {cell.text: cell for row in reversed(self.rows) if (cell := row.cells.get(column))}
            for column in self.code_entries
        }

    @property
    def copies_column(self) -> str | None:
        return self._first_of(COPIES)

    def _first_of(self, headings: Iterable[str]) -> str | None:
        return next((one for one in headings if one in self.headings), None)

    def name_of(self, row: Row) -> str:
        return row.cells[self.name_column].words if self.name_column in row.cells else ""

    def named(self, name: str) -> list[Row]:
        """`+1` and `-1` fold alike, so the very name comes first."""
        exactly = [row for row in self.rows if self.name_of(row) == name]
        return exactly or [row for row in self.rows if folded(self.name_of(row)) == folded(name)]

    def column_for(self, heading: str) -> str | None:
        """The column that a change is to. `copies`, code, and one amount such as `cost(red)`, can be new."""
        column = self._code_column(heading) or folded(heading)
        if column in self.headings or column in self.code_entries:
            return column
        if column in COPIES:
            return self.copies_column or column
        return column if folded(heading.partition("(")[0]) in self.headings else None

    def _code_column(self, heading: str) -> str | None:
        """Its heading can repeat the parameters, as a reminder: `On gain (gained)`."""
        column = folded(heading.partition("(")[0])
        return column if column in self.code_entries else None

    def _cell(self, column: str, item: Item) -> Scalar:
        return scalar(item) if column in self.code_entries and is_code(item) else _as_cell(item)

    def quoting(self, row: Row, column: str) -> str:
        """A cell's text, with `{gold}` filled in from the row. Braces around anything but a heading stay."""
        return _QUOTE.sub(lambda quote: self._quoted(row, quote[1]) or quote[0], self._for_players(row, column))

    def _for_players(self, row: Row, column: str) -> str:
        """Of code, they are shown only plain numbers and answers."""
        text = row.cells[column].text.strip() if column in row.cells else ""
        if column not in self.code_entries:
            return text
        usual = self.code_entries[column].value
        usual = (usual.get("value") if isinstance(usual, Mapping) else None) or usual
        own = "" if is_nothing(text) else text
        words = own or (usual.words if isinstance(usual, Scalar) else "")
        return words if looks_numeric(words) or is_truth_word(words) else VARIES if own else ""

    def idle_settings(self) -> list[str]:
        """Those, such as `Academy.cost`, that change a column that the rules never read."""
        return [cell.where for column, cell in self.given if column in self.unread]

    def misquoted(self) -> Iterator[tuple[Scalar, str]]:
        """Each cell of text with words in braces that are no heading, and those words."""
        for row in self.rows:
            texts = (cell for column, cell in row.cells.items() if column not in self.code_entries)
            quotes = ((cell, quote) for cell in texts for quote in _QUOTE.findall(cell.text))
            yield from ((cell, quote) for cell, quote in quotes if self._quoted(row, quote) is None)

    def quoted_in(self, row: Row, columns: Iterable[str]) -> set[str]:
        """The columns that these cells quote."""
        return {folded(quote) for one in columns if one in row.cells for quote in _QUOTE.findall(row.cells[one].text)}

    def _quoted(self, row: Row, heading: str) -> str | None:
        column = folded(heading)
        whole, _, part = map(folded, heading.partition("("))
        if column not in row.cells and part and whole in self.headings:
            amounts = amounts_in(row.cells[whole].text) if whole in row.cells else []
            return str(sum(amount for value, amount in amounts if folded(value) in (part, f"{part}s")))
        if column not in self.headings:
            return None
        words = " ".join(self._for_players(row, column).split())
        if not words or is_nothing(words):
            others = (one.cells[column].words for one in self.rows if column in one.cells)
            return "0" if looks_numeric(next((one for one in others if not is_nothing(one)), "0")) else "none"
        number = number_in(words)
        return words if number is None else str(number)

    def put(self, row: Row, column: str, heading: Scalar, cell: Scalar) -> None:
        self.headings.setdefault(column, heading)
        if isinstance(cell, GivenCell):
            self.given.append((column, cell))
        row.cells.pop(column, None)
        if cell.words:
            row.cells[column] = cell

    def _read(self, item: Item) -> Row:
        if not isinstance(item, Mapping):
            item = Mapping((Entry(implied("name", scalar(item)), item),), item.at)
        row = Row(item.at)
        seen = set()
        for entry in item:
            column = self._code_column(entry.key.words) or folded(entry.key.words)
            if column in seen:
                self.repeated.setdefault(column, entry.key)
            seen.add(column)
            self.put(row, column, entry.key, self._cell(column, entry.value))
        return row

    def _settle_copies(self, row: Row) -> None:
        """Rows that are typed one by one may each use another word for it."""
        typed = (row.cells[one] for one in COPIES if one in row.cells and not isinstance(row.cells[one], SheetCell))
        if self.copies_column and (cell := next(typed, None)):
            row.cells[self.copies_column] = cell

    def _change(self, entry: Entry) -> None:
        name = entry.key.words
        cells = entry.value
        found = self.named(name)
        if not isinstance(cells, Mapping) and not is_removal(cells):
            raise Problem("row-key", entry.key.at, did_you_mean(name, KEYS), key=name)
        if not found and isinstance(cells, Mapping) and self.name_column and any(one in cells for one in COPIES):
            found = [Row(entry.key.at, {self.name_column: entry.key})]
            self.rows += found
        if not found:
            hint = did_you_mean(name, [*map(self.name_of, self.rows), *KEYS])
            raise Problem("no-such-row", entry.key.at, hint, component=self.component, name=name)
        changes = cells.entries if isinstance(cells, Mapping) else [_no_copies(entry.key)]
        for change in changes:
            column = self.column_for(change.key.words)
            if column is None:
                hint = did_you_mean(change.key.words, self.headings, True)
                raise Problem("no-such-column", change.key.at, hint, name=change.key.words)
            for row in found:
                self.put(row, column, change.key, self._cell(column, change.value))


def _no_copies(key: Scalar) -> Entry:
    return Entry(implied("copies", key), implied("0", key))
