"""Lowers `repetitions`: a table in the state holds a fingerprint for each turn, of the position that it left.

The table is an ordered hash table (Amble and Knuth, 1974): along a run of probes, entries only get smaller. So its
layout does not depend on the order in which positions came up, and neither does the identity of a state.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.history import History
from rulespec_interpreter.graph.stores import Variable
from rulespec_interpreter.lowered import Register, Value
from rulespec_interpreter.lowering.code import WORD_BITS, lift
from rulespec_interpreter.lowering.fingerprints import fingerprint

if TYPE_CHECKING:
    from rulespec_interpreter.lowering.values import Values

_SLOTS = 1 << limits.POSITIONS.bit_length()
_MOVER_BITS = (limits.PLAYERS - 1).bit_length()
_MOVER = (1 << _MOVER_BITS) - 1
# An entry has this bit, so that none is 0; then 57 bits of the fingerprint; then the mover.
_IN_USE = 1 << 61
_HIGHEST_ENTRY = 2 * _IN_USE - 1


class HistoryTable:
    def __init__(self, values: Values, history: History) -> None:
        self._values = values
        self._code = values.code
        self._history = history
        self._entries = _hashes("positions", _HIGHEST_ENTRY, _SLOTS)
        self._filled = _hashes("filled slots", (1 << WORD_BITS) - 1, _SLOTS // WORD_BITS)  # so that forgetting is quick
        self._count = Register("count of positions", 0, limits.POSITIONS, starts=(0,))
        self._latest = _hashes("latest position", _HIGHEST_ENTRY if history.by_mover else 0)
        self.registers = [self._entries, self._filled, self._count, self._latest]

    def repetitions(self, mover: Value) -> Value:
        code = self._code
        load = self._values.storage.load
        entry = self._entry(mover)
        if self._history.by_mover:
            # A position that this turn has not changed is still the one that the last turn left.
            latest = load(self._latest)
            entry = code.select(code.eq(code.union(latest, _MOVER), code.union(entry, _MOVER)), latest, entry)
        found = code.variable(0, 0, limits.POSITIONS)
        with self._probing(entry) as slot:
            held = load(self._entries, slot)
            code.leave_if(code.lt(held, entry))
            code.put(found, code.add(code.load(found), code.eq(held, entry)))
        return code.load(found)

    def note(self, mover: Value) -> None:
        code = self._code
        count = code.add(code.load(self._count), 1)
        code.require(code.le(count, limits.POSITIONS), FaultSite(Trouble.TOO_MANY_POSITIONS, self._history.at))
        code.put(self._count, count)
        entry = self._entry(mover)
        if self._history.by_mover:
            code.put(self._latest, entry)
        carried = code.variable(entry, 0, _HIGHEST_ENTRY)
        with self._probing(entry) as slot:
            held = code.load(self._entries, slot)
            coming = code.load(carried)
            code.put(self._entries, code.max(held, coming), slot)
            code.put(carried, code.min(held, coming))
            word = code.div(slot, lift(WORD_BITS))
            bit = code.bit(code.both(slot, WORD_BITS - 1))
            code.put(self._filled, code.union(code.load(self._filled, word), bit), word)
            code.leave_if(code.eq(held, 0))

    def forget(self) -> None:
        code = self._code
        with code.counting(self._filled.size) as word:
            with code.each(code.load(self._filled, word)) as bit:
                code.put(self._entries, 0, code.add(code.mul(word, WORD_BITS), bit))
            code.put(self._filled, 0, word)
        code.put(self._count, 0)

    def _entry(self, mover: Value) -> Value:
        code = self._code
        bits = code.both(fingerprint(self._values, self._history), _IN_USE - 1 - _MOVER)
        return code.union_of([bits, _IN_USE, mover if self._history.by_mover else 0])

    @contextmanager
    def _probing(self, entry: Value) -> Iterator[Value]:
        """Runs the body for each slot from the entry's own, until it leaves."""
        code = self._code
        cursor = code.variable(code.shift(entry, -_MOVER_BITS, _SLOTS - 1), 0, _SLOTS - 1)
        with code.loop():
            slot = code.load(cursor)
            yield slot
            code.put(cursor, code.both(code.add(slot, 1), _SLOTS - 1))


class Histories:
    """All of a game's tables. While `forgotten` is set they count as empty, and the next note empties them."""

    def __init__(self, values: Values, histories: list[History], forgotten: Variable | None) -> None:
        self._values = values
        self._tables = {history: HistoryTable(values, history) for history in histories}
        self._forgotten = forgotten
        self.registers = [register for table in self._tables.values() for register in table.registers]

    def _is_forgotten(self) -> Value:
        return self._values.storage.variables[self._forgotten].read(lift(0)) if self._forgotten else lift(0)

    def repetitions(self, history: History, mover: Value) -> Value:
        return self._values.code.select(self._is_forgotten(), 0, self._tables[history].repetitions(mover))

    def note(self, mover: Value) -> None:
        if self._forgotten:
            with self._values.code.when(self._is_forgotten()):
                for table in self._tables.values():
                    table.forget()
            self._values.storage.variables[self._forgotten].write(lift(0), lift(0))
        for table in self._tables.values():
            table.note(mover)


def _hashes(name: str, hi: int, size: int = 1) -> Register:
    return Register(name, 0, hi, size, starts=(0,) * size, is_a_hash=True)
