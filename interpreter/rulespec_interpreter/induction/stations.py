"""The points of a program at which lemmas hold, and the names by which lemmas read its registers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

from rulespec_interpreter.backends.python import lay_out
from rulespec_interpreter.graph.faults import Trouble
from rulespec_interpreter.graph.walking import reachable
from rulespec_interpreter.induction.block_order import BlockCycle, in_order
from rulespec_interpreter.induction.formulas import Formula
from rulespec_interpreter.induction.terms import Unsupported
from rulespec_interpreter.lowered import ENDED, Goto, Program, Raise, Register, Statement, Value, flatten

Station = int  # a pause, the start, or the head of a loop that is too long to unroll
START: Station = -1


def station_of_loop(block: int) -> Station:
    return START - 1 - block


class Stations:
    """`cuts` are the blocks that are stations. `audit` is the code that tests the invariants."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.cuts: set[int] = set()
        self.theorems: list[Formula] = []  # of the state that a step begins in
        self.closing_theorems: list[Formula] = []  # those that also help where it ends
        self.counted_masks: dict[Register, list[int]] = {}  # of components, by the register of their places
        self.tallies: set[Register] = set()  # arrays of numbers
        self.slots, self.size = lay_out(program)
        self.cells: dict[str, tuple[Register, int]] = {}
        titles = told_apart(register.name or "local" for register in self.slots)
        self.names = {
            register: self._named(register, title) for register, title in zip(self.slots, titles, strict=True)
        }
        self._jumps = [[part.block for part in flatten(body) if isinstance(part, Goto)] for body in program.blocks]
        self.audit = next((body for body in program.blocks if self._tests_invariants(body)), [])
        self.order_from = cache(self._order_from)

    def _named(self, register: Register, title: str) -> list[str]:
        names = [title] if register.size == 1 else [f"{title}[{item}]" for item in range(register.size)]
        self.cells.update({name: (register, item) for item, name in enumerate(names)})
        return names

    def _tests_invariants(self, body: list[Statement]) -> bool:
        return any(self.program.faults[fault].trouble is Trouble.INVARIANT for fault in faults_in(body))

    def slot(self, cell: str) -> int:
        register, item = self.cells[cell]
        return self.slots[register] + item

    def first_block(self, station: Station) -> int:
        if station > START:
            return self.program.resumes[station]
        return self.program.starts[0] if station == START else START - 1 - station

    def offer(self, station: Station) -> tuple[list[Statement], Value]:
        """The code that counts the choices at a pause, and the choice itself."""
        body = self.program.blocks[self.first_block(station)] if station > ENDED else []
        for position, statement in enumerate(body):
            if isinstance(statement, Value) and statement.op == "choose":
                return body[:position], statement
        raise Unsupported("a station without a choice")

    def sets_picked_from(self, station: Station) -> list[Value]:
        counting = set(self.offer(station)[0])
        body = flatten(self.program.blocks[self.first_block(station)])
        return [one.args[0] for one in body if isinstance(one, Value) and one.op == "nth" and one.args[0] in counting]

    def cut(self, block: int) -> None:
        self.cuts.add(block)
        self.order_from.cache_clear()

    def _order_from(self, first: int) -> list[int | BlockCycle]:
        links = {block: [to for to in jumps if to not in self.cuts] for block, jumps in enumerate(self._jumps)}
        return in_order(reachable([first], links.__getitem__), links)


def faults_in(body: list[Statement]) -> list[int]:
    return [statement.fault for statement in flatten(body) if isinstance(statement, Raise)]


def told_apart(names: Iterable[str]) -> Iterator[str]:
    """Numbers those that have come before. Most of the results outlast an edit of the rules."""
    seen = Counter[str]()
    for name in names:
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name}#{seen[name]}"
