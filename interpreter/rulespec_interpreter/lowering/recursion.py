"""Lowers a definition that calls itself to a loop over numbered steps, with a stack of its own.

The parts of its body that hold no call are lowered as usual. Each local is an array, with an entry for each depth.
"""

from __future__ import annotations

from contextlib import ExitStack
from typing import TYPE_CHECKING

from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.expressions import Expr, Local
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.lowered import Register, Value
from rulespec_interpreter.lowering.code import lift
from rulespec_interpreter.lowering.function_steps import Answer, Fork, FunctionStep, FunctionSteps, Go, Invoke

if TYPE_CHECKING:
    from rulespec_interpreter.lowering.values import Values

_DONE = -1


class Recursion:
    """Works out calls of one function, and of all that it calls."""

    def __init__(self, values: Values, steps: FunctionSteps) -> None:
        self._values = values
        self._code = values.code
        self._steps = steps
        self._numbers = {step: number for number, step in enumerate(steps.steps)}
        self._arrays: dict[Local, Register] = {}
        self._returns_to = Register("returns to", _DONE, len(self._numbers), limits.NESTED_CALLS)
        self._next = Register("next step", _DONE, len(self._numbers))
        self._depth = Register("depth", 0, limits.NESTED_CALLS - 1)

    def value(self, call: Expr) -> Value:
        code = self._code
        function = call.data
        self._enter(call, [self._values.value(argument) for argument in call.args], lift(0), _DONE)
        with code.loop():
            now, depth = code.load(self._next), code.load(self._depth)
            code.leave_if(code.eq(now, _DONE))
            for step, number in self._numbers.items():
                with code.when(code.eq(now, number)):
                    self._run(step, depth)
        return code.load(self._array(self._steps.results[function]), 0)

    def _array(self, local: Local) -> Register:
        if local not in self._arrays:
            self._arrays[local] = Register(local.name, *self._values.ranges.widest(local), limits.NESTED_CALLS)
        return self._arrays[local]

    def _at(self, depth: Value, expr: Expr) -> Value:
        with ExitStack() as bindings:
            for local in (local for local in self._steps.locals if local in expr.free):
                bindings.enter_context(self._values.binding(local, self._code.load(self._array(local), depth)))
            return self._values.value(expr)

    def _enter(self, call: Expr, arguments: list[Value], depth: Value, returns_to: int) -> None:
        code = self._code
        for parameter, argument in zip(call.data.parameters, arguments, strict=True):
            code.put(self._array(parameter), argument, depth)
        code.put(self._returns_to, returns_to, depth)
        code.put(self._depth, depth)
        code.put(self._next, self._numbers[self._steps.firsts[call.data]])

    def _run(self, step: FunctionStep, depth: Value) -> None:
        code = self._code
        numbers = self._numbers
        deepest = limits.NESTED_CALLS - 1
        if step.receives:
            local, function = step.receives
            inner = code.known(code.add(depth, 1), 0, deepest)
            code.put(self._array(local), code.load(self._array(self._steps.results[function]), inner), depth)
        for local, value in step.assignments:
            code.put(self._array(local), self._at(depth, value), depth)
        match step.exit:
            case Go(following):
                code.put(self._next, numbers[following])
            case Fork(condition, then, otherwise):
                code.put(self._next, code.select(self._at(depth, condition), numbers[then], numbers[otherwise]))
            case Invoke(call, following):
                arguments = [self._at(depth, argument) for argument in call.args]
                site = FaultSite(Trouble.TOO_DEEP, call.at, call.data.name)
                code.require(code.lt(depth, deepest), site, limits.NESTED_CALLS)
                self._values.count_round(call.at)
                self._enter(call, arguments, code.known(code.add(depth, 1), 0, deepest), numbers[following])
            case Answer():
                code.put(self._next, code.load(self._returns_to, depth))
                code.put(self._depth, code.max(code.sub(depth, 1), 0))
