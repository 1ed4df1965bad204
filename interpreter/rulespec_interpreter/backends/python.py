"""The Python back end: runs lowered code as plain Python functions.

The functions are written from operations and integers alone. No text of a rules file is ever part of them.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from enum import Enum, auto
from itertools import islice
from typing import Any

from rulespec_interpreter.graph.faults import Fault, FaultSite
from rulespec_interpreter.lowered import (
    ENDED,
    MEANINGS,
    Break,
    Emit,
    Extra,
    Goto,
    If,
    Loop,
    Only,
    Pause,
    Program,
    Put,
    Raise,
    Register,
    Statement,
    Value,
    flatten,
    nth,
    pruned,
    with_bodies,
)

Record = tuple[int, ...]

_LONGEST_INLINED = 200
_SHORT_BLOCK = 60
_MOST_JOINED = 6


class Mode(Enum):
    """How far a block runs, and what it returns."""

    COUNT = auto()  # to the choice: (tickets, split)
    ANSWER = auto()  # to the first Emit: (tell, values)
    SPANS = auto()  # the same, where that is of the tickets at which each action ends
    DESCRIBE = auto()  # to the choice: a function of the ticket that answers from there, so many labels share one count
    SAMPLE = auto()  # with a function that draws, to the label of a sampled choice; failing that, to the choice: None
    PLAY = auto()  # to its end: the next block, or None at a pause
    NARRATE = auto()  # the same, and appends each (tell, values) to `told`


class PythonBlocks(dict[int, Callable[..., Any]]):
    """The blocks of a program as functions of (values, ticket, told), each written when it is first needed."""

    def __init__(self, program: Program, slots: dict[Register, int], mode: Mode) -> None:
        self.program = program
        self.slots = slots
        self.mode = mode

    def __missing__(self, block: int) -> Callable[..., Any]:
        body = self.program.blocks[block]
        if self.mode is Mode.PLAY:
            body = self._joined(body, [block])
        self[block] = _Writer(self.slots, self.program.faults, self.mode).function(body)
        return self[block]

    def _joined(self, body: list[Statement], taken: list[int]) -> list[Statement]:
        """The body, with a few short blocks written in place of the jumps to them: a call costs more than they do."""
        joined: list[Statement] = []
        for statement in body:
            match statement:
                case If() | Only():
                    joined.append(with_bodies(statement, lambda inner: self._joined(inner, taken)))
                case Goto(block) if self._is_short(block) and block not in taken and len(taken) <= _MOST_JOINED:
                    taken.append(block)
                    joined += self._joined(self.program.blocks[block], taken)
                case _:
                    joined.append(statement)
        return joined

    def _is_short(self, block: int) -> bool:
        return not any(islice(flatten(self.program.blocks[block]), _SHORT_BLOCK, None))


class Counters(dict[int, Callable[[Record], tuple[int, int]]]):
    """For each pause, a function that gives (tickets, split). It changes nothing, so it reads the record itself."""

    def __init__(self, program: Program, slots: dict[Register, int]) -> None:
        self.program = program
        self.slots = slots

    def __missing__(self, pause: int) -> Callable[..., Any]:
        if pause == ENDED:
            self[pause] = lambda record: (0, 0)
        else:
            body = self.program.blocks[self.program.resumes[pause]]
            choice = next(n for n, part in enumerate(body) if isinstance(part, Value) and part.op == "choose")
            self[pause] = _Writer(self.slots, self.program.faults, Mode.COUNT).function(body[: choice + 1])
        return self[pause]


def lay_out(program: Program) -> tuple[dict[Register, int], int]:
    """Where each register is in the list of values: the record, then the scratch that blocks share."""
    slots: dict[Register, int] = {}
    size = 0
    for register in program.record:
        slots[register] = size
        size += register.size
    blocks: dict[Register, set[int]] = defaultdict(set)
    loaded: dict[Register, None] = {}
    for block, body in enumerate(program.blocks):
        for statement in flatten(body):
            if isinstance(statement, Put):
                blocks[statement.register].add(block)
            elif isinstance(statement, Value) and statement.op == "load":
                blocks[statement.data].add(block)
                loaded[statement.data] = None
    for register in loaded:
        if register not in slots and (len(blocks[register]) > 1 or register.starts):
            slots[register] = size
            size += register.size
    return slots, size


class Query:
    """Gives the values of some expressions, from a record and arguments."""

    __slots__ = ("_answer",)

    def __init__(self, answer: Callable[..., Any]) -> None:
        self._answer = answer

    def __call__(self, record: Record, *arguments: int) -> tuple[int, ...]:
        return tuple(map(int, self._answer(record, arguments)[1]))


class Listing:
    """Gives all that some code emits, from a record. It reads only the record's `slots`."""

    def __init__(self, body: list[Statement], slots: dict[Register, int], faults: Sequence[FaultSite]) -> None:
        writer = _Writer(slots, faults, Mode.NARRATE)
        self._run = writer.function(body)
        self.slots = [slots[one] + item for one in writer.loaded if one in slots for item in range(one.size)]

    def __call__(self, record: Record) -> list[tuple[int, tuple[int, ...]]]:
        emitted: list[tuple[int, tuple[int, ...]]] = []
        self._run(record, 0, emitted)
        return emitted


