"""Packs a state into a key of a few words. Two states are equal exactly if their keys are."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rulespec_interpreter.backends.native.kernels import Words
from rulespec_interpreter.backends.native.widths import width, words
from rulespec_interpreter.lowered import Program, Register
from rulespec_interpreter.running.machine import Record

_LONGEST_PACKED = 8  # a longer array is copied by a loop, which compiles faster
_RECENT_WORDS = 8  # those in which a gap is looked for


class KeyField(NamedTuple):
    """Where one value lies in a key. It is stored less the `floor` of its register."""

    register: Register
    item: int
    start: int
    bits: int


def floor(register: Register) -> int:
    return min(register.lo, 0)  # a dead local holds 0, whatever its range


def _bits(register: Register) -> int:
    return (max(register.hi, 0) - floor(register)).bit_length()


def is_copied_whole(register: Register) -> bool:
    """Whether the register has words to itself, with each value in whole bytes."""
    return register.size > _LONGEST_PACKED or _bits(register) > 64


def cell_bits(register: Register) -> int:
    return next((bits for bits in (8, 16, 32) if _bits(register) <= bits), width(register))


class KeyLayout:
    """A key holds the given registers of the program's record."""

    def __init__(self, program: Program, registers: list[Register]) -> None:
        self.program = program
        self.fields: dict[Register, list[KeyField]] = {}
        used: list[int] = []  # bits, in each word
        for register in registers:
            if is_copied_whole(register):
                bits = cell_bits(register)
                start = 64 * len(used)
                self.fields[register] = [KeyField(register, n, start + n * bits, bits) for n in range(register.size)]
                used += [64] * words(register.size * bits)
                continue
            self.fields[register] = []
            bits = _bits(register)
            for item in range(register.size):
                recent = range(len(used))[-_RECENT_WORDS:]
                word = next((word for word in recent if used[word] + max(bits, 1) <= 64), len(used))
                if word == len(used):
                    used.append(0)
                self.fields[register].append(KeyField(register, item, 64 * word + used[word], bits))
                used[word] += bits
        self.words = len(used)

    @property
    def pause_mask(self) -> int:
        """The bits of a key's first word that hold the pause."""
        return (1 << self.fields[self.program.pause][0].bits) - 1

    def key(self, record: Record) -> Words:
        values = iter(record)
        packed = 0
        for register in self.program.record:
            own = [next(values) - floor(register) for _ in range(register.size)]
            packed |= sum(own[field.item] << field.start for field in self.fields.get(register, ()))
        return np.frombuffer(bytearray(packed.to_bytes(8 * self.words, "little")), np.int64)

    def record(self, key: Words) -> Record:
        """What the key does not hold is 0."""
        packed = int.from_bytes(key.tobytes(), "little")
        values: list[int] = []
        for register in self.program.record:
            own = [
                (packed >> start & (1 << bits) - 1) + floor(register)
                for *_, start, bits in self.fields.get(register, ())
            ]
            values += own or [0] * register.size
        return tuple(values)

    def column(self, keys: Words, register: Register) -> Words:
        """The value of a narrow register in each of some keys, given one to a row."""
        field = self.fields[register][0]
        word, shift = divmod(field.start, 64)
        mask = (1 << field.bits) - 1
        return ((keys[:, word] >> shift) & mask) + floor(register)
