"""Checks the functions that count or search a set."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce

from rulespec.language.checker import endless, pauses, placing
from rulespec.language.checker.coercion import as_members, coerce, unify
from rulespec.language.checker.comparisons import position
from rulespec.language.checker.context import Context
from rulespec.language.checker.counting import counted_members
from rulespec.language.checker.functions.table import FunctionCall, FunctionTable, binders_and_term
from rulespec.language.checker.mismatches import mismatch
from rulespec.language.checker.numerals import as_number, is_numeral
from rulespec.language.checker.operands import Binder
from rulespec.language.checker.ordered_rows import at_the_end, may_lie_in_a_row
from rulespec.language.checker.scope import Scope
from rulespec.language.naming import name_type
from rulespec.language.report import Problem
from rulespec.language.shorthands import count_of, negated
from rulespec.language.syntax import Phrase, figures_of
from rulespec.language.tokens import EXTREMES
from rulespec_interpreter.graph.expressions import Expr, Op, clamp, combine, test
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import NUMBER, TRUTH, Form

FUNCTIONS = FunctionTable()


def _over(op: Op, binder: Binder, body: Expr, at: Span) -> Expr:
    type = binder.among.type if op in (Op.FILTER, Op.MOST) else body.type
    among = (
        endless.whole(binder.among, at) if binder.pauses else endless.weighed(op, binder.among, binder.local, body, at)
    )
    return pauses.for_each(Expr(op, type, among, body, data=binder.local, at=at), binder.pauses, binder.scope)


def gathered(context: Context, phrase: Phrase, scope: Scope) -> Expr:
    binders, body = binders_and_term(context, phrase, scope)
    if body.type.form is Form.TRUTH:
        raise Problem("set-of-truths", phrase.at)
    return reduce(lambda inner, binder: _over(Op.GATHER, binder, inner, phrase.at), binders[::-1], as_members(body))


def _exists(binders: list[Binder], condition: Expr, at: Span) -> Expr:
    for binder in binders[::-1]:
        among = endless.whole(binder.among, at) if binder.pauses else binder.among
        passing = placing.search(among, binder.local, condition, at)
        condition = test(Op.ANY, pauses.for_each(passing, binder.pauses, binder.scope), at=at)
    return condition


def _members(call: FunctionCall) -> Expr:
    return counted_members(call.context, call.args[0], call.scope)


@FUNCTIONS.add("count(SET)")
def _count(call: FunctionCall) -> Expr:
    if call.is_comprehension:
        hint = (
            "To count those that pass a test, write `count(x in SET where CONDITION)`. "
            "To count different values, add braces: `count({VALUE for x in SET})`."
        )
        raise Problem("arguments", call.at, hint, name=call.name)
    return count_of(endless.whole(_members(call), call.at), call.at)


@FUNCTIONS.add("any(SET)")
def _any(call: FunctionCall) -> Expr:
    if not call.is_comprehension:
        return test(Op.ANY, _members(call), at=call.at)
    binders, body = call.comprehension()
    return _exists(binders, coerce(body, TRUTH, call.args[0].parts[0].at), call.at)


@FUNCTIONS.add("all(CONDITION for x in SET)")
def _all(call: FunctionCall) -> Expr:
    binders, body = call.comprehension()
    fails = test(Op.NOT, coerce(body, TRUTH, call.args[0].parts[0].at))
    return test(Op.NOT, _exists(binders, fails, call.at), at=call.at)


@FUNCTIONS.add("sum(NUMBER for x in SET)")
def _sum(call: FunctionCall) -> Expr:
    binders, body = call.comprehension()
    term = coerce(body, NUMBER, call.args[0].parts[0].at)
    return reduce(lambda inner, binder: _over(Op.SUM, binder, inner, call.at), binders[::-1], term)


def _rank(value: Expr, call: FunctionCall, at: Span, is_highest: bool) -> Expr:
    """A number that is highest for the value that the call looks for."""
    if value.type.form is Form.THING and value.type.kind and not is_numeral(value.type):
        value = position(value, f"position, for `{call.name}`", call.at)
    value = coerce(value, NUMBER, at)
    return value if is_highest else negated(value)


@FUNCTIONS.add("most(NUMBER for x in SET)")
@FUNCTIONS.add("least(NUMBER for x in SET)")
def _most(call: FunctionCall) -> Expr:
    if not call.is_comprehension or call.args[0].parts[2:]:
        raise call.misuse()
    term, clause = call.args[0].parts
    first, later = figures_of(term)
    expressions = call.context.expressions
    binder = expressions.binder(clause, call.scope)
    for figure, extreme in [(first, call.name), *later]:
        value = expressions.value(figure, pauses.inside(call.scope, binder.pauses))
        rank = _rank(value, call, figure.at, is_highest=EXTREMES[extreme])
        binder = replace(binder, among=_over(Op.MOST, binder, rank, call.at), pauses=[])
    return binder.among


@FUNCTIONS.add("max(A, B)` or `max(NUMBER for x in SET)", 1, 20)
@FUNCTIONS.add("min(A, B)` or `min(NUMBER for x in SET)", 1, 20)
def _extreme(call: FunctionCall) -> Expr:
    if len(call.args) > 1:
        result = call.value(0, call.hint)
        for index, arg in enumerate(call.args[1:], 1):
            other = as_number(call.value(index, result.type), arg.at)
            result, other = unify(as_number(result, call.at), other, call.args[0].at, arg.at)
            if result.type.form not in (Form.NUMBER, Form.THING):
                raise mismatch(result.type, NUMBER, call.args[0].at)
            result = combine(Op.MAX if call.name == "max" else Op.MIN, result, other, call.at)
        return result
    if not call.is_comprehension and call.value(0).type.is_set:
        return _end(call)
    binders, body = call.comprehension()
    body = as_number(body, call.args[0].parts[0].at)
    best = _over(Op.HIGHEST, binders[-1], _rank(body, call, call.args[0].at, call.name == "max"), call.at)
    for binder in binders[-2::-1]:
        if best.op is Op.HIGHEST and not binder.pauses:  # a member with nothing to go through is passed over
            having = Expr(Op.FILTER, binder.among.type, binder.among, test(Op.ANY, best.args[0]), data=binder.local)
            binder = replace(binder, among=having)
        best = _over(Op.HIGHEST, binder, best, call.at)
    best = best if call.name == "max" else negated(best)
    return clamp(best, body.type, call.at) if body.type.kind else best


@FUNCTIONS.add("first(SET)")
@FUNCTIONS.add("last(SET)")
def _end(call: FunctionCall) -> Expr:
    """Numbers have a `min` and a `max`, and things a `first` and a `last`, which can be none."""
    among = call.set(0)
    is_last = call.name in ("last", "max")
    lowest, highest = ("min", "max") if among.type.form is Form.NUMBERS else ("first", "last")
    fitting = highest if is_last else lowest
    if call.name != fitting:
        raise Problem("end-of-set", call.at, name=call.name, have=name_type(among.type), fitting=fitting)
    if may_lie_in_a_row(among):
        among = at_the_end(among, is_last, call.at)
    return Expr(Op.LAST if is_last else Op.FIRST, among.type.member, endless.whole(among, call.at), at=call.at)
