"""Small expressions that the checker and the builder make again and again."""

from __future__ import annotations

from rulespec_interpreter.graph.expressions import Expr, Op, combine, const, test
from rulespec_interpreter.graph.span import NOWHERE, Span
from rulespec_interpreter.graph.things import NONE, NUMBER


def is_none(thing: Expr) -> Expr:
    return test(Op.EQUAL, thing, const(NONE, thing.type))


def is_some(thing: Expr) -> Expr:
    return test(Op.NOT, is_none(thing))


def count_of(members: Expr, at: Span = NOWHERE) -> Expr:
    return Expr(Op.COUNT, NUMBER, members, at=at)


def negated(number: Expr, at: Span = NOWHERE) -> Expr:
    return combine(Op.SUBTRACT, const(0), number, at)
