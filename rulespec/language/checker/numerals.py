"""Turns a number that can be none into a plain one, and back."""

from __future__ import annotations

from collections.abc import Callable

from rulespec.language.naming import Numerals
from rulespec.language.shorthands import is_none
from rulespec_interpreter.graph.expressions import Expr, Op, choose, clamp, combine, const, test
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import NUMBER, Form, Type


def is_numeral(type: Type | None) -> bool:
    return type is not None and type.form is Form.THING and isinstance(type.kind, Numerals)


def as_number(value: Expr, at: Span) -> Expr:
    """None faults. Any other kind of value is left as it is."""
    if not is_numeral(value.type):
        return value
    return Expr(Op.LOOKUP, NUMBER, value, data=("number", tuple(map(int, value.type.of.names))), at=at)


def unless_none(numeral: Expr, use: Callable[[Expr], Expr], instead: Expr, at: Span) -> Expr:
    return choose(is_none(numeral), instead, use(as_number(numeral, at)), at)


def as_numeral(number: Expr, want: Type, at: Span) -> Expr:
    kind = want.of
    assert isinstance(kind, Numerals)
    position = combine(Op.SUBTRACT, number, const(kind.lowest), at)
    fits = test(Op.AND, test(Op.LESS, const(-1), position), test(Op.LESS, position, const(kind.size)))
    site = FaultSite(Trouble.OUT_OF_RANGE, at, kind.name, span=(kind.lowest, kind.lowest + kind.size - 1))
    stored = clamp(position, want)
    return choose(fits, stored, Expr(Op.FAIL, want, number, data=site), at)
