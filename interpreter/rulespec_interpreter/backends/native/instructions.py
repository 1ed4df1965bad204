"""Writes LLVM instructions that do to numbers what Python's operators and built-in functions do."""

from __future__ import annotations

import ast
import math
from typing import Any, NamedTuple

import numpy as np

from rulespec_interpreter.backends.native.shared import NUMBERS, KernelKind, name_of, to_word

_TYPES = {int: "i64", float: "double", np.float32: "float", None: "void"}
_WHOLE_OPERATORS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.Eq: "icmp eq",
    ast.NotEq: "icmp ne",
    ast.Lt: "icmp slt",
    ast.LtE: "icmp sle",
    ast.Gt: "icmp sgt",
    ast.GtE: "icmp sge",
}
_REAL_OPERATORS: dict[type, str] = {
    ast.Add: "fadd",
    ast.Sub: "fsub",
    ast.Mult: "fmul",
    ast.Div: "fdiv",
    ast.Eq: "fcmp oeq",
    ast.NotEq: "fcmp une",
    ast.Lt: "fcmp olt",
    ast.LtE: "fcmp ole",
    ast.Gt: "fcmp ogt",
    ast.GtE: "fcmp oge",
}
_MATH = {math.sqrt: "sqrt", math.log: "log", math.exp: "exp"}


class Refused(Exception):
    """What is being translated would not do what it does in Python."""


class KernelValue(NamedTuple):
    name: str
    kind: KernelKind
    constant: float | None = None

    def __str__(self) -> str:
        return f"{type_of(self.kind)} {self.name}"


def type_of(kind: KernelKind) -> str:
    return _TYPES.get(kind, "ptr")


def constant(number: Any) -> KernelValue:
    kind = float if type(number) is float else int
    try:
        word = to_word(number, kind)
    except TypeError:
        raise Refused(f"{number!r} is no 64-bit number") from None
    if kind is int:
        return KernelValue(str(word), int, word)
    return KernelValue(f"0x{word % (1 << 64):016X}", float, number)


def common_kind(one: KernelValue, other: KernelValue) -> KernelKind:
    """The kind that holds both. A float32 mixes only with constants, as NumPy widens it for some numbers only."""
    if one.kind == other.kind:
        return one.kind
    kinds = {one.kind, other.kind}
    if kinds == {int, float}:
        return float
    if np.float32 in kinds and (one.constant is not None or other.constant is not None):
        return np.float32
    raise Refused(f"{name_of(one.kind)} does not mix with {name_of(other.kind)}")


