"""Counts the operations in a game's steps. Unlike a clock, the count is the same on every run and every machine."""

from __future__ import annotations

from dataclasses import replace

from rulespec_interpreter.backends.python import Mode, PythonBlocks, lay_out
from rulespec_interpreter.backends.streams import Stream
from rulespec_interpreter.graph.faults import Fault
from rulespec_interpreter.lowered import OVER, Put, Register, Statement, Value, pruned, with_bodies
from rulespec_interpreter.running.machine import ACTOR, PAUSE, Machine

_MOST_STEPS = 400
_MOST_OPERATIONS = 3_000_000
_WIDE = 2  # an operation on several words costs so much for each
_TYPICAL_OPERATIONS = 180
_GROWTH = 0.8  # the optimiser makes more of a long step than of a short one


def typical_steps(operations: float) -> float:
    """How many steps of a typical game take as long as one with so many operations."""
    return float(max(operations / _TYPICAL_OPERATIONS, 1) ** _GROWTH)


def operations_a_step(machine: Machine) -> float:
    """The mean over some random steps, always the same ones, without invariants or narration."""
    program = machine.program
    meter = Register("meter", 0, 1 << 62)
    slots, size = lay_out(program)
    counting = replace(program, blocks=[metered(pruned(body, frozenset(), {}), meter) for body in program.blocks])
    blocks = PythonBlocks(counting, slots | {meter: size}, Mode.PLAY)
    stream = Stream(0, 0, 0)
    record = start = machine.start()
    steps = operations = 0
    while steps < _MOST_STEPS and operations < _MOST_OPERATIONS and start[ACTOR] != OVER:
        values = [*record, *[0] * (size + 1 - len(record))]
        try:
            block = blocks[program.resumes[record[PAUSE]]](values, stream.below(machine.tickets(record)[0]))
            while block is not None and values[size] < _MOST_OPERATIONS:  # the step may be an endless loop
                block = blocks[block](values)
            record = start if values[ACTOR] == OVER else tuple(values[: len(record)])
        except Fault:
            record = start
        steps = steps + 1
        operations = operations + values[size]
    return operations / max(steps, 1)


def metered(body: list[Statement], meter: Register) -> list[Statement]:
    """Each straight run of statements adds its cost to the meter before it branches or leaves."""
    counted: list[Statement] = []
    cost = 0
    for statement in body:
        if isinstance(statement, Value | Put):
            cost += _cost(statement if isinstance(statement, Value) else statement.value)
        else:
            counted = counted + _adding(cost + 1, meter)
            cost = 0
        counted.append(with_bodies(statement, lambda inner: metered(inner, meter)))
    return counted + _adding(cost, meter) if cost else counted


def _cost(value: Value) -> int:
    words = max(one.hi.bit_length() for one in (value, *value.args)) // 65 + 1
    return 1 if words == 1 else _WIDE * words


def _adding(cost: int, meter: Register) -> list[Statement]:
    first = Value("const", (), 0, 0)
    before = Value("load", (first,), meter.lo, meter.hi, data=meter)
    after = Value("add", (before, Value("const", (), cost, cost)), meter.lo, meter.hi)
    return [before, after, Put(meter, first, after)]
