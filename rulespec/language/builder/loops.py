"""Builds the workings of loops."""

from __future__ import annotations

from rulespec.language.builder.flow import Flow
from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.expressions import Expr, Local, Op, as_set, clamp, combine, const, test, use
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.nodes import Node
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import NUMBER


def count_down(flow: Flow, times: Expr, times_at: Span, after: Node, at: Span) -> Node:
    """Opens a loop that runs so many times, and gives the node to which its body returns."""
    flow.require(test(Op.NOT, test(Op.LESS, times, const(0))), FaultSite(Trouble.NEGATIVE_COUNT, times_at), times)
    most = max(times.data, 0) if times.op is Op.CONST else limits.LARGEST_NUMBER
    left = Local("", NUMBER, bounds=(0, most))
    flow.keep(combine(Op.MAX, times, const(0)), left)
    top = flow.loop(at)
    flow.only_if(test(Op.LESS, const(0), use(left)), after)
    flow.keep(combine(Op.SUBTRACT, use(left), const(1)), left)
    return top


def go_through(flow: Flow, local: Local, among: Expr, start: Expr | None, after: Node, at: Span) -> Node:
    """Opens a loop over the members that a set has now, in order from `start`."""
    if among.op is Op.RANGE:
        last = among.args[1] if among.args[1].is_fixed else flow.keep(among.args[1])
        coming = flow.keep(among.args[0])
        top = flow.loop(at)
        flow.only_if(test(Op.NOT, test(Op.LESS, last, coming)), after)
        flow.keep(combine(Op.MIN, coming, last), local)
        flow.keep(combine(Op.ADD, use(local), const(1), at), coming.data)
        return top
    waiting = flow.keep(among)
    start = start and flow.keep(start)
    top = flow.loop(at)
    flow.only_if(test(Op.ANY, waiting), after)
    member = combine(Op.FROM, start, waiting) if start else Expr(Op.FIRST, local.type, waiting, at=at)
    flow.keep(clamp(member, local.type) if local.type.kind else member, local)
    flow.keep(combine(Op.WITHOUT, waiting, as_set(use(local, at))), waiting.data)
    return top
