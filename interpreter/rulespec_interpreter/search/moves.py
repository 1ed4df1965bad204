"""The one native entry point that every search needs: from a key and a choice to the next key."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from rulespec_interpreter.backends.native.compiler import Compiled
from rulespec_interpreter.backends.native.kernels import Entry, Shared, Words
from rulespec_interpreter.backends.native.widths import width
from rulespec_interpreter.backends.native.writer import Writer
from rulespec_interpreter.graph.things import NONE
from rulespec_interpreter.lowered import OVER, Extra, Register, Value
from rulespec_interpreter.running.machine import Machine
from rulespec_interpreter.search.keys import KeyField, KeyLayout, cell_bits, floor, is_copied_whole

# A move gives who is to act next or, for fault n, -1 - n.
GAME_OVER, CHANCE_ACTS, FIRST_SEAT_ACTS = range(3)

# The words of a report. CHOICES is 0 after a fault that came before the choice. PATH_HASH sums up the marks that
# were passed, and from MARKS on there is a word for each mark, which is set to 1 when it is passed.
CHOICES, TICKETS, SPLIT, CHOSEN, PATH_HASH, MARKS = range(6)

# A selector is the number of a choice, or BY_THE_ODDS or EVENLY plus a fraction of the way down the list.
FRACTION_BITS = 32
FRACTION = (1 << FRACTION_BITS) - 1
BY_THE_ODDS = -1 << FRACTION_BITS
EVENLY = -2 << FRACTION_BITS


class MoveGenerator:
    """`root` is the start of the game, unless `opening` is a fault.

    Each move tests the invariants. For `checking` it also notes marks; otherwise a key also tells who moved first.
    """

    def __init__(self, machine: Machine, checking: bool, seconds_to_compile: float | None = None) -> None:
        program = machine.program
        kept = program.state if checking else [*program.state, program.first]
        layout = KeyLayout(program, kept)
        extras = {Extra.RENUMBERING, Extra.COVERAGE, Extra.READINGS} if checking else {Extra.RENUMBERING}
        self._begin(layout, MoveEntry(layout, extras).compile(seconds_to_compile))

    def _begin(self, layout: KeyLayout, code: Compiled) -> None:
        self.program = layout.program
        self.layout = layout
        self.code = code
        self.opening_report = self.new_report()
        self.root, self.opening = self.after(layout.key(self.program.blank), 0, self.opening_report)

    def new_report(self) -> Words:
        return np.zeros(MARKS + len(self.program.marks), np.int64)

    def after(self, key: Words, selector: int, report: Words) -> tuple[Words, int]:
        target = np.empty_like(key)
        return target, self.code.call(key.ctypes.data, target.ctypes.data, selector, report.ctypes.data)


class MoveSearch(Shared):
    """What the kernels of every search need in order to make moves."""

    move: Entry
    report: Words
    words: int  # of a key
    pause_mask: int

    def __init__(self, moves: MoveGenerator) -> None:
        super().__init__()
        self.moves = moves
        self.move = moves.code
        self.report = moves.new_report()
        self.words = moves.layout.words
        self.pause_mask = moves.layout.pause_mask


class MoveEntry(Writer):
    """`move(source, target, selector, report)`. From the blank record, it sets the game up."""

    parameters = "ptr %source, ptr %target, i64 %selector, ptr noalias %report"

    def __init__(self, layout: KeyLayout, extras: set[Extra]) -> None:
        program = layout.program
        super().__init__(program, invariants=True)
        self.extras |= extras
        self._note(CHOICES, "0")
        self._note(PATH_HASH, "0")
        self._write(program.first, "0", str(NONE))
        for register, fields in layout.fields.items():
            self._unpack(register, fields)
        has_begun = self.let(f"icmp ne i64 {self.read(program.first)}, {NONE}")
        self._write(program.turns, "0", self.let(f"zext i1 {has_begun} to i64"))
        self.resume(otherwise=self.label(program.starts[0]))
        self.write_blocks()
        self.lines.append("paused:")
        self._pack(layout)
        self.lines.append(f"ret i64 {self.let(f'sub i64 {self.read(program.actor)}, {OVER}')}")

    def _note(self, position: int, value: str) -> None:
        self.lines.append(f"store i64 {value}, ptr {self.word('%report', position)}")

    def _write(self, register: Register, index: str, value: str) -> None:
        self.lines.append(f"store i{width(register)} {value}, ptr {self.pointer(register, index)}, align 8")

    @contextmanager
    def _each_cell(self, key: str, fields: list[KeyField]) -> Iterator[tuple[str, str]]:
        """Loops over a register that is copied whole, with each index and a pointer into the key."""
        counter = self.allocate("i64")
        top = self.fresh("cell")
        done = self.fresh("cells")
        self.lines += [f"store i64 0, ptr {counter}", f"br label %{top}", f"{top}:"]
        index = self.let(f"load i64, ptr {counter}")
        base = self.word(key, fields[0].start // 64)
        yield index, self.let(f"getelementptr inbounds [{fields[0].bits // 8} x i8], ptr {base}, i64 {index}")
        following = self.let(f"add i64 {index}, 1")
        more = self.let(f"icmp ult i64 {following}, {len(fields)}")
        self.lines += [
            f"store i64 {following}, ptr {counter}",
            f"br i1 {more}, label %{top}, label %{done}",
            f"{done}:",
        ]

    def _unpack(self, register: Register, fields: list[KeyField]) -> None:
        let = self.let
        bits = width(register)
        if is_copied_whole(register):
            with self._each_cell("%source", fields) as (index, cell):
                stored = cell_bits(register)
                value = let(f"load i{stored}, ptr {cell}, align 1")
                value = value if stored == bits else let(f"zext i{stored} {value} to i{bits}")
                self._write(register, index, let(f"add i{bits} {value}, {floor(register)}"))
            return
        for field in fields:
            word = let(f"load i64, ptr {self.word('%source', field.start // 64)}")
            value = let(f"and i64 {let(f'lshr i64 {word}, {field.start % 64}')}, {(1 << field.bits) - 1}")
            self._write(register, str(field.item), let(f"add i64 {value}, {floor(register)}"))

    def _pack(self, layout: KeyLayout) -> None:
        let = self.let
        packed = defaultdict[int, str](lambda: "0")
        for register, fields in layout.fields.items():
            bits = width(register)
            stored = cell_bits(register)
            if is_copied_whole(register):
                self.lines.append(f"store i64 0, ptr {self.word('%target', fields[-1].start // 64)}")  # the padding
                with self._each_cell("%target", fields) as (index, cell):
                    value = let(f"sub i{bits} {self.read(register, index)}, {floor(register)}")
                    value = value if stored == bits else let(f"trunc i{bits} {value} to i{stored}")
                    self.lines.append(f"store i{stored} {value}, ptr {cell}, align 1")
                continue
            for field in fields:
                value = let(f"sub i64 {self.read(register, str(field.item))}, {floor(register)}")
                word = field.start // 64
                packed[word] = let(f"or i64 {packed[word]}, {let(f'shl i64 {value}, {field.start % 64}')}")
        for word, value in packed.items():
            self.lines.append(f"store i64 {value}, ptr {self.word('%target', word)}")

    def choose(self, actor: Value, tickets: Value, split: Value) -> str:
        """With a split there are two outcomes, or only one if it has all the tickets. Without, each ticket is one."""
        let = self.let
        count, cut = self.operand(tickets), self.operand(split)

        def select(test: str, then: str | int, otherwise: str | int) -> str:
            return let(f"select i1 {let(f'icmp {test}')}, i64 {then}, i64 {otherwise}")

        def share(whole: str) -> str:
            fraction = let(f"and i64 %selector, {FRACTION}")
            return let(f"lshr i64 {let(f'mul i64 {fraction}, {whole}')}, {FRACTION_BITS}")

        has_no_split = f"eq i64 {cut}, 0"
        choices = select(has_no_split, count, select(f"slt i64 {cut}, {count}", 2, 1))
        by_the_odds = select(has_no_split, share(count), select(f"slt i64 {share(count)}, {cut}", 0, 1))
        drawn = select(f"slt i64 %selector, {BY_THE_ODDS}", share(choices), by_the_odds)
        named = select(f"slt i64 %selector, {choices}", "%selector", let(f"sub i64 {choices}, 1"))
        chosen = select("slt i64 %selector, 0", drawn, named)
        for position, value in ((CHOICES, choices), (TICKETS, count), (SPLIT, cut), (CHOSEN, chosen)):
            self._note(position, value)
        return select(has_no_split, chosen, let(f"mul i64 {chosen}, {cut}"))

    def argument(self, value: Value) -> str:
        """Whether to renumber copies. A random walk compares no states, and its choices mean the same without."""
        return self.let(f"zext i1 {self.let('icmp sge i64 %selector, 0')} to i64")

    def mark(self, number: int) -> None:
        self._note(MARKS + number, "1")
        path_hash = self.let(f"load i64, ptr {self.word('%report', PATH_HASH)}")
        self._note(PATH_HASH, self.let(f"add i64 {path_hash}, {hash((number,))}"))

    def pause(self, pause: int | None) -> None:
        self.end("br label %paused")

    def fail(self, fault: int, value: str) -> None:
        self.end(f"ret i64 {-1 - fault}")
