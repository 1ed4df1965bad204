"""Enters the names that a whole file can use into the index. Where a name is taken, the first to have it keeps it."""

from __future__ import annotations

from rulespec.language.document import Entry, Mapping, Scalar, Sequence, whole_number
from rulespec.language.fragments import owner_and_name
from rulespec.language.index import Category, Index, Symbol
from rulespec.language.naming import plural_of
from rulespec.language.resolver.entries import attributes_of, keys_of, scalars_in, sides_of, words_of_key

_STANDARD_KINDS = {"players": "player", "directions": "direction"}


def declare_names(document: Mapping) -> Index:
    index = Index()
    _values(index, "player", scalars_in(document.get("seats")))
    for entry in document.mapping("options"):
        _option(index, entry)
    for entry in document.mapping("kinds"):
        _kind(index, entry, entry.name)
    for entry in document.mapping("board"):
        _board(index, entry)
    for entry in document.mapping("components"):
        _component(index, entry)
    for section, category in (("define", Category.DEFINITION), ("state", Category.STATE)):
        for entry in document.mapping(section):
            _global_or_field(index, entry, category)
    for entry in document.mapping("rules"):
        index.rules[entry.name] = rule = _declared(index, Category.RULE, entry, entry.name)
        _parameters(index, entry, rule)
    return index


def singular(index: Index, kind: str) -> str:
    return index.kinds[kind].name if kind in index.kinds else _STANDARD_KINDS.get(kind, kind)


def _declared(index: Index, category: Category, entry: Entry, name: str, owner: str = "") -> Symbol:
    written, _ = words_of_key(entry)
    symbol = Symbol(category, name, written[-1].at if written else entry.key.at, owner)
    index.link(symbol.at, symbol)
    return symbol


def _values(index: Index, kind: str, values: list[Scalar]) -> None:
    for value in values:
        symbol = index.values[value.words].setdefault(kind, Symbol(Category.VALUE, value.words, value.at, kind))
        index.link(value.at, symbol)


def _option(index: Index, entry: Entry) -> None:
    index.globals[entry.name] = option = _declared(index, Category.OPTION, entry, entry.name)
    choices = scalars_in(keys_of(entry, "default").get("choices"))
    if not _are_numbers(choices):
        index.kinds[entry.name] = index.kinds[plural_of(entry.name)] = option
        _values(index, entry.name, choices)


def _are_numbers(values: list[Scalar]) -> bool:
    return all(whole_number(value.words) is not None for value in values)


def _kind(index: Index, entry: Entry, name: str) -> None:
    kind = _declared(index, Category.KIND, entry, name)
    (_, plurals) = words_of_key(entry)
    plural = plurals[0].text if plurals else plural_of(name)
    index.kinds.setdefault(name, kind)
    index.kinds.setdefault(plural, kind)
    index.globals.setdefault(plural, kind)
    if isinstance(entry.value, Sequence):
        _values(index, name, scalars_in(entry.value))


def _attribute(index: Index, entry: Entry, kind: str) -> None:
    index.fields[entry.name][kind] = _declared(index, Category.ATTRIBUTE, entry, entry.name, kind)


def _board(index: Index, entry: Entry) -> None:
    _kind(index, entry, entry.name)
    for side in sides_of(entry):
        _attribute(index, side, entry.name)
    for space in keys_of(entry, "shape").mapping("graph"):
        _values(index, entry.name, [space.key, *scalars_in(space.value)])


def _component(index: Index, entry: Entry) -> None:
    for attribute in attributes_of(entry):
        values = scalars_in(attribute.value) if isinstance(attribute.value, Sequence) else []
        if not _are_numbers(values):
            _kind_of_attribute(index, attribute, values, entry.name)
        _attribute(index, attribute, entry.name)
    _kind(index, entry, entry.name)


def _kind_of_attribute(index: Index, attribute: Entry, values: list[Scalar], component: str) -> None:
    """A list of values makes a kind, unless the kind of that name has them all."""
    if attribute.name not in (*index.kinds, *_STANDARD_KINDS.values()):
        _kind(index, attribute, attribute.name)
    elif all(attribute.name in index.values[value.words] for value in values):
        _values(index, attribute.name, values)
    else:
        _kind(index, attribute, f"{component}_{attribute.name}")


def _global_or_field(index: Index, entry: Entry, category: Category) -> None:
    owner, name = owner_and_name(entry)
    symbol = _declared(index, category, entry, name, singular(index, owner))
    if owner:
        index.fields[name].setdefault(symbol.owner, symbol)
    else:
        index.globals.setdefault(name, symbol)
    if category is Category.DEFINITION:
        _parameters(index, entry, symbol)


def _parameters(index: Index, entry: Entry, owner: Symbol) -> None:
    _, written = words_of_key(entry)
    index.parameters[owner] = [Symbol(Category.PARAMETER, word.text, word.at, owner.name) for word in written]
    for parameter in index.parameters[owner]:
        index.link(parameter.at, parameter)
