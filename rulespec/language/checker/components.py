"""Checks a component that is a plain list, or has one thing for each combination of its attributes."""

from __future__ import annotations

from collections import Counter
from itertools import product
from math import prod

from rulespec.language.checker import fields, texts
from rulespec.language.checker.coercion import coerce
from rulespec.language.checker.context import Context
from rulespec.language.checker.kinds import add_kind, declare_kind, distinct_words, number_range, within_limit
from rulespec.language.checker.scope import Scope
from rulespec.language.checker.tables import code_or_table
from rulespec.language.document import (
    Entry,
    Item,
    Mapping,
    Scalar,
    Sequence,
    expanded,
    has_keys,
    implied,
    scalar,
    whole_number,
)
from rulespec.language.fragments import row_keys, split_text
from rulespec.language.naming import folded, name_type, name_value, plural_of, spaced
from rulespec.language.parser import parse_blank, parse_expression
from rulespec.language.report import Problem, did_you_mean
from rulespec.language.rows import is_attribute
from rulespec.language.syntax import Syntax
from rulespec.language.tokens import is_name
from rulespec.language.wording import worded
from rulespec_interpreter.graph.expressions import Expr, Local, const, use
from rulespec_interpreter.graph.nodes import blanks
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import (
    NONE,
    NUMBER,
    Attribute,
    Form,
    Kind,
    Role,
    Type,
    members,
    set_of,
    thing,
    things,
)

AttributeValues = tuple[Type, list[tuple[int, str]]]  # the type of an attribute, and each value with its name
_OF_ONE_CARD = ("name", "title", "text", "cost", "price", "points", "power", "attack", "health", "effect")


def _attribute_values(context: Context, entry: Entry, component: str) -> AttributeValues:
    """The values of one attribute: a list, a range, or a set such as `players or none`."""
    names = context.names
    if isinstance(entry.value, Sequence):
        words = distinct_words([scalar(item) for item in entry.value.items])
        numbers = [(number, word) for word in words if (number := whole_number(word)) is not None]
        if len(numbers) == len(words):
            return NUMBER, numbers
        kind = names.kinds.get(entry.name)
        if kind is None or not set(words) <= set(kind.names):
            if kind:
                # Two components may each have a `name` or a `colour`, with values of their own.
                entry = Entry(implied(f"{component}_{entry.name}", entry.key), entry.value)
            kind = declare_kind(context, entry)
        return thing(kind), [(kind.names.index(word), word) for word in words]
    phrase = parse_expression(scalar(entry.value))
    if phrase.form is Syntax.BETWEEN:
        values = number_range(context, phrase)
        within_limit(len(values), phrase.at)
        return NUMBER, [(number, str(number)) for number in values]
    optional = phrase.form is Syntax.OR and phrase.parts[1].is_name("none")
    among = context.expressions.set(phrase.parts[0] if optional else phrase, Scope())
    if among.type.kind is None:
        raise Problem("type", phrase.at, have=name_type(among.type), want="a list, a range or a kind")
    found = [(one, among.type.of.names[one]) for one in members(context.fixed(among, phrase.at))]
    return among.type.member, found + [(NONE, "")] * optional


def declare_component(context: Context, entry: Entry) -> Kind:
    if isinstance(entry.value, Sequence):
        return add_kind(context, entry, Role.COMPONENT, distinct_words([scalar(item) for item in entry.value.items]))
    keys = expanded(entry, "copies")
    listed = list(filter(is_attribute, keys))
    for one in listed:
        if not is_name(one.name):
            raise Problem("bad-name", one.key.at, name=one.name)
    _warn_of_parallel_lists(context, entry, listed)
    columns = {one.name: _attribute_values(context, one, entry.name) for one in listed}
    within_limit(prod(len(values) for _, values in columns.values()), entry.key.at)
    rows = list(product(*(values for _, values in columns.values())))
    item = keys.get("copies")
    copies = copies_of(context, item, _attributes(columns, rows), len(rows)) if item and rows else [1] * len(rows)
    within_limit(sum(copies), entry.key.at)
    rows = [row for row, count in zip(rows, copies, strict=True) for _ in range(count)]
    label = keys.scalar("label")
    titles = [" ".join(word for _, word in row if word) for row in rows]
    if label and rows:
        typed = {name: [row[number][1] for row in rows] for number, name in enumerate(columns)}
        titles = labels_of(context, label, _attributes(columns, rows), len(rows), typed)
    titles = [title or entry.name for title in titles]
    if label is None and [type for type, _ in columns.values()] == [thing(context.players)]:
        titles = [f"{owner}'s {spaced(entry.name)}" if owner else spaced(entry.name) for ((_, owner),) in rows]
    odd_ones = _odd_ones(context, keys.mapping("plus"), titles) if "plus" in keys and "plus" not in columns else {}
    odd_titles = [name for name, count in odd_ones.items() for _ in range(count)]
    blank = tuple((0 if type == NUMBER else NONE, "") for type, _ in columns.values())
    kind = add_component(context, entry, titles + odd_titles)
    kind.attributes = _attributes(columns, rows + [blank] * len(odd_titles))
    context.names.constructors[kind] = list(columns)
    context.names.odd_ones[kind] = len(odd_titles)
    for name in (name for name in odd_ones if name not in kind.names):  # it has no copies, or numbered ones
        named = set_of(number for number, title in enumerate(titles + odd_titles) if title == name)
        context.names.relabelled[folded(name)] = const(named, things(kind))
    return kind


