"""Moves that also say how far they came from a target."""

from __future__ import annotations

import numpy as np

from rulespec_interpreter.backends.native.kernels import Words
from rulespec_interpreter.lowered import Emit, Extra, Value
from rulespec_interpreter.lowering.targets import TARGET_ARGUMENT, lower_with_targets
from rulespec_interpreter.running.machine import Machine
from rulespec_interpreter.search.keys import KeyLayout
from rulespec_interpreter.search.moves import MARKS, MoveEntry, MoveGenerator

# A report has these in place of marks. The caller sets the first two. A move lowers DISTANCE and raises TURNS.
TARGET, TILTS, DISTANCE, TURNS = range(MARKS, MARKS + 4)
NO_TARGET = -1
UNMEASURED = 1 << 31


class MeasuredMoves(MoveGenerator):
    """Its choices are those of the usual moves, but not its keys or the numbers of its faults."""

    def __init__(self, machine: Machine, marks_passed: Words, seconds_to_compile: float | None = None) -> None:
        reached = [machine.program.marks[number] for number in np.flatnonzero(marks_passed)]
        program, self.targets = lower_with_targets(machine.lowering, reached)
        layout = KeyLayout(program, program.state)
        self._begin(layout, _MeasuringEntry(layout, {Extra.READINGS}).compile(seconds_to_compile))

    def new_report(self) -> Words:
        report = np.zeros(TURNS + 1, np.int64)
        report[TARGET] = NO_TARGET
        return report


class _MeasuringEntry(MoveEntry):
    def _reported(self, position: int) -> str:
        return self.let(f"load i64, ptr {self.word('%report', position)}")

    def argument(self, value: Value) -> str:
        return self._reported(TARGET if value.data == TARGET_ARGUMENT else TILTS)

    def emit(self, emitted: Emit) -> None:
        distance = self.operand(emitted.values[0])
        self._note(DISTANCE, self.let(f"call i64 @llvm.smin.i64(i64 {self._reported(DISTANCE)}, i64 {distance})"))

    def turn(self) -> None:
        self._note(TURNS, self.let(f"add i64 {self._reported(TURNS)}, 1"))