class Instructions:
    """The body of one function."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._serial = 0

    def fresh(self) -> str:
        self._serial += 1
        return f"n{self._serial}"

    def let(self, instruction: str, kind: KernelKind = int) -> KernelValue:
        if kind is None:
            self.lines.append(instruction)
            return KernelValue("", None)
        name = f"%{self.fresh()}"
        self.lines.append(f"{name} = {instruction}")
        return KernelValue(name, kind)

    def jump(self, to: str, then: str = "") -> None:
        """Ends a block with a jump, and begins the block `then`."""
        self.lines += [f"br label %{to}", f"{then or self.fresh()}:"]

    def branch(self, condition: KernelValue, otherwise: str) -> None:
        """Goes on if the condition holds, and jumps if not."""
        onward = self.fresh()
        self.lines += [f"br i1 {self._truth(condition)}, label %{onward}, label %{otherwise}", f"{onward}:"]

    def select(self, condition: KernelValue, then: KernelValue, otherwise: KernelValue) -> KernelValue:
        kind = common_kind(then, otherwise)
        both = f"{self.cast(then, kind)}, {self.cast(otherwise, kind)}"
        return self.let(f"select i1 {self._truth(condition)}, {both}", kind)

    def _truth(self, value: KernelValue) -> str:
        is_not_zero = self.binary(ast.NotEq(), value, constant(0))
        return self.let(f"trunc {is_not_zero} to i1").name

    def cast(self, value: KernelValue, kind: KernelKind) -> KernelValue:
        if value.kind == kind:
            return value
        if value.kind not in NUMBERS or kind not in NUMBERS:
            raise Refused(f"{name_of(kind)} is needed, not {name_of(value.kind)}")
        if kind is int:
            return self.let(f"fptosi {value} to i64")
        if kind is float:
            return self.let(f"{'sitofp' if value.kind is int else 'fpext'} {value} to double", float)
        return self.let(f"fptrunc {self.cast(value, float)} to float", np.float32)

    def widen(self, value: KernelValue, kind: KernelKind) -> KernelValue:
        """The value for a place that holds this kind, unless Python would go on to work with it in another way."""
        number = value.constant
        is_exact_single = kind is np.float32 and number is not None and float(np.float32(number)) == number
        if value.kind != kind and (value.kind, kind) != (int, float) and not is_exact_single:
            raise Refused(f"{name_of(kind)} is needed, not {name_of(value.kind)}")
        return self.cast(value, kind)

    def unary(self, operator: ast.unaryop, value: KernelValue) -> KernelValue:
        match operator:
            case ast.Not():
                return self.binary(ast.Eq(), value, constant(0))
            case ast.Invert():
                return self.binary(ast.BitXor(), value, constant(-1))
            case ast.USub() if value.constant is not None:
                return constant(-value.constant)
        return self.binary(ast.Mult(), value, constant(-1 if isinstance(operator, ast.USub) else 1))

    def binary(self, operator: ast.AST, left: KernelValue, right: KernelValue) -> KernelValue:
        kind = common_kind(left, right)
        if kind is int and isinstance(operator, ast.Div):
            kind = float
        if kind is int and isinstance(operator, ast.FloorDiv | ast.Mod):
            return self._divide(operator, left, right)
        if kind is int and isinstance(operator, ast.LShift | ast.RShift):
            return self._shift(operator, left, right)
        instruction = (_WHOLE_OPERATORS if kind is int else _REAL_OPERATORS).get(type(operator))
        if not instruction or kind not in NUMBERS:
            raise Refused(f"there is no {type(operator).__name__} for {name_of(kind)}")
        result = self.let(f"{instruction} {self.cast(left, kind)}, {self.cast(right, kind).name}", kind)
        return self.let(f"zext i1 {result.name} to i64") if isinstance(operator, ast.cmpop) else result

    def _divide(self, operator: ast.AST, left: KernelValue, right: KernelValue) -> KernelValue:
        """The processor rounds toward zero, and Python rounds down."""
        remainder = self.let(f"srem {left}, {right.name}")
        signs_differ = self.binary(ast.Lt(), self.binary(ast.BitXor(), remainder, right), constant(0))
        was_rounded_up = self.select(remainder, signs_differ, constant(0))
        if isinstance(operator, ast.Mod):
            return self.binary(ast.Add(), remainder, self.select(was_rounded_up, right, constant(0)))
        return self.binary(ast.Sub(), self.let(f"sdiv {left}, {right.name}"), was_rounded_up)

    def _shift(self, operator: ast.AST, left: KernelValue, right: KernelValue) -> KernelValue:
        """LLVM leaves a shift by 64 or more undefined."""
        is_within = self.let(f"icmp ult {right}, 64").name
        if isinstance(operator, ast.LShift):
            return self.let(f"select i1 {is_within}, {self.let(f'shl {left}, {right.name}')}, i64 0")
        distance = self.let(f"select i1 {is_within}, {right}, i64 63")
        return self.let(f"ashr {left}, {distance.name}")

    def built_in(self, function: Any, arguments: list[KernelValue]) -> KernelValue:
        match arguments:
            case [one, other] if function in (min, max):
                is_beaten = self.binary(ast.Lt() if function is min else ast.Gt(), other, one)
                return self.select(is_beaten, other, one)
            case [one] if function in NUMBERS:
                return self.cast(one, function)._replace(constant=None)
            case [one] if function is abs and one.kind is int:
                return self.let(f"call i64 @llvm.abs.i64({one}, i1 false)")
            case [one] if function is abs and one.kind in NUMBERS:
                width = 64 if one.kind is float else 32
                return self.let(f"call {type_of(one.kind)} @llvm.fabs.f{width}({one})", one.kind)
            case [one] if function in _MATH:
                return self.let(f"call double @llvm.{_MATH[function]}.f64({self.cast(one, float)})", float)
            case [one] if function is int.bit_count:
                size = self.built_in(abs, [self.widen(one, int)])
                return self.let(f"call i64 @llvm.ctpop.i64({size})")
        raise Refused("a kernel cannot make this call")

    def from_word(self, word: KernelValue, kind: KernelKind) -> KernelValue:
        """As `shared.to_word` wrote it."""
        if kind not in NUMBERS:
            return self.let(f"inttoptr {word} to ptr", kind)
        return word if kind is int else self.cast(self.let(f"bitcast {word} to double", float), kind)

    def to_word(self, value: KernelValue) -> KernelValue:
        if value.kind not in NUMBERS:
            return constant(0) if value.kind is None else self.let(f"ptrtoint {value} to i64")
        return value if value.kind is int else self.let(f"bitcast {self.cast(value, float)} to i64")
