"""Writes lowered blocks as the body of one LLVM function. Subclasses say what a choice and a pause do."""

from __future__ import annotations

from collections import Counter, defaultdict

from rulespec_interpreter.backends.native import runtime
from rulespec_interpreter.backends.native.compiler import Compiled, can_deposit_bits
from rulespec_interpreter.backends.native.routine_writer import RoutineWriter
from rulespec_interpreter.backends.native.routines import HUGE, Routine, widest_in_place, with_routines
from rulespec_interpreter.backends.native.widths import width, words
from rulespec_interpreter.lowered import (
    ENDED,
    Break,
    Emit,
    Extra,
    Goto,
    If,
    Loop,
    Mark,
    Pause,
    Program,
    Put,
    Raise,
    Register,
    Statement,
    Turn,
    Value,
    flatten,
    pruned,
)

_ARITHMETIC = {"add": "add", "sub": "sub", "mul": "mul", "and": "and", "or": "or", "xor": "xor"}
_COMPARISONS = {"eq": "eq", "ne": "ne", "lt": "slt", "le": "sle"}
_UNLIKELY = ', !prof !{!"branch_weights", i32 1, i32 9999}'
_REGISTER_BYTES = 64  # anything so small is left to the processor's registers
_SHORT_SHIFT = 128
_MOST_STACK_BYTES = 32_768


def _fits_signed(value: Value, bits: int) -> bool:
    bound = 1 << (bits - 1)
    return -bound <= value.lo and value.hi < bound


def offsets(program: Program) -> tuple[dict[Register, int], int]:
    """Where each register is in a native record, and the record's size, in 64-bit words."""
    found = {}
    size = 0
    for register in program.record:
        found[register] = size
        size = size + register.size * width(register) // 64
    return found, size


def _holding_heap(body: list[str], size: int) -> list[str]:
    """The body of a function, with so many bytes at `%heap` until it returns."""
    freeing = (f"call void @free(ptr %heap)\n{line}" if line.startswith("ret ") else line for line in body)
    return [f"%heap = call ptr @malloc(i64 {size})", *freeing]


