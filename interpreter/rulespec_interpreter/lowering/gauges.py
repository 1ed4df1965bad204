"""Lowers numbers that native code reads off a position, secrets and all."""

from __future__ import annotations

from collections.abc import Callable

from rulespec_interpreter.graph.expressions import Expr, Local, use
from rulespec_interpreter.graph.things import thing
from rulespec_interpreter.lowered import Channel, Emit, Statement
from rulespec_interpreter.lowering.code import lift
from rulespec_interpreter.lowering.flow import Lowering


def gauges(lowering: Lowering, exprs: list[Expr], for_each_seat: Callable[[Expr], Expr] | None) -> list[Statement]:
    """Code that lists some numbers as they are, and then one more for each seat."""
    code = lowering.code
    values = lowering.values
    players = lowering.graph.players
    with values.asking() as body:
        for expr in exprs:
            code.emit(Emit(Channel.WORD, (values.value(expr),)))
        if for_each_seat:
            local = Local("", thing(players))
            with code.each(lift(players.everything)) as seat, values.binding(local, seat):
                code.emit(Emit(Channel.WORD, (values.value(for_each_seat(use(local))),)))
    return body
