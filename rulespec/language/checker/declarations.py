"""Enters a key of `state` or `define` among the file's names, with the kind that owns it."""

from __future__ import annotations

from itertools import product

from rulespec.language.checker.context import Context
from rulespec.language.checker.kinds import within_limit
from rulespec.language.checker.names import Declared, Definition
from rulespec.language.document import Entry
from rulespec.language.fragments import owner_and_name, parameters_of
from rulespec.language.index import OTHER, Category
from rulespec.language.naming import plural_of
from rulespec.language.report import AlreadyReported, Problem, did_you_mean
from rulespec_interpreter.graph.things import (
    Attribute,
    Kind,
    Role,
    thing,
)


def declare(context: Context, entry: Entry, category: Category) -> tuple[Declared, Kind | None]:
    """Enters `name` or `kind.name` among the file's names."""
    owner, name = owner_and_name(entry)
    kind = _owner(context, entry, owner) if owner else None
    declared = context.names.declare(name, Declared(category, entry.key), kind)
    if category is Category.DEFINITION:
        declared.broken = True
        declared.meaning = Definition(entry, parameters_of(entry))
    elif entry.name != entry.key.words:
        declared.broken = True
        declared.pairs = kind = _pairs(context, entry, kind)
    return declared, kind


def _pairs(context: Context, entry: Entry, first: Kind | None) -> Kind:
    """The owners of `player.stock(resource)`: one for each player and resource."""
    names = parameters_of(entry)
    if first is None or len(names) != 1:
        raise Problem("state-brackets", entry.key.at, name=entry.name)
    second = _owner(context, entry, names[0])
    if (first, second) not in context.pairs:
        within_limit(first.size * second.size, entry.key.at)
        rows = list(product(range(first.size), range(second.size)))
        titles = tuple(f"{first.names[one]} ({second.names[other]})" for one, other in rows)
        attributes = {
            first.name: Attribute(thing(first), tuple(one for one, _ in rows)),
            OTHER if second is first else second.name: Attribute(thing(second), tuple(other for _, other in rows)),
        }
        name = f"{first.name}_{second.name}"
        context.pairs[first, second] = Kind(name, plural_of(name), Role.VALUE, titles, attributes)
        context.kinds.append(context.pairs[first, second])
    return context.pairs[first, second]


def _owner(context: Context, entry: Entry, name: str) -> Kind:
    if name in context.names.kinds:
        return context.names.kinds[name]
    context.names.broken.add(owner_and_name(entry)[1])
    if name in context.names.broken:
        raise AlreadyReported
    known = [kind.name for kind in context.kinds]
    raise Problem("unknown-owner", entry.key.at, did_you_mean(name, known, True), name=name)
