"""Compiles loops that are the same for every game, written in a small part of Python, to machine code.

Numba takes seconds to start on a fresh install, which is all the time that `check` has; this takes a tenth of one.
A kernel has 64-bit numbers that wrap, floats, arrays without bounds checks, `if`, `while` and `for ... in range`.
It gives a whole number, may call other kernels, and may read the numeric constants of its module. `array[start:]`
points into an array. `//` and `%` are for numbers that are not negative, and `and` and `or` only for tests.
"""

from __future__ import annotations

import ast
import inspect
import struct
import sys
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from typing import TYPE_CHECKING, Any, NamedTuple, ParamSpec, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from interpreter.native.compiler import Compiled

Words = NDArray[np.int64]
Indices = NDArray[np.int32]
Flags = NDArray[np.int8]
Reals = NDArray[np.float64]
Entry = Any  # a `Compiled`, whose `@entry` a kernel calls as a function

_Kind = str | type  # "int", "float", "Entry", an array, or a class of annotated fields
_ELEMENTS: dict[_Kind, str] = {"Words": "i64", "Indices": "i32", "Flags": "i8", "Reals": "double"}
_OPERATORS: dict[type, tuple[str, str]] = {
    ast.Add: ("add", "fadd"),
    ast.Sub: ("sub", "fsub"),
    ast.Mult: ("mul", "fmul"),
    ast.Div: ("", "fdiv"),
    ast.FloorDiv: ("udiv", ""),
    ast.Mod: ("urem", ""),
    ast.BitAnd: ("and", ""),
    ast.BitOr: ("or", ""),
    ast.BitXor: ("xor", ""),
    ast.LShift: ("shl", ""),
    ast.RShift: ("ashr", ""),
    ast.Eq: ("icmp eq", "fcmp oeq"),
    ast.NotEq: ("icmp ne", "fcmp une"),
    ast.Lt: ("icmp slt", "fcmp olt"),
    ast.LtE: ("icmp sle", "fcmp ole"),
    ast.Gt: ("icmp sgt", "fcmp ogt"),
    ast.GtE: ("icmp sge", "fcmp oge"),
}
_Arguments = ParamSpec("_Arguments")
_Function = TypeVar("_Function")
_compiling = threading.Lock()
_LONGEST_INLINED = 120


def prefetch(array: Words) -> None:
    """Starts loading the first word of an array into the processor's cache."""


class Shared:
    """Annotated fields that Python and kernels both read and write. A long kernel returns soon after `halt` is set."""

    halt: int

    def __init__(self) -> None:
        self.__dict__["slots"] = np.zeros(len(_fields(cast(Hashable, type(self)))), np.int64)

    @property
    def address(self) -> int:
        return _bits(self.__dict__["slots"])

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name not in _fields(type(self)):
                raise AttributeError(name)
            position, kind = _fields(type(self))[name]
            return (self.slots.view(np.float64) if kind == "float" else self.slots)[position].item()

        def __setattr__(self, name, value):
            position, kind = _fields(type(self)).get(name, (None, ""))
            if kind not in ("int", "float"):
                self.__dict__[name] = value
            if kind:
                self.slots[position] = _bits(float(value) if kind == "float" else value)

    @contextmanager
    def halting_after(self, seconds: float) -> Iterator[None]:
        """Native code ignores Ctrl-C and the clock, so it is run in slices."""
        self.halt = 0
        timer = threading.Timer(seconds, setattr, (self, "halt", 1))
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()


@cache
def _fields(shared: Any) -> dict[str, tuple[int, _Kind]]:
    kinds = {
        name: _kind(annotation, base)
        for base in shared.__mro__
        for name, annotation in inspect.get_annotations(base).items()
    }
    return {name: (position, kind) for position, (name, kind) in enumerate(kinds.items())}


def _kind(annotation: str, owner: Any) -> _Kind:
    found = vars(sys.modules[owner.__module__]).get(annotation)
    return found if annotation not in (*_ELEMENTS, "Entry") and isinstance(found, type) else annotation