def compile_query(body: list[Statement], slots: dict[Register, int], faults: Sequence[FaultSite]) -> Query:
    return Query(_Writer(slots, faults, Mode.ANSWER).function(body))


class _Writer:
    def __init__(self, slots: dict[Register, int], faults: Sequence[FaultSite], mode: Mode) -> None:
        self.slots = slots
        self.mode = mode
        self.lines: list[str] = []
        self.uses: dict[Value, int] = {}
        self.texts: dict[Value, str] = {}
        self.scratch: dict[Register, str] = {}
        self.changed: set[Register] = set()
        self.loaded: set[Register] = set()
        self.names: dict[str, Any] = {"nth": nth, "Fault": Fault, "faults": faults}

    def function(self, body: list[Statement]) -> Callable[..., Any]:
        extras = {
            Mode.PLAY: [Extra.INVARIANTS],
            Mode.NARRATE: [Extra.INVARIANTS, Extra.NARRATION],
            Mode.DESCRIBE: [Extra.NARRATION],
            Mode.SPANS: [Extra.SPANS],
            Mode.SAMPLE: [Extra.SAMPLING, Extra.NARRATION],
        }
        body = pruned(body, frozenset(extras.get(self.mode, [])), self.uses)
        self.changed = {statement.register for statement in flatten(body) if isinstance(statement, Put)}
        self.loaded = {one.data for one in flatten(body) if isinstance(one, Value) and one.op == "load"}
        self._suite("def block(s, k=0, told=None):", body, "")
        for register, name in self.scratch.items():
            if register.size > 1 or self.mode is Mode.DESCRIBE:
                self.lines.insert(1, f" {name} = {'{}' if register.size > 1 else 0}")
        exec(compile("\n".join(self.lines), "<lowered rules>", "exec"), self.names)
        function: Callable[..., Any] = self.names["block"]
        return function

    def _suite(self, heading: str, body: list[Statement], indent: str) -> None:
        self.lines.append(indent + heading)
        indent = indent + " "
        before = len(self.lines)
        for position, statement in enumerate(body):
            if self.mode is Mode.DESCRIBE and isinstance(statement, Value) and statement.op == "choose":
                self.texts[statement] = "k"
                afresh = "".join(f", {name}={name}" for name in self.scratch.values())
                top = len(self.lines)
                self._suite(f"def describe(k, s{afresh}):", body[position + 1 :], indent)
                if any(line.lstrip().startswith("s[") for line in self.lines[top:]):
                    self.lines.insert(top + 1, f"{indent} s = list(s)")
                self.lines.append(f"{indent}return describe")
                return
            if isinstance(statement, If):
                self._suite(f"if {self._condition(statement.condition)}:", statement.then, indent)
                if statement.otherwise:
                    self._suite("else:", statement.otherwise, indent)
            elif isinstance(statement, Loop):
                self._suite("while True:", statement.body, indent)
            elif line := self._line(statement, indent):
                self.lines.append(indent + line)
                if line.startswith(("return", "raise", "break")):
                    break
        if len(self.lines) == before:
            self.lines.append(indent + "pass")

    def _line(self, statement: Statement, indent: str) -> str | None:
        match statement:
            case Value(op="choose") if self.mode is Mode.COUNT:
                return f"return {self._text(statement.args[1])}, {self._text(statement.args[2])}"
            case Value(op="choose") if self.mode is Mode.SAMPLE:
                return "return None"
            case Value(op="sample"):
                return f"{self._name(statement)} = k({self._text(statement.args[1])})"
            case Value(op="choose"):
                self.texts[statement] = "k"
            case Value(op="argument"):
                return f"{self._name(statement)} = k[{statement.data}]"
            case Value(op="known") if self._text(statement.args[0]).isidentifier():
                self.texts[statement] = self._text(statement.args[0])
            case Value():
                text = self._operation(statement, indent)
                may_change = statement.op == "load" and statement.data in self.changed
                if self.uses[statement] > 1 or may_change or len(text) > _LONGEST_INLINED:
                    return f"{self._name(statement)} = {text}"
                self.texts[statement] = f"({text})"
            case Put(register) if register not in self.slots and register not in self.loaded:
                pass
            case Put(register, index, value):
                return f"{self._cell(register, index)} = {self._text(value)}"
            case Break():
                return "break"
            case Goto(block):
                return f"return {block}"
            case Pause():
                return "return None"
            case Raise(fault, value):
                return f"raise Fault(faults[{fault}], int({self._text(value)}))"
            case Emit(tell, values):
                told = f"({tell}, ({''.join(self._text(value) + ', ' for value in values)}))"
                return f"return {told}" if self.mode is not Mode.NARRATE else f"told.append({told})"
        return None

    def _operation(self, value: Value, indent: str) -> str:
        if value.op == "load":
            return self._cell(value.data, value.args[0])
        if value.op == "table":
            name = f"table{len(self.names)}"
            self.names[name] = value.data
            return f"{name}[{self._text(value.args[0])}]"
        if value.op == "without" and value.args[0].is_const and not value.args[1].mask & ~value.args[0].lo:
            return MEANINGS["xor"].format(*map(self._text, value.args))
        meaning = MEANINGS[value.op]
        first = self._text(value.args[0])
        if meaning.count("{0}") > 1 and not first.isidentifier() and not value.args[0].is_const:
            self.lines.append(f"{indent}{self._name(value.args[0])} = {first}")
        return meaning.format(*map(self._text, value.args))

    def _condition(self, value: Value) -> str:
        """Python tests a number as it stands."""
        is_written_here = self._text(value).startswith("(")
        if is_written_here and value.op in ("eq", "ne") and value.args[1].is_const and not value.args[1].lo:
            return ("not " if value.op == "eq" else "") + self._text(value.args[0])
        return self._text(value)

    def _name(self, value: Value) -> str:
        self.texts[value] = f"v{len(self.lines)}"
        return self.texts[value]

    def _text(self, value: Value) -> str:
        return f"({value.lo:#x})" if value.is_const else self.texts[value]

    def _cell(self, register: Register, index: Value) -> str:
        if register not in self.slots:
            name = self.scratch.setdefault(register, f"r{len(self.scratch)}")
            return f"{name}[{self._text(index)}]" if register.size > 1 else name
        slot = self.slots[register]
        return f"s[{slot + index.lo}]" if index.is_const else f"s[{slot} + {self._text(index)}]"
