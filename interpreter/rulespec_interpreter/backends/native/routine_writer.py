"""Writes a routine as an LLVM function, in which a set is a vector of words. Between routines, it lies in memory."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Protocol

from rulespec_interpreter.backends.native import runtime
from rulespec_interpreter.backends.native.routines import Routine, bits_of
from rulespec_interpreter.backends.native.widths import width, words
from rulespec_interpreter.backends.streams import WORD
from rulespec_interpreter.lowered import Put, Register, Value

_NO_BITS = "zeroinitializer"


class Caller(Protocol):
    lines: list[str]
    helpers: set[str]
    addresses: dict[Value, str]  # of the wide results of routines

    def let(self, instruction: str) -> str: ...
    def operand(self, value: Value, bits: int = 64) -> str: ...
    def pointer(self, register: Register, index: str = "0") -> str: ...
    def table(self, entries: tuple[int, ...], bits: int) -> str: ...
    def room_for(self, value: Value) -> str: ...
    def define(self, result: str, parameters: list[str], body: list[str]) -> str: ...


# Gives the lines that work out a value from its arguments, which are whole integers with these names, and its name.
AsIntegers = Callable[[Value, dict[Value, str], str], tuple[list[str], str]]


def _size(holder: Value | Register) -> int:
    return width(holder) // 64


def _words_of(sets: Iterable[int], size: int) -> tuple[int, ...]:
    return tuple(one >> 64 * number & WORD for one in sets for number in range(size))


class RoutineWriter:
    """Values are written when they are first wanted, so one whose single word will do is never worked out whole."""

    def __init__(self, caller: Caller, routine: Routine, as_integers: AsIntegers) -> None:
        self._caller = caller
        self._routine = routine
        self._as_integers = as_integers
        self._own = set(routine.statements)
        self._lanes = 1 << (words(max(map(bits_of, routine.statements))) - 1).bit_length()
        self._type = f"<{self._lanes} x i64>"
        self._lines: list[str] = []
        self._parameters: dict[str, str] = {}  # the name of each, by what is passed
        self._vectors: dict[Value, str] = {}
        self._numbers: dict[Value, str] = {}
        self._addresses: dict[Value, str] = {}  # where a set can be read a word at a time

    def write(self) -> dict[Value, str]:
        """Defines and calls the function. Gives the names of its narrow results."""
        caller = self._caller
        for statement in self._routine.statements:
            if isinstance(statement, Put):
                self._put(statement)
            elif statement.op == "load":
                self._load(statement)
        numbers = [value for value in self._routine.results if _size(value) == 1]
        for value in self._routine.results:
            if _size(value) > 1:
                caller.addresses[value] = caller.room_for(value)
                self._store(self._vector(value), self._parameter("ptr", caller.addresses[value]), _size(value))
        type, returned = "{" + ", ".join(["i64"] * len(numbers)) + "}", "poison"
        for position, value in enumerate(numbers):
            returned = self._let(f"insertvalue {type} {returned}, i64 {self._number(value)}, {position}")
        parameters = [f"{passed.split()[0]} {name}" for passed, name in self._parameters.items()]
        function = caller.define(type, parameters, [*self._lines, f"ret {type} {returned}"])
        results = caller.let(f"call {type} {function}({', '.join(self._parameters)})")
        return {value: caller.let(f"extractvalue {type} {results}, {n}") for n, value in enumerate(numbers)}

    def _let(self, instruction: str) -> str:
        name = f"%r{len(self._lines)}"
        self._lines.append(f"{name} = {instruction}")
        return name

    def _parameter(self, type: str, passed: str) -> str:
        return self._parameters.setdefault(f"{type} {passed}", f"%given{len(self._parameters)}")

    # Memory

    def _entry(self, array: str, index: str, size: int) -> str:
        return self._let(f"getelementptr inbounds [{size} x i64], ptr {array}, i64 {index}")

    def _in_register(self, register: Register, index: Value) -> str:
        array = self._parameter("ptr", self._caller.pointer(register))
        return self._entry(array, self._number(index), _size(register))

    def _load(self, value: Value) -> None:
        self._addresses[value] = self._in_register(value.data, value.args[0])
        self._vectors[value] = self._read(self._addresses[value], _size(value))

    def _put(self, put: Put) -> None:
        self._store(self._vector(put.value), self._in_register(put.register, put.index), _size(put.register))
        self._addresses = {value: at for value, at in self._addresses.items() if value.data is not put.register}

    def _read(self, address: str, size: int) -> str:
        return self._padded(self._let(f"load <{size} x i64>, ptr {address}, align 8"), size)

    def _store(self, vector: str, address: str, size: int) -> None:
        self._lines.append(f"store <{size} x i64> {self._picked(vector, range(size))}, ptr {address}, align 8")

    def _address(self, value: Value) -> str:
        if value not in self._addresses:
            self._addresses[value] = self._find(value)
        return self._addresses[value]

    def _find(self, value: Value) -> str:
        caller, size = self._caller, _size(value)
        if value.is_const:
            return self._parameter("ptr", caller.table(_words_of([value.lo], size), 64))
        if value in self._own and value.op == "table":
            (index,) = value.args
            table = self._parameter("ptr", caller.table(_words_of(value.data[index.lo : index.hi + 1], size), 64))
            return self._entry(table, self._let(f"sub i64 {self._number(index)}, {index.lo}"), size)
        if value not in self._own and value in caller.addresses:
            return self._parameter("ptr", caller.addresses[value])
        address = self._let(f"alloca {self._type}")
        self._store(self._vector(value), address, self._lanes)
        return address

    def _word(self, value: Value, number: str) -> str:
        """0 past the end."""
        let, last = self._let, _size(value) - 1
        inside = let(f"call i64 @llvm.umin.i64(i64 {number}, i64 {last})")
        word = let(f"load i64, ptr {self._entry(self._address(value), inside, 1)}")
        return let(f"select i1 {let(f'icmp ule i64 {number}, {last}')}, i64 {word}, i64 0")

    # Vectors

    def _picked(self, vector: str, lanes: Iterable[int], size: int = 0) -> str:
        """A lane that is not there gives 0."""
        size = size or self._lanes
        mask = [f"i32 {lane if 0 <= lane < size else size}" for lane in lanes]
        type = f"<{size} x i64>"
        return self._let(f"shufflevector {type} {vector}, {type} {_NO_BITS}, <{len(mask)} x i32> <{', '.join(mask)}>")

    def _padded(self, vector: str, size: int) -> str:
        return self._picked(vector, range(self._lanes), size)

    def _in_every_lane(self, number: str) -> str:
        return self._picked(self._let(f"bitcast i64 {number} to <1 x i64>"), [0] * self._lanes, 1)

    def _in_one_lane(self, lane: str, then: str, otherwise: str) -> str:
        lanes = ", ".join(f"i64 {one}" for one in range(self._lanes))
        is_there = self._let(f"icmp eq {self._type} {self._in_every_lane(lane)}, <{lanes}>")
        return self._let(f"select <{self._lanes} x i1> {is_there}, {self._type} {then}, {self._type} {otherwise}")

    def _filled_lanes(self, vector: str) -> str:
        is_filled = self._let(f"icmp ne {self._type} {vector}, {_NO_BITS}")
        return self._let(f"bitcast <{self._lanes} x i1> {is_filled} to i{self._lanes}")

    def _end_lane(self, value: Value, end: str) -> str:
        """That of the "lowest" or "highest" member. For an empty set, it is that of the other end."""
        let, type, last = self._let, f"i{self._lanes}", self._lanes - 1
        count, stop = ("cttz", 1 << last) if end == "lowest" else ("ctlz", 1)
        filled = let(f"or {type} {self._filled_lanes(self._vector(value))}, {stop}")
        empty = let(f"call {type} @llvm.{count}.{type}({type} {filled}, i1 true)")
        if self._lanes != 64:
            empty = let(f"{'zext' if self._lanes < 64 else 'trunc'} {type} {empty} to i64")
        return empty if end == "lowest" else let(f"sub i64 {last}, {empty}")

    def _vector(self, value: Value) -> str:
        if value not in self._vectors:
            self._vectors[value] = self._new_vector(value)
        return self._vectors[value]

    def _new_vector(self, value: Value) -> str:
        let, size = self._let, _size(value)
        if not value.hi:
            return _NO_BITS
        if size == 1:
            return self._padded(let(f"bitcast i64 {self._number(value)} to <1 x i64>"), 1)
        if value in self._own and value.op != "table":
            return self._operation(value)
        if value in self._own or value.is_const or value in self._caller.addresses:
            return self._read(self._address(value), size)
        whole = self._parameter(f"i{width(value)}", self._caller.operand(value, width(value)))
        return self._padded(let(f"bitcast i{width(value)} {whole} to <{size} x i64>"), size)

    def _operation(self, value: Value) -> str:
        let, type, args, vector = self._let, self._type, value.args, self._vector
        match value.op:
            case "known":
                return vector(args[0])
            case "and" | "or" | "xor":
                return let(f"{value.op} {type} {vector(args[0])}, {vector(args[1])}")
            case "without":
                return let(f"and {type} {vector(args[0])}, {let(f'xor {type} {vector(args[1])}, splat (i64 -1)')}")
            case "select":
                is_so = let(f"icmp ne i64 {self._number(args[0])}, 0")
                return let(f"select i1 {is_so}, {type} {vector(args[1])}, {type} {vector(args[2])}")
            case "rest":
                bits = vector(args[0])
                fewer = let(f"and {type} {bits}, {let(f'add {type} {bits}, splat (i64 -1)')}")
                return self._in_one_lane(self._end_lane(args[0], "lowest"), fewer, bits)
            case "shl" if args[0].hi == 1:
                lane, within = self._split(args[1])
                word = let(f"shl i64 {self._number(args[0])}, {within}")
                return self._in_one_lane(lane, self._in_every_lane(word), _NO_BITS)
            case "shl" | "shr":
                return self._shifted(value)
        whole = self._by_integers(value)
        return self._padded(let(f"bitcast i{width(value)} {whole} to <{_size(value)} x i64>"), _size(value))

    def _split(self, position: Value) -> tuple[str, str]:
        """A word's number, and a place in that word."""
        return self._let(f"lshr i64 {self._number(position)}, 6"), self._let(f"and i64 {self._number(position)}, 63")

    def _shifted(self, value: Value) -> str:
        """Each word of the result is cut from two that lie side by side."""
        let, type, lanes = self._let, self._type, self._lanes
        bits, by = self._vector(value.args[0]), value.args[1]
        sign = -1 if value.op == "shl" else 1
        whole_words, within = self._split(by)
        if by.is_const:
            starts = (sign * (by.lo // 64 + further) for further in (0, 1))
            near, far = (self._picked(bits, range(start, start + lanes)) for start in starts)
        else:
            middle = self._between_zeros(bits)
            whole_words = let(f"call i64 @llvm.umin.i64(i64 {whole_words}, i64 {lanes})")
            nearer = self._entry(middle, let(f"mul i64 {whole_words}, {sign}"), 1)
            near, far = self._read(nearer, lanes), self._read(self._entry(nearer, str(sign), 1), lanes)
        funnel, upper, lower = ("fshl", near, far) if value.op == "shl" else ("fshr", far, near)
        operands = ", ".join(f"{type} {one}" for one in (upper, lower, self._in_every_lane(within)))
        return let(f"call {type} @llvm.{funnel}.v{lanes}i64({operands})")

    def _between_zeros(self, vector: str) -> str:
        margin = self._lanes + 1
        room = self._let(f"alloca [{self._lanes + 2 * margin} x i64]")
        padded = self._picked(vector, range(-margin, self._lanes + margin))
        self._lines.append(f"store <{self._lanes + 2 * margin} x i64> {padded}, ptr {room}, align 8")
        return self._entry(room, str(margin), 1)

    # Numbers

    def _number(self, value: Value) -> str:
        """The value, or the first word of a wide one."""
        if value not in self._numbers:
            self._numbers[value] = self._new_number(value)
        return self._numbers[value]

    def _new_number(self, value: Value) -> str:
        let, args = self._let, value.args
        if value.is_const:
            return str(value.lo & WORD)
        if value not in self._own and _size(value) == 1:
            return self._parameter("i64", self._caller.operand(value))
        match value.op if value in self._own else None:
            case "and" | "or" | "xor":
                return let(f"{value.op} i64 {self._number(args[0])}, {self._number(args[1])}")
            case "without":
                return let(f"and i64 {self._number(args[0])}, {let(f'xor i64 {self._number(args[1])}, -1')}")
            case "shr":
                number, within = self._split(args[1])
                lower, upper = (self._word(args[0], one) for one in (number, let(f"add i64 {number}, 1")))
                return let(f"call i64 @llvm.fshr.i64(i64 {upper}, i64 {lower}, i64 {within})")
            case "eq" | "ne" if min(arg.lo for arg in args) >= 0:
                differing = self._filled_lanes(let(f"xor {self._type} {', '.join(map(self._vector, args))}"))
                return let(f"zext i1 {let(f'icmp {value.op} i{self._lanes} {differing}, 0')} to i64")
            case "count":
                type, suffix = self._type, f"v{self._lanes}i64"
                counts = let(f"call {type} @llvm.ctpop.{suffix}({type} {self._vector(args[0])})")
                return let(f"call i64 @llvm.vector.reduce.add.{suffix}({type} {counts})")
            case "lowest" | "highest":
                return self._end_member(args[0], value.op)
            case "nth":
                self._caller.helpers.add(runtime.NTH_IN_MEMORY)
                operands = f"ptr {self._address(args[0])}, i64 {_size(args[0])}, i64 {self._number(args[1])}"
                return let(f"call i64 @nth_in_memory({operands})")
        if _size(value) == 1 and value.op != "load":
            return self._by_integers(value)
        return let(f"extractelement {self._type} {self._vector(value)}, i64 0")

    def _end_member(self, value: Value, end: str) -> str:
        let, lane = self._let, self._end_lane(value, end)
        word = self._word(value, lane)
        if end == "lowest":
            within = let(f"call i64 @llvm.cttz.i64(i64 {word}, i1 false)")
        else:
            within = let(f"sub i64 63, {let(f'call i64 @llvm.ctlz.i64(i64 {word}, i1 false)')}")
        return let(f"add i64 {let(f'shl i64 {lane}, 6')}, {within}")

    def _by_integers(self, value: Value) -> str:
        """For arithmetic, which is rare on sets."""
        names = {}
        for arg in value.args:
            part = self._picked(self._vector(arg), range(_size(arg)))
            names[arg] = self._let(f"bitcast <{_size(arg)} x i64> {part} to i{width(arg)}")
        lines, name = self._as_integers(value, names, f"%apart{len(self._lines)}_")
        self._lines += lines
        return name
