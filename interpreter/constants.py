"""Evaluates what must be known before a game starts."""

from __future__ import annotations

from interpreter.expressions import Expr, Local
from interpreter.faults import FaultSite
from interpreter.lowered import Emit
from interpreter.lowering.ranges import Ranges
from interpreter.lowering.values import Values
from interpreter.python import Query, compile_query


def fixed_query(expr: Expr, *about: Local) -> Query:
    """Evaluates an expression that reads no state, and is not a set of numbers."""
    ranges = Ranges()
    while ranges.next_pass():
        faults: list[FaultSite] = []
        body = Values([], faults, ranges).question([expr], about)
    answer = body[-1]
    if len(body) == 2 and isinstance(answer, Emit) and answer.values[0].is_const:
        return Query(lambda record, arguments: (0, (answer.values[0].lo,)))
    return compile_query(body, {}, faults)