def _bits(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return int(value.ctypes.data)
    if isinstance(value, float):
        return int(struct.unpack("q", struct.pack("d", value))[0])
    return value.address if isinstance(value, Compiled | Shared) else int(value)


def kernel(function: Callable[_Arguments, int]) -> Callable[_Arguments, int]:
    """Compiles the function when Python first calls it. It runs without the GIL."""

    @wraps(function)
    def call(*arguments: _Arguments.args, **_: _Arguments.kwargs) -> int:
        return int(compiled(call).call(*map(_bits, arguments)))

    return call


def compiled(entry: Callable[..., int]) -> Compiled:
    """A kernel's machine code, which other kernels can call as an `Entry`."""
    with _compiling:
        return _compiled(inspect.unwrap(entry))


@cache
def _compiled(function: Callable[..., int]) -> Compiled:
    definitions: dict[Any, str] = {}
    _Translator(function, "entry", definitions)
    return Compiled("\n".join(definitions.values()), function.__code__.co_argcount)


def written_in_llvm(source: str) -> Callable[[_Function], _Function]:
    """For a function that only kernels call, and that `source` defines under the same name. It may return any kind."""

    def mark(function: _Function) -> _Function:
        vars(function)["llvm"] = source
        return function

    return mark


class _Typed(NamedTuple):
    name: str
    kind: _Kind

    def __str__(self) -> str:
        return f"{_type(self.kind)} {self.name}"


def _type(kind: _Kind) -> str:
    return "i64" if kind == "int" else "double" if kind == "float" else "ptr"


class _Translator:
    """Adds the LLVM definition of one function, and of those that it calls, to `definitions`."""

    def __init__(self, function: Any, name: str, definitions: dict[Any, str]) -> None:
        self.globals, self.definitions, self.lines = function.__globals__, definitions, list[str]()
        self.variables: dict[str, _Typed] = {}
        self.loops: list[tuple[str, str]] = []
        self.serial = 0
        (tree,) = ast.parse(inspect.getsource(function)).body
        assert isinstance(tree, ast.FunctionDef)
        parameters = [
            _Typed(f"%{one.arg}.given", _kind(function.__annotations__[one.arg], function)) for one in tree.args.args
        ]
        for one, parameter in zip(tree.args.args, parameters, strict=True):
            self._store(ast.Name(one.arg), parameter)
        self._block(tree.body)
        linkage = "" if name == "entry" else "internal"
        inlining = "alwaysinline" if linkage and len(self.lines) <= _LONGEST_INLINED else ""
        heading = f"define {linkage} i64 @{name}({', '.join(map(str, parameters))}) nounwind {inlining} {{"
        slots = [f"{variable.name} = alloca {_type(variable.kind)}" for variable in self.variables.values()]
        definitions[function] = "\n".join([heading, *slots, *self.lines, "unreachable", "}"])

    def _fresh(self) -> str:
        self.serial += 1
        return f"n{self.serial}"

    def _let(self, instruction: str, kind: _Kind = "int") -> _Typed:
        name = f"%{self._fresh()}"
        self.lines.append(f"{name} = {instruction}")
        return _Typed(name, kind)

    def _jump(self, to: str, then: str = "") -> None:
        self.lines += [f"br label %{to}", f"{then or self._fresh()}:"]

    def _block(self, body: list[ast.stmt]) -> None:
        for statement in body:
            match statement:
                case ast.Expr(ast.Call() as call):
                    self._value(call)
                case ast.Expr(ast.Constant(str())):
                    pass
                case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                    for target, result in zip(targets, list(map(self._value, values)), strict=True):
                        self._store(target, result)
                case ast.Assign([target], value):
                    self._store(target, self._value(value))
                case ast.AugAssign(target, operator, value):
                    self._store(target, self._value(ast.BinOp(target, operator, value)))
                case ast.If(test, then, otherwise):
                    other, joined = self._fresh(), self._fresh()
                    self._require(test, other)
                    self._block(then)
                    self._jump(joined, other)
                    self._block(otherwise)
                    self._jump(joined, joined)
                case ast.While(test, inner, []):
                    self._loop(test, inner)
                case ast.For(target, ast.Call(ast.Name("range"), [*start, stop]), inner, []):
                    coming, last = ast.Name(self._fresh()), ast.Name(self._fresh())
                    self._store(coming, self._value(start[0] if start else ast.Constant(0)))
                    self._store(last, self._value(stop))
                    advance = [ast.Assign([target], coming), ast.AugAssign(coming, ast.Add(), ast.Constant(1))]
                    self._loop(ast.Compare(coming, [ast.Lt()], [last]), [*advance, *inner])
                case ast.Continue() | ast.Break():
                    self._jump(self.loops[-1][isinstance(statement, ast.Break)])
                case ast.Return(ast.expr() as value):
                    self.lines += [f"ret {self._value(value)}", f"{self._fresh()}:"]
                case _:
                    raise SyntaxError(f"A kernel cannot do this: {ast.unparse(statement)}")

    def _loop(self, test: ast.expr, body: list[ast.stmt]) -> None:
        top, done = self._fresh(), self._fresh()
        self._jump(top, top)
        self._require(test, done)
        self.loops.append((top, done))
        self._block(body)
        self._jump(*self.loops.pop())

    def _truth(self, test: ast.expr) -> str:
        return self._let(f"icmp ne {self._value(test)}, 0").name

    def _require(self, test: ast.expr, otherwise: str) -> None:
        """Goes on if the test holds, and jumps if not."""
        onward = self._fresh()
        match test:
            case ast.BoolOp(ast.And(), parts):
                for part in parts:
                    self._require(part, otherwise)
            case ast.BoolOp(ast.Or(), parts):
                for part in parts:
                    following = self._fresh()
                    self._require(part, following)
                    self._jump(onward, following)
                self._jump(otherwise, onward)
            case _:
                self.lines += [f"br i1 {self._truth(test)}, label %{onward}, label %{otherwise}", f"{onward}:"]

    def _element(self, array: ast.expr, index: ast.expr) -> _Typed:
        base = self._value(array)
        return self._let(f"getelementptr {_ELEMENTS[base.kind]}, {base}, {self._value(index)}", base.kind)

    def _place(self, target: ast.expr) -> tuple[str, str, _Kind]:
        """A pointer, the type that it points at, and the kind of its value."""
        match target:
            case ast.Name(name):
                pointer, kind = self.variables[name]
            case ast.Attribute(owner, name):
                shared = self._value(owner)
                position, kind = _fields(shared.kind)[name]
                pointer = self._let(f"getelementptr i64, {shared}, i64 {position}").name
            case ast.Subscript(array, index):
                pointer, kind = self._element(array, index)
                return pointer, _ELEMENTS[kind], "float" if kind == "Reals" else "int"
            case _:
                raise SyntaxError(f"A kernel cannot do this: {ast.unparse(target)}")
        return pointer, _type(kind), kind

    def _store(self, target: ast.expr, value: _Typed) -> None:
        if isinstance(target, ast.Name):
            self.variables.setdefault(target.id, _Typed(f"%{target.id}.slot", value.kind))
        pointer, stored, kind = self._place(target)
        if kind != value.kind:
            raise SyntaxError(f"{ast.unparse(target)} holds {kind}, not {value.kind}")
        name = value.name if stored == _type(kind) else self._let(f"trunc {value} to {stored}").name
        self.lines.append(f"store {stored} {name}, ptr {pointer}")

    def _value(self, node: ast.expr) -> _Typed:
        match node:
            case ast.Constant(int(number)):
                return _Typed(str(int(number)), "int")
            case ast.Constant(float(real)):
                return _Typed(f"0x{_bits(real):016X}", "float")
            case ast.Name(name) if name not in self.variables:
                return self._value(ast.Constant(self.globals[name]))
            case ast.UnaryOp(ast.USub(), operand):
                return self._operate(ast.Sub(), _Typed("0", "int"), self._value(operand))
            case ast.UnaryOp(ast.Not(), operand):
                return self._operate(ast.Eq(), _Typed("0", "int"), self._value(operand))
            case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
                return self._operate(operator, self._value(left), self._value(right))
            case ast.IfExp(test, then, otherwise):  # both sides are worked out
                one = self._value(then)
                return self._let(f"select i1 {self._truth(test)}, {one}, {self._value(otherwise)}", one.kind)
            case ast.Subscript(array, ast.Slice(ast.expr() as start, None, None)):
                return self._element(array, start)
            case ast.Call(callee, arguments, []):
                return self._call(callee, list(map(self._value, arguments)))
        pointer, stored, kind = self._place(node)
        volatile = "volatile" if isinstance(node, ast.Attribute) and node.attr == "halt" else ""
        loaded = self._let(f"load {volatile} {stored}, ptr {pointer}", kind)
        return loaded if stored == _type(kind) else self._let(f"sext {stored} {loaded.name} to i64")

    def _real(self, value: _Typed) -> _Typed:
        return value if value.kind == "float" else self._let(f"sitofp {value} to double", "float")

    def _operate(self, operator: ast.AST, left: _Typed, right: _Typed) -> _Typed:
        is_real = "float" in (left.kind, right.kind) or isinstance(operator, ast.Div)
        if is_real:
            left, right = self._real(left), self._real(right)
        result = self._let(f"{_OPERATORS[type(operator)][is_real]} {left}, {right.name}", left.kind)
        return self._let(f"zext i1 {result.name} to i64") if isinstance(operator, ast.cmpop) else result

    def _call(self, callee: ast.expr, arguments: list[_Typed]) -> _Typed:
        listed = ", ".join(map(str, arguments))
        match callee, arguments:
            case ast.Name("min" | "max" as which), [one, other]:
                is_first = self._operate(ast.Lt() if which == "min" else ast.Gt(), one, other)
                return self._let(f"select i1 {self._let(f'trunc {is_first} to i1').name}, {listed}", one.kind)
            case ast.Name("int"), [one]:
                return one if one.kind == "int" else self._let(f"fptosi {one} to i64")
            case ast.Name("float"), [one]:
                return self._real(one)
            case ast.Name("abs" | "sqrt" | "log" as which), [one] if which != "abs" or one.kind == "float":
                return self._let(f"call double @llvm.{which.replace('abs', 'fabs')}.f64({self._real(one)})", "float")
            case ast.Name("prefetch"), [one]:
                self.lines.append(f"call void @llvm.prefetch.p0({one}, i32 0, i32 3, i32 1)")
                return one
            case ast.Attribute(owner, "bit_count"), []:
                return self._let(f"call i64 @llvm.ctpop.i64({self._value(owner)})")
            case ast.Name(name), _ if hasattr(function := self.globals[name], "llvm"):
                self.definitions[function.llvm] = function.llvm
                kind = _kind(function.__annotations__["return"], function)
                return self._let(f"call {_type(kind)} @{name}({listed})", kind)
            case ast.Name(name), _:
                function = self.globals[name].__wrapped__
                if function not in self.definitions:
                    _Translator(function, name, self.definitions)
                return self._let(f"call i64 @{name}({listed})")
        return self._let(f"call i64 {self._value(callee).name}({listed})")
