"""Writes the work on wide sets a word at a time, and leaves out the words that can have no member.

Left to itself, LLVM loads a wide set into a vector register, which stalls if one of its words has just been stored.
"""

from __future__ import annotations

from functools import reduce

from rulespec_interpreter.backends.native.routines import HUGE, Routine
from rulespec_interpreter.backends.native.widths import width
from rulespec_interpreter.backends.native.writer import Writer
from rulespec_interpreter.backends.streams import WORD
from rulespec_interpreter.lowered import Program, Put, Statement, Value

_NO_BITS = "0"


class WordWriter(Writer):
    def __init__(self, program: Program, invariants: bool) -> None:
        super().__init__(program, invariants)
        self._words: dict[Value, list[str]] = {}

    def operand(self, value: Value, bits: int = 64) -> str:
        if value not in self._words:
            return super().operand(value, bits)
        if bits == 64:
            return self._words[value][0]
        whole = _NO_BITS
        for number, word in enumerate(self._words[value][: bits // 64]):
            if word != _NO_BITS:
                placed = self.let(f"shl i{bits} {self.let(f'zext i64 {word} to i{bits}')}, {64 * number}")
                whole = self.let(f"or i{bits} {whole}, {placed}")
        return whole

    def _word_of(self, value: Value, number: int) -> str:
        if not _can_fill(value, number):
            return _NO_BITS
        if value.is_const:
            return str(value.lo >> 64 * number & WORD)
        if value in self._words:
            return self._words[value][number]
        bits = width(value)
        whole = self.operand(value, bits)
        if bits == 64:
            return whole
        return self.let(f"trunc i{bits} {self.let(f'lshr i{bits} {whole}, {64 * number}')} to i64")

    def _statement(self, statement: Statement | Routine) -> None:
        if isinstance(statement, Put) and _is_split(width(statement.register)):
            pointer = self.pointer(statement.register, self.operand(statement.index))
            for number in range(width(statement.register) // 64):
                word = self._word_of(statement.value, number)
                self.lines.append(f"store i64 {word}, ptr {self.word(pointer, number)}")
        else:
            super()._statement(statement)

    def _value(self, value: Value) -> str:
        bits = max(map(width, (value, *value.args)))
        if value.op == "load":
            bits = width(value.data)
        if not _is_split(bits):
            return super()._value(value)
        numbers = range(bits // 64)
        if value.op in ("eq", "ne") and min(arg.lo for arg in value.args) >= 0:
            differences = [self._pairwise("xor", value, number) for number in numbers]
            is_so = self.let(f"icmp {value.op} i64 {self._combined('or', differences)}, 0")
            return self.let(f"zext i1 {is_so} to i64")
        if value.op == "count":
            words = [self._word_of(value.args[0], number) for number in numbers]
            return self._combined("add", [self.let(f"call i64 @llvm.ctpop.i64(i64 {word})") for word in words])
        if value.op not in ("load", "table", "select", "and", "or", "xor", "without") or value.lo < 0:
            return super()._value(value)
        self._words[value] = [self._word(value, one) if _can_fill(value, one) else _NO_BITS for one in numbers]
        return self._words[value][0]

    def _word(self, value: Value, number: int) -> str:
        let, args = self.let, value.args
        match value.op:
            case "load":
                return let(f"load i64, ptr {self.word(self.pointer(value.data, self.operand(args[0])), number)}")
            case "table":
                entries = tuple(entry >> 64 * number & WORD for entry in value.data)
                return self._look_up(Value("table", args, 0, max(entries), data=entries))
            case "select":
                then, otherwise = (self._word_of(side, number) for side in args[1:])
                return let(f"select i1 {self._truth(args[0])}, i64 {then}, i64 {otherwise}")
            case "without":
                kept, dropped = (self._word_of(side, number) for side in args)
                return let(f"and i64 {kept}, {let(f'xor i64 {dropped}, -1')}")
        return self._pairwise(value.op, value, number)

    def _pairwise(self, instruction: str, value: Value, number: int) -> str:
        one, other = (self._word_of(side, number) for side in value.args)
        return self.let(f"{instruction} i64 {one}, {other}")

    def _combined(self, instruction: str, words: list[str]) -> str:
        return reduce(lambda one, other: self.let(f"{instruction} i64 {one}, {other}"), words)


def _is_split(bits: int) -> bool:
    return 64 < bits <= HUGE


def _can_fill(value: Value, number: int) -> bool:
    return number == 0 if value.lo < 0 else bool(value.mask >> 64 * number & WORD)
