"""Checks the functions whose value comes from play itself: `random`, `chance` and `before`."""

from __future__ import annotations

from dataclasses import replace

from rulespec.language.checker import endless, pauses
from rulespec.language.checker.functions.table import FunctionCall, FunctionTable
from rulespec.language.report import Problem
from rulespec.language.syntax import Syntax
from rulespec_interpreter.graph.expressions import Expr, Op
from rulespec_interpreter.graph.things import NUMBER

FUNCTIONS = FunctionTable()


@FUNCTIONS.add("random(SET)")
def _random(call: FunctionCall) -> Expr:
    return pauses.random_member(endless.whole(call.set(0), call.at), call.scope, call.at)


@FUNCTIONS.add("chance(1 in 6)")
def _chance(call: FunctionCall) -> Expr:
    if call.args[0].form is not Syntax.IN:
        raise call.misuse()
    odds = replace(call, args=call.args[0].parts)
    return pauses.odds(odds.expect(0, NUMBER), odds.expect(1, NUMBER), call.scope, call.at)


@FUNCTIONS.add("before(VALUE)")
def _before(call: FunctionCall) -> Expr:
    if not call.scope.may_look_back:
        raise Problem("misplaced", call.at, what="`before` can be used only in an invariant.")
    value = call.value(0, call.hint)
    return Expr(Op.BEFORE, value.type, value, at=call.at)