def _odd_ones(context: Context, entries: Mapping, taken: list[str]) -> dict[str, int]:
    """How many there are of each that is no combination of the attributes, such as a joker."""
    counts = {}
    for entry in entries:
        if entry.key.words in taken:
            raise Problem("repeated-value", entry.key.at, value=entry.key.words)
        phrase = parse_expression(scalar(entry.value))
        count = context.fixed(context.expressions.expect(phrase, Scope(), NUMBER), phrase.at)
        within_limit(count, phrase.at)
        counts[entry.key.words] = max(count, 0)
    return counts


def _warn_of_parallel_lists(context: Context, entry: Entry, attributes: list[Entry]) -> None:
    """Three colours by three sizes are a fair thing to want. Three names by three costs are not."""
    lists = {one.name: one.value.items for one in attributes if isinstance(one.value, Sequence)}
    lengths = [len(values) for values in lists.values()]
    telling = [name for name in lists if name.casefold() in _OF_ONE_CARD]
    if telling and len(lists) > 1 and min(lengths) == max(lengths) > 1:
        row = ", ".join(f"{name}: {scalar(values[0]).words}" for name, values in lists.items())
        details = {"count": prod(lengths), "length": lengths[0], "row": row, "first": telling[0]}
        context.report.add(Problem("parallel-lists", entry.key.at, plural=plural_of(entry.name), **details))


def add_component(context: Context, entry: Entry, titles: list[str]) -> Kind:
    has_state = any(one.name.startswith(f"{entry.name}.") for one in context.document.mapping("state"))
    return add_kind(context, entry, Role.COMPONENT, _numbered(titles) if has_state else titles)


def _numbered(titles: list[str]) -> list[str]:
    """Copies that have state of their own must be told apart: `die 1`, `die 2`."""
    copies = Counter(titles)
    so_far = Counter[str]()
    numbered = []
    for title in titles:
        so_far[title] += 1
        numbered.append(f"{title} {so_far[title]}" if copies[title] > 1 else title)
    return numbered


def _attributes(columns: dict[str, AttributeValues], rows: list[tuple[tuple[int, str], ...]]) -> dict[str, Attribute]:
    return {
        name: Attribute(type, tuple(row[n][0] for row in rows)) for n, (name, (type, _)) in enumerate(columns.items())
    }


def copies_of(context: Context, item: Item, columns: dict[str, Attribute], designs: int) -> list[int]:
    """How many there are of each design. `columns` has the attributes of those."""
    local, attributes = _about_designs(columns, designs, item.at)
    subject = None
    if has_keys(item):
        # A table is about the attribute whose values its keys are.
        key = item.entries[0].key
        words = {key.words, row_keys(key)[0].words.strip("\"'")}
        having = (name for name, one in columns.items() if words & {name_value(one.type, each) for each in one.values})
        about = next(having, None)
        subject = attributes[about] if about else next(iter(attributes.values()), None)
    copies = coerce(code_or_table(context, item, Scope(attributes), subject, "copies"), NUMBER, item.at)
    return [max(count, 0) for count in context.fixed_for_each(copies, local, item.at)]


def labels_of(
    context: Context,
    label: Scalar,
    columns: dict[str, Attribute],
    designs: int,
    typed: dict[str, list[str]] | None = None,
) -> list[str]:
    """`typed` has the words for attributes as the file writes them, such as `+2`."""
    local, attributes = _about_designs(columns, designs, label.at)

    def fillings(value: Expr, at: Span) -> list[str]:
        if value.type.form is Form.NUMBERS:
            raise Problem("not-fixed", at)
        absent = NONE if value.type.form is Form.THING else None
        return [
            "" if one == absent else name_value(value.type, one) for one in context.fixed_for_each(value, local, at)
        ]

    def words(blank: Scalar) -> list[str]:
        if typed and blank.words in typed:
            return typed[blank.words]
        if blank.words in attributes:
            return fillings(attributes[blank.words], blank.at)
        if is_name(blank.words) and blank.words not in context.names.globals:
            raise Problem("unknown-name", blank.at, did_you_mean(blank.words, columns, True), name=blank.words)
        if "." in blank.words:
            context.define_early()
        text = texts.filling(context, parse_blank(blank), Scope(attributes))
        filled = [fillings(value, blank.at) for value in blanks(text)]
        return [worded(text, (column[design] for column in filled)) for design in range(designs)]

    parts = [[part] * designs if isinstance(part, str) else words(part) for part in split_text(label)]
    return [" ".join("".join(words).split()) for words in zip(*parts, strict=True)]


def _about_designs(columns: dict[str, Attribute], designs: int, at: Span) -> tuple[Local, dict[str, Expr]]:
    """Any one design of a component, and its attributes."""
    local = Local("", thing(Kind("design", "designs", Role.VALUE, ("",) * designs, columns)))
    return local, {name: fields.attribute(use(local), name, at) for name in columns}
