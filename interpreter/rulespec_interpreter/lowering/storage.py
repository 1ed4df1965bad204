"""Holds the registers of all the declared state."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.stores import Holder, Store, Variable
from rulespec_interpreter.graph.things import Kind
from rulespec_interpreter.lowered import Register, Value
from rulespec_interpreter.lowering.code import WORD_BITS, Code, Operand
from rulespec_interpreter.lowering.component_layouts import Components
from rulespec_interpreter.lowering.variable_layouts import variable_layout

_WORD_BYTES = WORD_BITS // 8


class Storage:
    """All the declared state."""

    def __init__(
        self, code: Code, stores: list[Store], is_limited: bool, layout_of: Callable[[Kind], type[Components]]
    ) -> None:
        self.code = code
        self._is_limited = is_limited
        self.registers: list[Register] = []
        self.registers_of: dict[Variable | Kind, list[Register]] = defaultdict(list)
        self._bytes = 0
        self.previous: dict[Register, Register] = {}  # copies from the previous decision, for `before`
        self.is_looking_back = False
        self.variables = {store: variable_layout(store)(self, store) for store in stores if isinstance(store, Variable)}
        kinds = dict.fromkeys(store.kind for store in stores if isinstance(store, Holder))
        self.components = {kind: layout_of(kind)(self, kind) for kind in kinds}

    def register(self, of: Variable | Kind, name: str, lo: int, hi: int, starts: list[int]) -> Register:
        register = Register(name, lo, hi, len(starts), tuple(starts))
        self.registers.append(register)
        self.registers_of[of].append(register)
        self._bytes += register.size * _WORD_BYTES * max(math.ceil(hi.bit_length() / WORD_BITS), 1)
        if self._is_limited and self._bytes > limits.STATE_BYTES:
            at = of.at if isinstance(of, Variable) else of.holders[-1].at
            raise limits.TooLarge("bytes in its state", limits.STATE_BYTES, at)
        return register

    def load(self, register: Register, index: Operand = 0) -> Value:
        if self.is_looking_back:
            if register not in self.previous:
                name = f"before {register.name}"
                self.previous[register] = Register(name, register.lo, register.hi, register.size, register.starts)
            register = self.previous[register]
        return self.code.load(register, index)

    @contextmanager
    def looking_back(self) -> Iterator[None]:
        outer = self.is_looking_back
        self.is_looking_back = True
        yield
        self.is_looking_back = outer
