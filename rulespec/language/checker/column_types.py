"""Gives a column of rows its type, as declared or as its cells and the rules suggest."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable

from rulespec.language import cells
from rulespec.language.checker.columns import (
    MOST_GUESSED_AT,
    ColumnReader,
    Spellings,
    TypedColumn,
    amount_columns,
    plain_spelling,
)
from rulespec.language.checker.context import Context
from rulespec.language.checker.kinds import add_kind, within_limit
from rulespec.language.document import Entry, Scalar, implied
from rulespec.language.naming import folded, plural_of
from rulespec.language.report import AlreadyReported, Problem, did_you_mean, nearest
from rulespec.language.rows import Rows
from rulespec.language.tokens import is_name
from rulespec_interpreter.graph.things import Kind, Role

_PROSE_HEADINGS = ("text", "description", "flavor", "flavour", "note", "notes")
_MOSTLY = 0.8


class ColumnTyper:
    def __init__(self, reader: ColumnReader, names: Kind | None) -> None:
        """`names` has the name of each row, for a column that refers to other rows."""
        self.reader = reader
        self.context = reader.context
        self.rows = reader.rows
        self.column = reader.column
        self.names = names

    def declared(self, holds: Scalar) -> TypedColumn:
        words = holds.words.removesuffix(" or none")
        plain: dict[str, Callable[[], TypedColumn]] = {
            "number": self.reader.numbers,
            "yes or no": self.reader.truths,
            "text": self.reader.prose,
            "value": lambda: self.reader.values(self._new_kind(self._words())),
            "set": lambda: self.reader.sets(self._new_kind(self._members(), is_set=True)),
        }
        if words in plain and words not in self.context.names.kinds:
            return plain[words]()
        form, _, name = words.rpartition(" of ")
        kind = self.names if name in (self.rows.component, plural_of(self.rows.component)) else None
        kind = kind or self.context.names.kinds.get(name)
        readers = {
            "": self.reader.values,
            "set": self.reader.sets,
            "amount": self.reader.amounts,
            "amounts": self.reader.amounts,
        }
        if kind and form in readers:
            return readers[form](kind)
        if name in self.context.names.broken:
            raise AlreadyReported
        hint = did_you_mean(name, [*plain, *self.context.names.kinds]) if form in readers else ""
        raise Problem("column-type", holds.at, hint, words=holds.words)

    def inferred(self) -> TypedColumn:
        """By whether the rules have `card.cost(...)` or `... in card.tags`, and then by the cells."""
        index = self.context.index
        words = self._words()
        listed = self._listed_kind()
        is_searched = self._is_among(index.searched_fields)
        if self._is_among(index.called_fields):
            return self.reader.amounts(self._counted_kind())
        if not is_searched and not listed:
            if self.column in _PROSE_HEADINGS:
                return self.reader.prose()
            otherwise = f"If this column holds other words too, write `columns: {{{self.column}: value}}`."
            if self._is_truths(words):
                return self.reader.truths(otherwise)
            if 2 * sum(map(cells.looks_numeric, words)) >= len(words):
                return self.reader.numbers(otherwise)
            if (whole := self._known_kind(words)) and None not in map(Spellings(whole).find, words):
                return self.reader.values(whole)
            if self._is_only_shown() or 2 * sum(map(cells.looks_like_prose, words)) >= len(words):
                return self.reader.prose()
        members = self._members()
        is_set = is_searched or len(members) > len(words)
        if listed and not is_searched and None not in map(Spellings(listed).find, words):
            is_set = False
        kind = listed or self._known_kind(members) or self._new_kind(members, is_set)
        return self.reader.sets(kind) if is_set else self.reader.values(kind)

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
        return [cell.words for cell in self.reader.filled]

    def _members(self) -> list[str]:
        return [member for cell in self.reader.filled for member in cells.members_in(cell.text)]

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
        listed = [kind for kind in known if kind.name in context.document.mapping("kinds")]
        for kind in listed if len(counts) <= MOST_GUESSED_AT else ():
            find = Spellings(kind).find
            near = sum(count for word, count in counts.items() if find(word) is not None or nearest(word, kind.names))
            has_some = any(find(word) is not None for word in counts)
            if has_some and near >= enough * len(words):
                return kind
        return None

    def _counted_kind(self) -> Kind:
        """What the amounts are of. A kind that has any of their words is meant, as the rules must go through one."""
        words = [value for cell in self.reader.filled for value, _ in cells.amounts_in(cell.text)]
        words = [word for word in words if word[0].isalpha()] or list(amount_columns(self.rows, self.column))
        known = self._known_kind(words) or self._known_kind(words, enough=0)
        listed = self.context.document.mapping("kinds").entries
        if not words and len(listed) == 1:
            known = self.context.names.kinds.get(listed[0].name)
        return known or self._new_kind(words, is_prefixed=True)

    def _new_kind(self, words: list[str], is_set: bool = False, is_prefixed: bool = False) -> Kind:
        """Its values are in the order, and the spelling, in which they first appear."""
        values = {plain_spelling(word): word for word in reversed(words)}
        in_order = list(dict.fromkeys(values[plain_spelling(word)] for word in words))
        name = re.sub(r"(?<![su])s$", "", re.sub("ies$", "y", self.column)) if is_set else self.column
        return kind_for_column(self.context, self.rows, implied(name, self.reader.heading), in_order, is_prefixed)


def is_named_as_a_kind(context: Context, rows: Rows, column: str) -> bool:
    """Whether the rules have a word, such as `faction` or `factions`, that only this column can explain."""
    forms = {prefix + one for prefix in ("", f"{folded(rows.component)}_") for one in (column, plural_of(column))}
    return any(word in forms or plural_of(word) in forms for word in context.index.unknown_words)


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
