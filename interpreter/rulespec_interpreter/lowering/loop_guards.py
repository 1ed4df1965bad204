"""Lowers the checks that stop a loop which never comes to a decision or a chance event.

Rounds are counted up to a limit. Most endless loops soon repeat themselves, which Brent's algorithm notices: it
compares each round with a snapshot, and takes a new one whenever the count has doubled. The count then skips ahead.
"""

from __future__ import annotations

from functools import reduce

from rulespec_interpreter.analysis.cycles import Cycle, Location, find_cycles
from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.expressions import Local, use
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.nodes import Graph, Node
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.lowered import Register, Value
from rulespec_interpreter.lowering.code import lift
from rulespec_interpreter.lowering.values import Values

_FIRST_SNAPSHOT = 64  # rounds; most loops are over by then
# An inner loop gets so many more rounds than the one around it, so that one which does end is not the one blamed.
_GRACE_ROUNDS = 2_000


class LoopGuards:
    def __init__(self, graph: Graph, values: Values) -> None:
        self._values = values
        self._code = values.code
        self._cycles = find_cycles(graph)
        self._numbers = {top: number for number, top in enumerate(self._cycles)}
        culprits = {node: at for cycle in self._cycles.values() for node, at in cycle.culprits.items()}
        self._culprit_numbers = {node: number for number, node in enumerate(culprits, 1)}
        most_rounds = max(map(_limit, self._cycles.values()), default=0) + 1
        self._rounds = Register("rounds of statements", 0, most_rounds)
        self._culprit = Register("culprit", 0, len(culprits))
        self._snapshot_due = Register("snapshot due", 0, 2 * most_rounds)
        self._snapshot_of = _lasting("snapshot of", 0, len(self._cycles))

    def begin_step(self) -> None:
        if self._cycles:
            self._code.put(self._rounds, 0)
        if any(cycle.steering is not None for cycle in self._cycles.values()):
            self._code.put(self._snapshot_due, 0)
        if self._culprit_numbers:
            self._code.put(self._culprit, 0)

    def enter(self, node: Node) -> None:
        code = self._code
        if cycle := self._cycles.get(node):
            if cycle.steering is not None:
                with code.when(code.le(_FIRST_SNAPSHOT, code.load(self._rounds))):
                    self._look_for_a_repeat(self._numbers[node], cycle.steering)
            rounds = code.add(code.load(self._rounds), 1)
            with code.when(code.lt(_limit(cycle), rounds)):
                self._fail(cycle)
            code.put(self._rounds, rounds)
        if number := self._culprit_numbers.get(node):
            code.put(self._culprit, code.max(code.load(self._culprit), number))

    def _fail(self, cycle: Cycle) -> None:
        code = self._code
        for node, at in cycle.culprits.items():
            is_innocent = code.ne(code.load(self._culprit), self._culprit_numbers[node])
            code.require(is_innocent, _site(at))
        code.fail(_site(cycle.at))

    def _look_for_a_repeat(self, number: int, steering: list[Location]) -> None:
        code = self._code
        registers = [register for location in steering for register in self._registers(location)]
        snapshots = {one: _lasting(f"snapshot of {one.name}", one.lo, one.hi, one.size) for one in registers}
        rounds = code.load(self._rounds)
        is_due = code.le(code.load(self._snapshot_due), rounds)
        with code.when(code.negate(is_due)), code.when(code.eq(code.load(self._snapshot_of), number)):
            repeats = self._are_equal(snapshots)
            code.put(self._rounds, code.select(repeats, code.max(rounds, limits.LOOP_ROUNDS), rounds))
        with code.when(is_due):
            for register, snapshot in snapshots.items():
                with code.counting(register.size) as index:
                    code.put(snapshot, code.load(register, index), index)
            code.put(self._snapshot_of, number)
            code.put(self._snapshot_due, code.add(rounds, rounds))

    def _registers(self, location: Location) -> list[Register]:
        if isinstance(location, Local):
            self._values.value(use(location))  # gives the register its range
            return [self._values.register(location)]
        return self._values.storage.registers_of[location]

    def _are_equal(self, snapshots: dict[Register, Register]) -> Value:
        code = self._code
        singles = (code.eq(code.load(one), code.load(other)) for one, other in snapshots.items() if one.size == 1)
        are_equal = code.variable(reduce(code.both, singles, lift(1)), 0, 1)
        for register, snapshot in snapshots.items():
            if register.size > 1:
                with code.counting(register.size) as index:
                    code.leave_if(code.eq(code.load(are_equal), 0))
                    code.put(are_equal, code.eq(code.load(register, index), code.load(snapshot, index)))
        return code.load(are_equal)


def _lasting(name: str, lo: int, hi: int, size: int = 1) -> Register:
    """Scratch that keeps its value from one run of a block to the next."""
    return Register(name, lo, hi, size, starts=(0,) * size)


def _limit(cycle: Cycle) -> int:
    return limits.LOOP_ROUNDS + _GRACE_ROUNDS * cycle.depth


def _site(at: Span) -> FaultSite:
    return FaultSite(Trouble.ENDLESS_LOOP, at)