class Writer:
    parameters: str  # of the entry point, in LLVM

    def __init__(self, program: Program, invariants: bool) -> None:
        self.program = program
        self.extras = frozenset([Extra.INVARIANTS] if invariants else [])
        self.lines: list[str] = []
        self.helpers: set[str] = set()  # functions that only some entry points call
        self._allocations: list[str] = []
        self._pointers: dict[Register, str] = {}
        self._in_place: set[Register] = set()
        self._names: dict[Value, str] = {}
        self._tables: dict[tuple[tuple[int, ...], int], str] = {}
        self.addresses: dict[Value, str] = {}  # of the wide results of routines
        self._functions: dict[str, str] = {}  # the name of each, by its text
        self._widest_in_place = HUGE
        self._uses: dict[Value, int] = {}
        self._rooms: dict[int, list[str]] = defaultdict(list)  # by bytes
        self._rooms_taken: Counter[int] = Counter()
        self._prefix = "%v"
        self._nth_widths = {64}
        self._written: set[int] = set()
        self._waiting: list[int] = []
        self._loop_ends: list[str] = []
        self._serial = 0
        self._stack_bytes = self._heap_bytes = 0

    # What an entry point does at each of these. It need not say, of one that its code cannot hold.

    def choose(self, actor: Value, tickets: Value, split: Value) -> str:
        raise NotImplementedError

    def sample(self, actor: Value, count: Value) -> str:
        raise NotImplementedError

    def pause(self, pause: int | None) -> None:
        raise NotImplementedError

    def fail(self, fault: int, value: str) -> None:
        raise NotImplementedError

    def mark(self, number: int) -> None:
        raise NotImplementedError

    def emit(self, emitted: Emit) -> None:
        raise NotImplementedError

    def argument(self, value: Value) -> str:
        raise NotImplementedError

    def turn(self) -> None:
        """Only an entry point with a cap on turns has anything to do."""

    def compile(self, seconds: float | None = None) -> Compiled:
        """For once the function's own lines and its blocks are written."""
        tables = [
            f"{name} = private constant [{len(entries)} x i{bits}] [{', '.join(f'i{bits} {n}' for n in entries)}]"
            for (entries, bits), name in self._tables.items()
        ]
        helpers = [runtime.RANDOM, *(runtime.nth(bits, can_deposit_bits()) for bits in sorted(self._nth_widths))]
        body = [*self._allocations, *self.lines]
        if self._heap_bytes:
            helpers.append(runtime.HEAP)
            body = _holding_heap(body, self._heap_bytes)
        entry = [f"define i64 @entry({self.parameters}) nounwind {{", *body, "}"]
        return Compiled(
            "\n".join([*tables, *helpers, *sorted(self.helpers), *entry]), self.parameters.count("%"), seconds
        )

    # Plumbing

    def fresh(self, prefix: str) -> str:
        self._serial += 1
        return f"{prefix}{self._serial}"

    def let(self, instruction: str) -> str:
        name = self.fresh(self._prefix)
        self.lines.append(f"{name} = {instruction}")
        return name

    def allocate(self, type: str) -> str:
        name = self.fresh("%a")
        self._allocations.append(f"{name} = alloca {type}")
        return name

    def allocate_bytes(self, size: int) -> str:
        """A thread's stack may be small, so arrays and wide sets take only so much of it. The rest go on the heap."""
        charged = size if size > _REGISTER_BYTES else 0
        if self._stack_bytes + charged <= _MOST_STACK_BYTES:
            self._stack_bytes += charged
            return self.allocate(f"[{size // 8} x i64]")
        name = self.fresh("%a")
        self._allocations.append(f"{name} = getelementptr inbounds i8, ptr %heap, i64 {self._heap_bytes}")
        self._heap_bytes += size
        return name

    def room_for(self, value: Value) -> str:
        """No value outlives its block, so each block takes the same rooms again."""
        size = width(value) // 8
        self._rooms_taken[size] += 1
        if self._rooms_taken[size] > len(self._rooms[size]):
            self._rooms[size].append(self.allocate_bytes(size))
        return self._rooms[size][self._rooms_taken[size] - 1]

    def define(self, result: str, parameters: list[str], body: list[str]) -> str:
        """Gives the name of a function with this text."""
        text = "\n".join([f"({', '.join(parameters)}) noinline nounwind {{", *body, "}"])
        name = self._functions.setdefault(text, f"@routine{len(self._functions)}")
        self.helpers.add(f"define internal {result} {name}{text}")
        return name

    def table(self, entries: tuple[int, ...], bits: int) -> str:
        return self._tables.setdefault((entries, bits), self.fresh("@table"))

    def word(self, pointer: str, index: int | str) -> str:
        return self.let(f"getelementptr inbounds i64, ptr {pointer}, i64 {index}")

    def end(self, terminator: str) -> None:
        """Ends a basic block. Whatever follows is never reached."""
        self.lines += [terminator, f"{self.fresh('after')}:"]

    def leave_if(self, condition: str, label: str) -> None:
        onward = self.fresh("onward")
        self.lines += [f"br i1 {condition}, label %{label}, label %{onward}", f"{onward}:"]

    def operand(self, value: Value, bits: int = 64) -> str:
        if value.is_const:
            return str(value.lo & ((1 << bits) - 1))
        address = self.addresses.get(value)
        name = self.let(f"load i{width(value)}, ptr {address}, align 8") if address else self._names[value]
        return self._resized(name, width(value), bits)

    def _resized(self, name: str, have: int, want: int) -> str:
        return name if have == want else self.let(f"{'zext' if have < want else 'trunc'} i{have} {name} to i{want}")

    def pointer(self, register: Register, index: str = "0") -> str:
        if register not in self._pointers:
            size = register.size * width(register) // 8
            self._pointers[register] = self.allocate_bytes(size)
            if register.is_a_cache:
                emptying = f"call void @llvm.memset.p0.i64(ptr {self._pointers[register]}, i8 0, i64 {size}, i1 false)"
                self._allocations.append(emptying)
        if index == "0":
            return self._pointers[register]
        return self.let(
            f"getelementptr inbounds [{width(register) // 64} x i64], ptr {self._pointers[register]}, i64 {index}"
        )

    def read(self, register: Register, index: str = "0") -> str:
        return self.let(f"load i{width(register)}, ptr {self.pointer(register, index)}, align 8")

    def copy_record(self, record: str, inward: bool) -> None:
        for register, offset in offsets(self.program)[0].items():
            ends = [self.pointer(register), self.word(record, offset)]
            target, source = ends if inward else ends[::-1]
            if register not in self._in_place:
                self.copy_bits(target, source, register.size * width(register))

    def read_arrays_in_place(self, record: str, body: list[Statement]) -> None:
        """Those that the only body leaves alone need no copy."""
        written = {statement.register for statement in flatten(body) if isinstance(statement, Put)}
        for register, offset in offsets(self.program)[0].items():
            if register.size > 1 and register not in written:
                self._pointers[register] = self.word(record, offset)
                self._in_place.add(register)

    def copy_bits(self, target: str, source: str, bits: int) -> None:
        operands = f"ptr align 8 {target}, ptr align 8 {source}, i64 {bits // 8}, i1 false"
        self.lines.append(f"call void @llvm.memcpy.p0.p0.i64({operands})")

    # Blocks

    def label(self, block: int) -> str:
        if block not in self._written:
            self._written.add(block)
            self._waiting.append(block)
        return f"block{block}"

    def resume(self, otherwise: str) -> None:
        """Continues from whichever pause the state is at."""
        cases = " ".join(f"i64 {pause}, label %{self.label(block)}" for pause, block in self.program.resumes.items())
        self.end(f"switch i64 {self.read(self.program.pause)}, label %{otherwise} [{cases}]")

    def play_on(self, pause: int | None, at_the_end: str) -> None:
        """Goes straight past a pause."""
        if pause is None:
            self.resume(otherwise=at_the_end)
        else:
            self.end(f"br label %{at_the_end if pause == ENDED else self.label(self.program.resumes[pause])}")

    def write_blocks(self) -> None:
        self._widest_in_place = widest_in_place(pruned(body, self.extras, {}) for body in self.program.blocks)
        self.lines.append("unreachable")
        while self._waiting:
            block = self._waiting.pop()
            self.lines.append(f"block{block}:")
            self.write_body(self.program.blocks[block])
            self.lines.append("unreachable")

    def write_body(self, body: list[Statement]) -> None:
        self._uses = {}
        self._rooms_taken.clear()
        self._body(pruned(body, self.extras, self._uses))

    def _body(self, body: list[Statement]) -> None:
        for statement in with_routines(body, self._uses, self._widest_in_place):
            self._statement(statement)

    def _statement(self, statement: Statement | Routine) -> None:
        match statement:
            case Value():
                self._names[statement] = self._value(statement)
            case Routine():
                self._names |= RoutineWriter(self, statement, self._apart).write()
            case Put(register, index, value):
                pointer = self.pointer(register, self.operand(index))
                bits = width(register)
                self.lines.append(f"store i{bits} {self.operand(value, bits)}, ptr {pointer}, align 8")
            case If(condition, then, otherwise):
                yes = self.fresh("then")
                no = self.fresh("else")
                joined = self.fresh("join")
                weights = _UNLIKELY if then and isinstance(then[-1], Raise) else ""
                self.lines.append(f"br i1 {self._truth(condition)}, label %{yes}, label %{no}{weights}")
                for label, branch in ((yes, then), (no, otherwise)):
                    self.lines.append(f"{label}:")
                    self._body(branch)
                    self.lines.append(f"br label %{joined}")
                self.lines.append(f"{joined}:")
            case Loop(inner):
                top = self.fresh("loop")
                self._loop_ends.append(self.fresh("done"))
                self.lines += [f"br label %{top}", f"{top}:"]
                self._body(inner)
                self.lines += [f"br label %{top}", f"{self._loop_ends.pop()}:"]
            case Break():
                self.end(f"br label %{self._loop_ends[-1]}")
            case Goto(block):
                self.end(f"br label %{self.label(block)}")
            case Pause(pause):
                self.pause(pause)
            case Raise(fault, value):
                self.fail(fault, self.operand(value))
            case Turn():
                self.turn()
            case Mark(number):
                self.mark(number)
            case Emit():
                self.emit(statement)

    # Values

    def _truth(self, value: Value) -> str:
        return self.let(f"icmp ne i64 {self.operand(value)}, 0")

    def _apart(self, value: Value, names: dict[Value, str], prefix: str) -> tuple[list[str], str]:
        """One operation, for a function of its own."""
        inner = Writer(self.program, False)
        inner._names, inner._prefix = names, prefix
        return inner.lines, inner._value(value)

    def _value(self, value: Value) -> str:
        op = value.op
        args = value.args
        let = self.let
        match op:
            case "choose":
                return self.choose(*args)
            case "sample":
                return self.sample(*args)
            case "argument":
                return self.argument(value)
            case "load":
                return self._resized(self.read(value.data, self.operand(args[0])), width(value.data), width(value))
            case "table":
                return self._look_up(value)
            case "known":
                return self.operand(args[0], width(value))
            case "select":
                bits = width(value)
                then = self.operand(args[1], bits)
                otherwise = self.operand(args[2], bits)
                return let(f"select i1 {self._truth(args[0])}, i{bits} {then}, i{bits} {otherwise}")
            case "div" | "mod":
                return self._divide(op, *args)
            case "nth":
                bits = width(args[0])
                self._nth_widths.add(bits)
                return let(f"call i64 @nth{bits}(i{bits} {self.operand(args[0], bits)}, i64 {self.operand(args[1])})")
        bits = max(map(width, (value, *args)))
        if op == "shr":
            bits = max(bits, 64 * words(args[1].hi + 1))
        type = f"i{bits}"
        a, *rest = [self.operand(arg, bits) for arg in args]
        if op in _COMPARISONS:
            return let(f"zext i1 {let(f'icmp {_COMPARISONS[op]} {type} {a}, {rest[0]}')} to i64")
        match op:
            case "min" | "max":
                instruction = f"call i64 @llvm.s{op}.i64(i64 {a}, i64 {rest[0]})"
            case "without":
                instruction = f"and {type} {a}, {let(f'xor {type} {rest[0]}, -1')}"
            case "shl" | "shr":
                # Unless it can see that the distance is short, LLVM shifts a wide set through memory.
                is_short = bits > 64 and args[1].hi < _SHORT_SHIFT
                by = let(f"and {type} {rest[0]}, {args[1].mask}") if is_short else rest[0]
                instruction = f"{'shl' if op == 'shl' else 'lshr'} {type} {a}, {by}"
            case "count":
                instruction = f"call {type} @llvm.ctpop.{type}({type} {a})"
            case "lowest":
                instruction = f"call {type} @llvm.cttz.{type}({type} {a}, i1 true)"
            case "highest":
                instruction = f"sub {type} {bits - 1}, {let(f'call {type} @llvm.ctlz.{type}({type} {a}, i1 false)')}"
            case "rest":
                instruction = f"and {type} {a}, {let(f'add {type} {a}, -1')}"
            case _:
                instruction = f"{_ARITHMETIC[op]} {type} {a}, {rest[0]}"
        return self._resized(let(instruction), bits, width(value))

    def _divide(self, op: str, left: Value, right: Value) -> str:
        let = self.let
        a = self.operand(left)
        b = self.operand(right)
        if left.lo >= 0 and right.lo >= 0:
            return let(f"{'udiv' if op == 'div' else 'urem'} i64 {a}, {b}")
        remainder = let(f"srem i64 {a}, {b}")
        signs_differ = let(f"icmp slt i64 {let(f'xor i64 {remainder}, {b}')}, 0")
        rounds_down = let(f"and i1 {signs_differ}, {let(f'icmp ne i64 {remainder}, 0')}")
        if op == "mod":
            return let(f"add i64 {remainder}, {let(f'select i1 {rounds_down}, i64 {b}, i64 0')}")
        return let(f"sub i64 {let(f'sdiv i64 {a}, {b}')}, {let(f'zext i1 {rounds_down} to i64')}")

    def _look_up(self, value: Value) -> str:
        (index,) = value.args
        let = self.let
        bits = width(value)
        entries = tuple(value.data[index.lo : index.hi + 1])
        if len(entries) == 2:
            is_first = let(f"icmp eq i64 {self.operand(index)}, {index.lo}")
            return let(f"select i1 {is_first}, i{bits} {entries[0]}, i{bits} {entries[1]}")
        stored = next((size for size in (8, 16, 32) if _fits_signed(value, size)), bits)
        name = self.table(entries, stored)
        position = let(f"sub i64 {self.operand(index)}, {index.lo}")
        entry = let(f"load i{stored}, ptr {let(f'getelementptr inbounds i{stored}, ptr {name}, i64 {position}')}")
        return entry if stored == bits else let(f"sext i{stored} {entry} to i64")
