"""Cuts the body of a definition that calls itself into steps, so that no call stands inside an expression."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.expressions import (
    BINDERS,
    NO,
    YES,
    Expr,
    Function,
    Local,
    Op,
    as_set,
    choose,
    combine,
    const,
    test,
    use,
)
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.things import NUMBER


class Go(NamedTuple):
    to: FunctionStep


class Fork(NamedTuple):
    condition: Expr
    then: FunctionStep
    otherwise: FunctionStep


class Invoke(NamedTuple):
    call: Expr
    then: FunctionStep


class GiveResult:
    """The function's result has been assigned."""


@dataclass(eq=False)
class FunctionStep:
    receives: tuple[Local, Function] | None = None  # the result of the call that has just returned
    tries: Expr | None = None  # a trial whose steps are made first
    undoes: Expr | None = None  # a trial that is taken back first
    assignments: list[tuple[Local, Expr]] = field(default_factory=list)
    exit: Go | Fork | Invoke | GiveResult = field(default_factory=GiveResult)


class FunctionSteps:
    """Of one function and all that it calls."""

    def __init__(self, outermost: Function) -> None:
        self.steps: list[FunctionStep] = []
        self.locals: dict[Local, None] = {}
        self.firsts: dict[Function, FunctionStep] = {}
        self.results: dict[Function, Local] = {}
        for function in dict.fromkeys([outermost, *outermost.body.functions()]):
            self.locals |= dict.fromkeys(function.parameters)
            self._here = self.firsts[function] = self._step()
            self.results[function] = self._keep(self._without_calls(function.body)).data

    def _step(self) -> FunctionStep:
        self.steps.append(FunctionStep())
        return self.steps[-1]

    def _keep(self, value: Expr, local: Local | None = None) -> Expr:
        local = local or Local("", value.type)
        self.locals[local] = None
        self._here.assignments.append((local, value))
        return use(local)

    def _without_calls(self, expr: Expr) -> Expr:
        """Adds the steps that make its calls, and gives what is then left to work out."""
        if not expr.functions():
            return expr
        if expr.op in (Op.IF, Op.AND, Op.OR) and any(arg.functions() for arg in expr.args[1:]):
            return self._either(expr)
        if expr.op in BINDERS and expr.args[1].functions():
            return self._for_each(expr)
        if expr.op is Op.LET:
            named = self._keep(self._without_calls(expr.args[0]))
            return self._without_calls(expr.args[1].substitute(expr.data, named))
        if expr.op is Op.AFTER:
            return self._trial(expr) if expr.args[1].functions() else expr
        expr = expr.with_args(*map(self._without_calls, expr.args))
        if expr.op is not Op.CALL:
            return expr
        result = Local("", expr.type)
        following = self._step()
        self.locals[result] = None
        following.receives = (result, expr.data)
        self._here.exit = Invoke(expr, following)
        self._here = following
        return use(result)

    def _trial(self, trial: Expr) -> Expr:
        self._go_on().tries = trial
        result = self._keep(self._without_calls(trial.args[1]))
        self._go_on().undoes = trial
        return result

    def _go_on(self) -> FunctionStep:
        following = self._step()
        self._here.exit = Go(following)
        self._here = following
        return following

    def _either(self, expr: Expr) -> Expr:
        condition, *rest = expr.args
        sides = {Op.IF: rest, Op.AND: [*rest, NO], Op.OR: [YES, *rest]}[expr.op]
        result = Local("", expr.type)
        starts = (self._step(), self._step())
        after = self._step()
        fork = Fork(self._without_calls(condition), *starts)
        self._here.exit = fork
        for start, side in zip(starts, sides, strict=True):
            self._here = start
            self._keep(self._without_calls(side), result)
            self._here.exit = Go(after)
        self._here = after
        return use(result)

    def _for_each(self, expr: Expr) -> Expr:
        among, body = expr.args
        waiting = self._keep(self._without_calls(among))
        if expr.op is Op.HIGHEST:
            fault = Expr(Op.FAIL, waiting.type, data=FaultSite(Trouble.EMPTY_SET, expr.at))
            self._keep(choose(test(Op.ANY, waiting), waiting, fault), waiting.data)
        so_far = self._keep(const(0, expr.type))
        highest = Local("", NUMBER)
        if expr.op in (Op.HIGHEST, Op.MOST):
            self._keep(const(-limits.LARGEST_NUMBER), highest)
        top = self._step()
        each = self._step()
        after = self._step()
        self._here.exit = Go(top)
        top.exit = Fork(test(Op.ANY, waiting), each, after)
        self._here = each
        member = self._keep(Expr(Op.FIRST, expr.data.type, waiting))
        self._keep(combine(Op.WITHOUT, waiting, as_set(member)), waiting.data)
        term = self._keep(self._without_calls(body.substitute(expr.data, member)))
        if expr.op is not Op.HIGHEST:
            self._keep(merged(expr, so_far, member, term, use(highest)), so_far.data)
        if expr.op in (Op.HIGHEST, Op.MOST):
            self._keep(combine(Op.MAX, use(highest), term), highest)
        self._here.exit = Go(top)
        self._here = after
        return use(highest) if expr.op is Op.HIGHEST else so_far


def merged(search: Expr, so_far: Expr, member: Expr, term: Expr, highest: Expr) -> Expr:
    """What a search has found, with one more member."""
    if search.op in (Op.SUM, Op.GATHER):
        return combine(Op.ADD if search.op is Op.SUM else Op.UNION, so_far, term, search.at)
    with_it = combine(Op.UNION, so_far, as_set(member))
    if search.op is Op.FILTER:
        return choose(term, with_it, so_far)
    return choose(test(Op.LESS, highest, term), as_set(member), choose(test(Op.EQUAL, highest, term), with_it, so_far))
