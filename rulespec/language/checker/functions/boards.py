"""Checks the functions of a board."""

from __future__ import annotations

from rulespec.language.checker import geometry
from rulespec.language.checker.coercion import coerce
from rulespec.language.checker.functions.table import FunctionCall, FunctionTable
from rulespec.language.report import AlreadyReported, Problem
from rulespec_interpreter.graph.expressions import Expr, Op, as_set, combine
from rulespec_interpreter.graph.things import NUMBER, TRUTH, Form, thing, things

FUNCTIONS = FunctionTable()


@FUNCTIONS.add("step(CELLS, DIRECTIONS)` or `step(CELLS, DIRECTIONS, STEPS)", 2, 3)
def _step(call: FunctionCall) -> Expr:
    start = call.cells(0)
    way = call.value(1, thing(call.context.directions))
    if way.type != thing(call.context.directions):
        way = coerce(way, things(call.context.directions), call.args[1].at)
    if call.args[2:]:
        return geometry.leap(start, way, call.expect(2, NUMBER), call.at)
    if start.type.form is Form.THING and way.type.form is Form.THING:
        return combine(Op.NEIGHBOUR, start, way, call.at)
    return combine(Op.STEP, as_set(start), as_set(way), call.at)


@FUNCTIONS.add("neighbours(CELLS)")
def _neighbours(call: FunctionCall) -> Expr:
    start = as_set(call.cells(0))
    return Expr(Op.STEP, start.type, start, at=call.at)


@FUNCTIONS.add("slide(CELLS, DIRECTIONS, THROUGH)", 3)
def _slide(call: FunctionCall) -> Expr:
    start = as_set(call.cells(0))
    return Expr(Op.SLIDE, start.type, start, call.directions(1), call.expect(2, start.type), at=call.at)


@FUNCTIONS.add("spread(CELLS, THROUGH)", 2)
def _spread(call: FunctionCall) -> Expr:
    start = as_set(call.cells(0))
    return combine(Op.SPREAD, start, call.expect(1, start.type), call.at)


@FUNCTIONS.add("has_line(CELLS, LENGTH)` or `has_line(CELLS, LENGTH, DIRECTIONS)", 2, 3)
def _has_line(call: FunctionCall) -> Expr:
    ways = call.directions(2) if call.args[2:] else call.context.names.standard["directions"]
    length = call.context.fixed(call.expect(1, NUMBER), call.args[1].at)
    cells = as_set(call.cells(0))
    return Expr(Op.LINE, TRUTH, cells, ways, data=min(length, cells.type.of.size + 1), at=call.at)


@FUNCTIONS.add("edge(DIRECTION)` or, with several boards, `edge(DIRECTION, cells)", 1, 2)
def _edge(call: FunctionCall) -> Expr:
    boards = [call.cells(1).type.of] if call.args[1:] else [kind for kind in call.context.kinds if kind.board]
    if not boards and call.context.names.broken:
        raise AlreadyReported
    if len(boards) != 1:
        raise call.misuse()
    if boards[0].board and boards[0].board.reach:
        raise Problem("misplaced", call.at, what="An endless map has no edge.")
    return geometry.edge(boards[0], call.expect(0, thing(call.context.directions)), call.at)


@FUNCTIONS.add("distance(CELL, CELL)", 2)
def _distance(call: FunctionCall) -> Expr:
    one = call.cells(0)
    one = coerce(one, one.type.member, call.args[0].at)
    return geometry.distance(one, call.expect(1, one.type), call.at)
