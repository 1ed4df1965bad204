"""Lowers calls and returns. A frame holds where to go on, and the locals that are needed from there.

Calls that can pause have a stack in the state, whose unused part is always zero. The others have one in scratch.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator

from rulespec_interpreter.analysis.calls import deepest_nesting
from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.expressions import Local, use
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.nodes import Call
from rulespec_interpreter.lowered import Goto, Register, Value
from rulespec_interpreter.lowering.values import Values

# With a single frame, LLVM works out each test of the return address for each call, which takes quadratic time.
_LEAST_FRAMES = 2
_PIECE_BITS = 29  # so that a piece is no larger than any number may be


class CallStack:
    def __init__(self, values: Values, saved: dict[Call, list[Local]], in_state: bool) -> None:
        self._values = values
        self._code = values.code
        self._in_state = in_state
        self._saved = {call: locals_ for call, locals_ in saved.items() if call.can_pause == in_state}
        nesting = deepest_nesting(list(self._saved))
        self._size = (
            (limits.PAUSED_CALLS if in_state else limits.NESTED_CALLS)
            if nesting is None
            else max(nesting, _LEAST_FRAMES)
        )
        self._can_overflow = nesting is None
        # Calls that go on from the same place are alike, so that equal positions are equal states.
        ways_on = dict.fromkeys(tuple(call.resumes) for call in self._saved)
        self._addresses = {resumes: number for number, resumes in enumerate(ways_on)}
        self._depth = self._register("calls under way", self._size, 1)
        self._returns_to = self._register("returns to", max(len(ways_on) - 1, 0), self._size)
        places = dict.fromkeys(place for locals_ in self._saved.values() for place in _places(locals_))
        self._slots = {place: self._register("saved local", 0, self._size) for place in places}

    def _register(self, name: str, hi: int, size: int) -> Register:
        return Register(name, 0, hi, size, starts=(0,) * size if self._in_state else ())

    @property
    def registers(self) -> list[Register]:
        return [self._depth, self._returns_to, *self._slots.values()] if self._saved else []

    def address(self, call: Call) -> int:
        return self._addresses[tuple(call.resumes)]

    def _frame(self, call: Call) -> Iterator[tuple[Local, Register]]:
        for local, place in zip(self._saved[call], _places(self._saved[call]), strict=True):
            slot = self._slots[place]
            lo, hi = self._values.ranges.span(local)
            slot.lo = min(slot.lo, lo)
            slot.hi = max(slot.hi, hi)
            yield local, slot

    def _top(self) -> Value:
        return self._code.known(self._code.sub(self._code.load(self._depth), 1), 0, self._size - 1)

    def push(self, call: Call, kept_as: Callable[[Local, Value], Value]) -> None:
        code = self._code
        depth = code.load(self._depth)
        self._values.count_round(call.at)
        if self._can_overflow:
            code.require(code.lt(depth, self._size), FaultSite(Trouble.TOO_DEEP, call.at, call.rule), self._size)
        depth = code.known(depth, 0, self._size - 1)
        code.put(self._returns_to, self.address(call), depth)
        for local, slot in self._frame(call):
            code.put(slot, kept_as(local, self._values.value(use(local))), depth)
        code.put(self._depth, code.add(depth, 1))

    def dispatch(self, blocks: dict[int, int]) -> None:
        """Goes to the block for the address in the top frame."""
        self._search(self._code.load(self._returns_to, self._top()), sorted(blocks.items()))

    def _search(self, address: Value, blocks: list[tuple[int, int]]) -> None:
        code = self._code
        half = len(blocks) // 2
        if not half:
            code.emit(Goto(blocks[0][1]))
            return
        with code.aside() as lower:
            self._search(address, blocks[:half])
        with code.aside() as upper:
            self._search(address, blocks[half:])
        code.branch(code.lt(address, blocks[half][0]), lower, upper)

    def pop(self, call: Call) -> None:
        code = self._code
        top = self._top()
        frame = list(self._frame(call))
        for local, slot in frame:
            self._values.assign(local, code.known(code.load(slot, top), *self._values.ranges.span(local)))
        self._wipe(top, [slot for _, slot in frame])

    def _wipe(self, top: Value, slots: list[Register]) -> None:
        for register in (self._returns_to, *slots) if self._in_state else ():
            self._code.put(register, 0, top)
        self._code.put(self._depth, top)

    def numbers(self) -> Iterator[Value]:
        """Yields all that a frame holds, inside a loop over the frames. A wide set comes in several pieces."""
        code = self._code
        with code.counting(self._size) as frame:
            code.leave_if(code.le(code.load(self._depth), frame))
            yield code.load(self._returns_to, frame)
            for (is_set, _), slot in self._slots.items():
                held = code.load(slot, frame)
                pieces = range(0, slot.hi.bit_length(), _PIECE_BITS)
                yield from (code.shift(held, -low, (1 << _PIECE_BITS) - 1) for low in pieces) if is_set else [held]

    def empty(self) -> None:
        """For where a step begins, in scratch, or where the game ends, in the state."""
        code = self._code
        if self._saved and self._in_state:
            with code.loop():
                code.leave_if(code.eq(code.load(self._depth), 0))
                self._wipe(self._top(), list(self._slots.values()))
        elif self._saved:
            code.put(self._depth, 0)


def _places(locals_: list[Local]) -> Iterator[tuple[bool, int]]:
    """Where each local lies in a frame. Sets and numbers have slots of their own, as only numbers have a sign."""
    taken = Counter[bool]()
    for local in locals_:
        yield local.type.is_set, taken[local.type.is_set]
        taken[local.type.is_set] += 1
