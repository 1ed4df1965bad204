"""Checks the functions of numbers, and of the order of a kind."""

from __future__ import annotations

from rulespec.language.checker import geometry
from rulespec.language.checker.coercion import coerce, is_open
from rulespec.language.checker.comparisons import position
from rulespec.language.checker.functions.table import FunctionCall, FunctionTable
from rulespec.language.checker.numerals import as_number
from rulespec.language.checker.ordered_rows import position_in_row
from rulespec.language.document import whole_number
from rulespec.language.report import Problem
from rulespec_interpreter.graph.expressions import Expr, Op, choose, combine, const
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.things import NUMBER, TRUTH, Form, thing

FUNCTIONS = FunctionTable()


@FUNCTIONS.add("abs(NUMBER)")
def _abs(call: FunctionCall) -> Expr:
    return geometry.absolute(call.expect(0, NUMBER), call.at)


def _one_thing(call: FunctionCall) -> Expr:
    value = call.expect(0, thing(None))
    if is_open(value.type):
        raise Problem("unknown-kind", call.args[0].at)
    return value


@FUNCTIONS.add("position(THING)")
def _position(call: FunctionCall) -> Expr:
    value = _one_thing(call)
    if value.type.has_rows:
        return position_in_row(value, call.at)
    return combine(Op.ADD, position(value, "position", call.at), const(1), call.at)


@FUNCTIONS.add("number(VALUE)")
def _number(call: FunctionCall) -> Expr:
    value = _one_thing(call)
    numbers = [whole_number(name) for name in value.type.of.names]
    known = next((number for number in numbers if number is not None), 0)
    is_number = Expr(Op.LOOKUP, TRUTH, value, data=("number", tuple(int(n is not None) for n in numbers)), at=call.at)
    number = Expr(
        Op.LOOKUP, NUMBER, value, data=("number", tuple(known if n is None else n for n in numbers)), at=call.at
    )
    site = FaultSite(Trouble.NO_ENTRY, call.at, "number", value.type.of)
    return choose(is_number, number, Expr(Op.FAIL, NUMBER, value, data=site), call.at)


@FUNCTIONS.add("after(THING, STEPS)` or `after(THING, SET)", 2)
def _after(call: FunctionCall) -> Expr:
    start = _one_thing(call)
    second = call.value(1)
    second = as_number(second, call.at)
    is_steps = second.type.form is Form.NUMBER
    moved = combine(
        Op.ADD, position(start, "position, for `after`", call.at), second if is_steps else const(1), call.at
    )
    reached = Expr(Op.RETYPE, start.type, combine(Op.REMAINDER, moved, const(start.type.of.size)), at=call.at)
    return reached if is_steps else combine(Op.FROM, reached, coerce(second, start.type.many, call.args[1].at), call.at)
