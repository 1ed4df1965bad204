"""Lowers a definition that calls itself to a loop over numbered steps, with a stack of its own.

The parts of its body that hold no call are lowered as usual. Each local is an array, with an entry for each depth.
So is what a trial around a call must put back.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.expressions import Expr, Local
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.trials import touched_by
from rulespec_interpreter.lowered import Register, Value
from rulespec_interpreter.lowering.code import lift
from rulespec_interpreter.lowering.function_steps import Fork, FunctionStep, FunctionSteps, GiveResult, Go, Invoke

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
        self._saved: dict[Expr, dict[Register, Register]] = {}  # for each trial
        self._returns_to = Register("returns to", _DONE, len(self._numbers), limits.NESTED_CALLS)
        self._next = Register("next step", _DONE, len(self._numbers))
        self._depth = Register("depth", 0, limits.NESTED_CALLS - 1)

    def value(self, call: Expr) -> Value:
        code = self._code
        function = call.data
        self._enter(call, [self._values.value(argument) for argument in call.args], lift(0), _DONE)
        touched = {step.tries: touched_by(step.tries.args[0]) for step in self._numbers if step.tries}
        trials = self._values.trials
        self._saved = {trial: {one: _stack_of(one) for one in trials.registers(of)} for trial, of in touched.items()}
        with trials.on_copies(dict.fromkeys(one for each in touched.values() for one in each)), code.loop():
            now, depth = code.load(self._next), code.load(self._depth)
            code.leave_if(code.eq(now, _DONE))
            for step, number in self._numbers.items():
                with code.when(code.eq(now, number)):
                    self._run(step, depth)
        return code.load(self._array(self._steps.results[function]), 0)

    def _array(self, local: Local) -> Register:
        if local not in self._arrays:
            self._arrays[local] = Register(local.name, *self._values.ranges.widest(local.type), limits.NESTED_CALLS)
        return self._arrays[local]

    @contextmanager
    def _locals_at(self, depth: Value, expr: Expr) -> Iterator[None]:
        with ExitStack() as bindings:
            for local in (local for local in self._steps.locals if local in expr.free):
                bindings.enter_context(self._values.binding(local, self._code.load(self._array(local), depth)))
            yield

    def _at(self, depth: Value, expr: Expr) -> Value:
        with self._locals_at(depth, expr):
            return self._values.value(expr)

    def _saved_at(self, depth: Value, trial: Expr) -> Iterator[tuple[Register, Value, Register, Value]]:
        """Each entry that a trial can change, and where it is saved."""
        code = self._code
        for register, stack in self._saved[trial].items():
            for index in code.indices(register):
                yield register, index, stack, code.add(code.mul(depth, register.size), index)

    def _try(self, trial: Expr, depth: Value) -> None:
        for register, index, stack, position in self._saved_at(depth, trial):
            self._code.put(stack, self._code.load(register, index), position)
        with self._locals_at(depth, trial):
            self._values.trials.run(trial.args[0])

    def _undo(self, trial: Expr, depth: Value) -> None:
        for register, index, stack, position in self._saved_at(depth, trial):
            self._code.put(register, self._code.load(stack, position), index)
        self._values.moment += 1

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
        if step.tries:
            self._try(step.tries, depth)
        if step.undoes:
            self._undo(step.undoes, depth)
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
            case GiveResult():
                code.put(self._next, code.load(self._returns_to, depth))
                code.put(self._depth, code.max(code.sub(depth, 1), 0))


def _stack_of(register: Register) -> Register:
    return Register(f"saved {register.name}", register.lo, register.hi, register.size * limits.NESTED_CALLS)
