"""Reads the entries of a file whose shape may be wrong. What cannot be read is left out, for the checker to report."""

from __future__ import annotations

from contextlib import suppress

from rulespec.language.document import Entry, Item, Mapping, Scalar, Sequence, expanded, implied, is_code, scalar
from rulespec.language.naming import folded
from rulespec.language.report import AlreadyReported
from rulespec.language.rows import is_attribute, listed_rows, row_form
from rulespec.language.tokens import words_of

GRIDS = ("grid", "hex")
WHEEL_SIZES = ("spoke", "ring")


def keys_of(entry: Entry, short_for: str) -> Mapping:
    with suppress(AlreadyReported):
        return expanded(entry, short_for)
    return Mapping((), entry.key.at)


def scalars_in(item: Item | None) -> list[Scalar]:
    """A list, or a single value."""
    items = item.items if isinstance(item, Sequence) else [item] if item else []
    return [scalar(one) for one in items if is_code(one)]


def words_of_key(entry: Entry) -> tuple[list[Scalar], list[Scalar]]:
    """The names before the brackets, and those inside: `player` and `stock`, then `resource`."""
    key = entry.key
    bracket = key.text.find("(") if "(" in key.text else len(key.text)
    return words_of(key.part(0, bracket)), words_of(key.part(bracket, len(key.text)))


def attributes_of(component: Entry) -> list[Entry]:
    if keys := row_form(component):
        cells = (cell for row in listed_rows(keys) if isinstance(row, Mapping) for cell in row)
        headings = {cell.key.words: cell.key for cell in cells}
        return [Entry(implied(folded(words), key), implied("", key)) for words, key in headings.items()]
    return list(filter(is_attribute, keys_of(component, "copies")))


def sides_of(board: Entry) -> list[Entry]:
    keys = keys_of(board, "shape")
    if wheel := keys.entry("wheel"):
        sizes = keys_of(wheel, "spoke")
        return [sizes.entry(name) or Entry(implied(name, wheel.key), implied("1", wheel.key)) for name in WHEEL_SIZES]
    return [side for shape in GRIDS for side in keys.mapping(shape)]
