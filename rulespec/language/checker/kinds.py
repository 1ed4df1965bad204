"""Checks the section `kinds`, and adds each kind of thing to the names of the file."""

from __future__ import annotations

from rulespec.language.checker.context import Context
from rulespec.language.checker.names import Declared
from rulespec.language.checker.scope import Scope
from rulespec.language.document import (
    Entry,
    Scalar,
    Sequence,
    scalar,
)
from rulespec.language.fragments import parameters_of
from rulespec.language.index import Category
from rulespec.language.naming import plural_of
from rulespec.language.parser import parse_expression
from rulespec.language.report import Problem
from rulespec.language.syntax import Phrase, Syntax
from rulespec.language.tokens import is_name
from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.expressions import const
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import (
    NUMBER,
    Attribute,
    Kind,
    Role,
    things,
)


def number_range(context: Context, phrase: Phrase) -> range:
    """`1..6`, with ends that are known before the game starts."""
    if phrase.form is not Syntax.BETWEEN:
        raise Problem("wants-range", phrase.at)
    lowest, highest = (context.fixed(context.expressions.expect(end, Scope(), NUMBER), end.at) for end in phrase.parts)
    if highest < lowest:
        raise Problem("empty-range", phrase.at, lowest=lowest, highest=highest)
    return range(lowest, highest + 1)


def within_limit(size: int, at: Span) -> None:
    if size > limits.THINGS_IN_A_KIND:
        raise limits.TooLarge("things of one kind", limits.THINGS_IN_A_KIND, at)


def distinct_words(values: list[Scalar]) -> list[str]:
    seen: dict[str, None] = {}
    for value in values:
        if not value.words or value.words in seen:
            raise Problem("repeated-value" if value.words else "blank", value.at, value=value.words)
        seen[value.words] = None
    return list(seen)


def add_kind(context: Context, entry: Entry, role: Role, names: list[str], named_things: bool = True) -> Kind:
    """`die (dice)` gives a plural that is not made with an s."""
    if role is not Role.CELL:  # boards see to their own size
        within_limit(len(names), entry.key.at)
    plural, *extra = parameters_of(entry) or [plural_of(entry.name)]
    if extra or not is_name(entry.name):
        raise Problem("bad-name", entry.key.at, name=entry.key.words)
    if entry.name in context.names.kinds:
        raise Problem("name-taken", entry.key.at, name=entry.name, what="kind")
    if not names:
        raise Problem("no-things", entry.key.at, name=entry.name)
    kind = Kind(entry.name, plural, role, tuple(names))
    context.names.declare(plural, Declared(Category.KIND, entry.key, const(kind.everything, things(kind))))
    context.names.add_kind(kind, named_things and role is not Role.COMPONENT)
    context.kinds.append(kind)
    return kind


def add_numbered_kind(context: Context, entry: Entry, role: Role, numbers: range, at: Span) -> Kind:
    within_limit(len(numbers), at)
    kind = add_kind(context, entry, role, [str(number) for number in numbers])
    kind.attributes = {"number": Attribute(NUMBER, tuple(numbers))}
    context.names.constructors[kind] = ["number"]
    return kind


def declare_kind(context: Context, entry: Entry) -> Kind:
    if isinstance(entry.value, Sequence):
        return add_kind(context, entry, Role.VALUE, distinct_words([scalar(item) for item in entry.value.items]))
    code = scalar(entry.value)
    if ".." not in code.text:
        raise Problem("wants-list", code.at, name=entry.name)
    return add_numbered_kind(context, entry, Role.VALUE, number_range(context, parse_expression(code)), code.at)
