"""Fits a value to the type that is wanted."""

from __future__ import annotations

from rulespec.language.checker.mismatches import mismatch
from rulespec.language.checker.numerals import as_number, as_numeral, is_numeral, unless_none
from rulespec.language.naming import ANSWERS, name_type
from rulespec.language.report import Problem
from rulespec_interpreter.graph.expressions import (
    WRAPPERS,
    YES,
    Expr,
    Local,
    Op,
    as_set,
    combine,
    const,
    contents,
    test,
    use,
)
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import NONE, NUMBER, NUMBERS, Form, Type, set_of, thing, things

BY_ATTRIBUTES = "by attributes"  # names the local with which `card(rank, suit)` searches


def settled(value: Expr) -> Expr:
    """A place, used as a value, means what lies there."""
    if value.type.form is not Form.PLACE:
        return value
    held = contents(value)
    return Expr(Op.FIRST, thing(value.type.kind), held, at=value.at) if value.type.slot else held


def as_truth(value: Expr) -> Expr:
    """A member of `yes or no` is a condition. Any other value is left as it is."""
    return test(Op.EQUAL, value, const(0, value.type), at=value.at) if value.type == thing(ANSWERS) else value


def is_open(type: Type) -> bool:
    """Whether this is the type of `none` or `{}`, whose kind is not yet known."""
    return type.form in (Form.THING, Form.SET) and type.kind is None


def any_copy(copies: Expr, at: Span) -> Expr:
    """What the name of a row stands for. If it has no copies, nothing `is` it: not even what an empty slot holds."""
    found = Expr(Op.FILTER, copies.type, copies, YES, data=Local(BY_ATTRIBUTES, copies.type.member))
    return Expr(Op.FIRST, copies.type.member, found, at=at)


def copies_named(value: Expr) -> Expr | None:
    """All the copies of a component that is named by its label or its attributes, if it may have several."""
    kind = value.type.kind
    is_found = value.op is Op.FIRST and value.args[0].op is Op.FILTER and value.args[0].data.name == BY_ATTRIBUTES
    if is_found and value.args[0].args[1] is YES:
        return value.args[0].args[0]
    if value.type.form is not Form.THING or kind is None or not kind.has_copies:
        return None
    if value.op is Op.CONST and value.data != NONE:
        alike = set_of(one for one, first in enumerate(kind.first_copies) if first == kind.first_copies[value.data])
        return const(alike, things(kind), value.at) if alike.bit_count() > 1 else None
    return value.args[0] if is_found else None


def _given_kind(value: Expr, want: Type) -> Expr:
    if value.op is Op.LOCAL and is_open(value.data.type):
        value.data.type = want
        return use(value.data, value.at)
    return const(value.data, want, value.at) if value.op is Op.CONST else Expr(Op.RETYPE, want, value, at=value.at)


def coerce(value: Expr, want: Type, at: Span) -> Expr:
    if want.form is Form.PLACE:
        if value.type.form is Form.PLACE and want.kind in (None, value.type.kind):
            return value
        raise mismatch(value.type, want, at)
    if want.is_set and value.type.form is Form.PLACE:
        value = contents(value)
    value = settled(value)
    have = value.type
    if have == want or (is_open(want) and have.form is want.form):
        return value
    if is_numeral(have) and want == NUMBER:
        return as_number(value, at)
    if is_numeral(have) and (want == NUMBERS or is_numeral(want)):
        nothing = const(0 if want.is_set else NONE, want)
        return unless_none(value, lambda number: coerce(number, want, at), nothing, at)
    if have == NUMBER and is_numeral(want):
        return as_numeral(value, want, at)
    if is_open(have):
        if have.form is want.form or (have.is_set and want.is_set):
            return _given_kind(value, want)
        if value.op is Op.CONST and (want.is_set or want.form is Form.THING):
            return const(0 if want.is_set else NONE, want, value.at)
        if want.form is Form.SET and have.form is Form.THING:
            return as_set(_given_kind(value, want.member))
    if want.is_set and have.form in (Form.THING, Form.NUMBER) and (have.many == want or is_open(want)):
        return copies_named(value) or as_set(value)
    if want.form is Form.THING and value.op is Op.CONST and have == want.many and not value.data:
        return const(NONE, want, value.at)
    raise mismatch(have, want, at)


def common_type(one: Type, other: Type) -> Type:
    """The type to which two values are both fitted."""
    known = other if is_open(one) else one
    if is_numeral(known) and one != other and thing(None) not in (one, other):
        known = NUMBER
    if (one.is_set or other.is_set) and known.form in (Form.THING, Form.NUMBER):
        return known.many
    return known


def as_members(value: Expr) -> Expr:
    """A set, or one value as the set of just that. None is the empty set."""
    return coerce(value, NUMBERS, value.at) if is_numeral(value.type) else as_set(value)


def existence(value: Expr, at: Span) -> Expr:
    """Whether the value before an `otherwise` is there: not none, not empty, and not the `max` or `min` of nothing."""
    if searched := _searched(value):
        return test(Op.ANY, searched)
    if value.type.form in (Form.NUMBER, Form.TRUTH):
        hint = "`otherwise` follows what can be none or empty, or a `max` or `min`: `1 + (max(SET) otherwise 0)`."
        raise Problem("type", at, hint, have=name_type(value.type), want="something that can be missing")
    return test(Op.ANY, as_set(value))


def _searched(extreme: Expr) -> Expr | None:
    """The set of which a value is the `max` or `min`."""
    if extreme.op is Op.HIGHEST or (extreme.op in (Op.FIRST, Op.LAST) and extreme.type == NUMBER):
        return extreme.args[0]
    is_negated = extreme.op is Op.SUBTRACT and extreme.args[0].op is Op.CONST and extreme.args[0].data == 0
    if is_negated:
        return _searched(extreme.args[1])
    return _searched(extreme.args[0]) if extreme.op in WRAPPERS else None


def unify(one: Expr, other: Expr, one_at: Span, other_at: Span) -> tuple[Expr, Expr]:
    one, other = settled(one), settled(other)
    type = common_type(one.type, other.type)
    return coerce(one, type, one_at), coerce(other, type, other_at)


def add_or_subtract(sign: str, left: Expr, right: Expr, left_at: Span, right_at: Span) -> Expr:
    """Of numbers or of sets."""
    left = settled(left)
    right = settled(right)
    at = left_at.through(right_at)
    if not left.type.is_set and not right.type.is_set:
        numbers = coerce(left, NUMBER, left_at), coerce(right, NUMBER, right_at)
        return combine(Op.ADD if sign == "+" else Op.SUBTRACT, *numbers, at)
    if left.type.form is Form.NUMBER and right.type.form is Form.SET:
        raise mismatch(right.type, NUMBER, right_at)
    return combine(Op.UNION if sign == "+" else Op.WITHOUT, *unify(left, right, left_at, right_at), at)
