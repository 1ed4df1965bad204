"""Translates a kernel from Python to LLVM IR. What it cannot give Python's meaning, it refuses."""

from __future__ import annotations

import ast
import builtins
import inspect
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from rulespec_interpreter.backends.native.instructions import (
    Instructions,
    KernelValue,
    Refused,
    common_kind,
    constant,
    type_of,
)
from rulespec_interpreter.backends.native.shared import (
    ELEMENTS,
    NUMBERS,
    Entry,
    KernelKind,
    fields_of,
    kinds_of,
    name_of,
)

_LONGEST_INLINED = 170  # lines
_STORED_AS: dict[KernelKind, str] = {
    np.int64: "i64",
    np.int32: "i32",
    np.int8: "i8",
    np.float64: "double",
    np.float32: "float",
}
_LOADED_AS: dict[KernelKind, KernelKind] = {np.float64: float, np.float32: np.float32}


class Intrinsic(NamedTuple):
    """A function that kernels call, which `source` defines in LLVM IR."""

    name: str
    source: str
    parameters: list[KernelKind]
    result: KernelKind


class _Place(NamedTuple):
    pointer: str
    stored_as: str
    kind: KernelKind
    is_volatile: bool = False


class _Loop(NamedTuple):
    next_round: str
    exit: str


@cache
def signature_of(function: Any) -> tuple[list[KernelKind], KernelKind]:
    """The kinds of the parameters, and of the result."""
    kinds = kinds_of(function)
    parameters = inspect.signature(function).parameters.values()
    is_plain = all(one.kind is one.POSITIONAL_OR_KEYWORD and one.default is one.empty for one in parameters)
    if not is_plain or len(kinds) != len(parameters) + 1 or kinds["return"] not in (*NUMBERS, None):
        raise TypeError(f"{function.__name__} must have plain, annotated parameters, and give a number or None.")
    return [kinds[one.name] for one in parameters], kinds["return"]


def translate(function: Any) -> str:
    """A module whose `@entry` calls the function, with its arguments and its result as words."""
    module = _Module()
    code = Instructions()
    parameters, result = signature_of(function)
    words = [KernelValue(f"%word{number}", int) for number in range(len(parameters))]
    arguments = ", ".join(str(code.from_word(word, kind)) for word, kind in zip(words, parameters, strict=True))
    given = code.let(f"call {type_of(result)} @{module.define(function)}({arguments})", result)
    code.lines.append(f"ret {code.to_word(given)}")
    heading = f"define i64 @entry({', '.join(map(str, words))}) nounwind {{"
    return "\n".join([*module.definitions, heading, *code.lines, "}"])


class _Module:
    def __init__(self) -> None:
        self.definitions: dict[str, None] = {}  # in order, and each only once
        self._names: dict[Any, str] = {}

    def define(self, function: Any) -> str:
        if function not in self._names:
            self._names[function] = f"{function.__name__}.{len(self._names)}"
            self.definitions[_Function(function, self).definition(self._names[function])] = None
        return self._names[function]


def _can_finish(body: list[ast.stmt]) -> bool:
    """Whether control may run off the end of these statements."""
    match body[-1:]:
        case [ast.Return()]:
            return False
        case [ast.If(_, then, otherwise)]:
            return _can_finish(then) or _can_finish(otherwise)
        case [ast.While(ast.Constant(True), inner)]:
            return _breaks(inner)
    return True


def _breaks(body: list[ast.stmt]) -> bool:
    inner = (one.body + one.orelse for one in body if isinstance(one, ast.If))
    return any(isinstance(one, ast.Break) for one in body) or any(map(_breaks, inner))


class _Function:
    def __init__(self, function: Any, module: _Module) -> None:
        self.function = function
        self.module = module
        self.code = Instructions()
        self.parameters, self.result = signature_of(function)
        self.variables: dict[str, _Place] = {}
        self.slots: list[str] = []
        self.loops: list[_Loop] = []

    def definition(self, name: str) -> str:
        (tree,) = ast.parse(textwrap.dedent(inspect.getsource(self.function))).body
        assert isinstance(tree, ast.FunctionDef)
        given = [KernelValue(f"%given{number}", kind) for number, kind in enumerate(self.parameters)]
        for parameter, value in zip(tree.args.args, given, strict=True):
            self._assign(ast.Name(parameter.arg), value)
        self._block(tree.body)
        with self._refusing(tree.body[-1]):
            if self.result and _can_finish(tree.body):
                raise Refused("it may end without a `return`")
        lines = [*self.slots, *self.code.lines, "unreachable" if self.result else "ret void"]
        inlining = "alwaysinline" if len(lines) <= _LONGEST_INLINED else ""
        heading = f"define internal {type_of(self.result)} @{name}({', '.join(map(str, given))}) nounwind {inlining} {{"
        return "\n".join([heading, *lines, "}"])

    @contextmanager
    def _refusing(self, node: ast.stmt | ast.expr) -> Iterator[None]:
        try:
            yield
        except Refused as reason:
            source = self.function.__code__
            text = ast.unparse(node).splitlines()[0]
            place = source.co_filename, source.co_firstlineno + node.lineno - 1, None, text
            raise SyntaxError(f"The kernel {source.co_name} cannot do `{text}`: {reason}.", place) from None

    def _block(self, body: list[ast.stmt]) -> None:
        for statement in body:
            with self._refusing(statement):
                self._statement(statement)

    def _statement(self, statement: ast.stmt) -> None:
        code = self.code
        match statement:
            case ast.Expr(ast.Call(callee, arguments, [])):
                self._call(callee, arguments)
            case ast.Expr(ast.Constant(str())) | ast.Pass():
                pass
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(sources)) if len(targets) == len(sources):
                values = [self._value(source) for source in sources]
                for target, value in zip(targets, values, strict=True):
                    self._assign(target, value)
            case ast.Assign(targets, source):
                value = self._value(source)
                for target in targets:
                    self._assign(target, value)
            case ast.AugAssign(target, operator, source):
                place = self._place(target)
                self._store(place, code.binary(operator, self._load(place), self._value(source)))
            case ast.If(test, then, otherwise):
                other, joined = code.fresh(), code.fresh()
                self._require(test, other)
                self._block(then)
                code.jump(joined, other)
                self._block(otherwise)
                code.jump(joined, joined)
            case ast.While(test, body, []):
                with self._loop() as loop:
                    self._require(test, loop.exit)
                    self._block(body)
            case ast.For(target, ast.Call(callee, bounds, []), body, []) if self._global(callee) is range:
                self._for(target, [code.widen(self._value(bound), int) for bound in bounds], body)
            case ast.Continue():
                code.jump(self.loops[-1].next_round)
            case ast.Break():
                code.jump(self.loops[-1].exit)
            case ast.Return(None) if not self.result:
                code.lines += ["ret void", f"{code.fresh()}:"]
            case ast.Return(ast.expr() as source):
                code.lines += [f"ret {code.widen(self._value(source), self.result)}", f"{code.fresh()}:"]
            case _:
                raise Refused("kernels have no such statement")

    @contextmanager
    def _loop(self) -> Iterator[_Loop]:
        loop = _Loop(self.code.fresh(), self.code.fresh())
        self.code.jump(loop.next_round, loop.next_round)
        self.loops.append(loop)
        yield loop
        self.loops.pop()
        self.code.jump(loop.next_round, loop.exit)

    def _for(self, target: ast.expr, bounds: list[KernelValue], body: list[ast.stmt]) -> None:
        code = self.code
        match bounds:
            case [stop]:
                start, step = constant(0), constant(1)
            case [start, stop]:
                step = constant(1)
            case [start, stop, step] if step.constant:
                pass
            case _:
                raise Refused("the step of a range must be a constant other than 0")
        counter = self._slot(int)
        self._store(counter, start)
        with self._loop() as loop:
            number = self._load(counter)
            code.branch(code.binary(ast.Lt() if int(step.name) > 0 else ast.Gt(), number, stop), loop.exit)
            self._store(counter, code.binary(ast.Add(), number, step))
            self._assign(target, number)
            self._block(body)

    def _require(self, test: ast.expr, otherwise: str) -> None:
        """Goes on if the test holds, and jumps if not."""
        code = self.code
        match test:
            case ast.BoolOp(ast.And(), parts):
                for part in parts:
                    self._require(part, otherwise)
            case ast.BoolOp(ast.Or(), parts):
                onward = code.fresh()
                for part in parts:
                    following = code.fresh()
                    self._require(part, following)
                    code.jump(onward, following)
                code.jump(otherwise, onward)
            case _:
                code.branch(self._value(test), otherwise)

    def _slot(self, kind: KernelKind) -> _Place:
        pointer = f"%{self.code.fresh()}"
        self.slots.append(f"{pointer} = alloca {type_of(kind)}")
        return _Place(pointer, type_of(kind), kind)

    def _is_local(self, name: str) -> bool:
        return name in self.function.__code__.co_varnames or name in self.function.__code__.co_freevars

    def _global(self, node: ast.expr) -> Any:
        """What a name of the module stands for, or None."""
        match node:
            case ast.Name(name) if not self._is_local(name):
                return self.function.__globals__.get(name, getattr(builtins, name, None))
            case ast.Attribute(owner, name) if inspect.ismodule(module := self._global(owner)):
                return getattr(module, name, None)
        return None

    def _element(self, array_node: ast.expr, index_node: ast.expr) -> KernelValue:
        array = self._value(array_node)
        index = self.code.widen(self._value(index_node), int)
        if array.kind not in ELEMENTS:
            raise Refused(f"{name_of(array.kind)} is no array")
        if index.constant is not None and index.constant < 0:
            raise Refused("an array does not know where it ends")
        return self.code.let(f"getelementptr {_STORED_AS[ELEMENTS[array.kind]]}, {array}, {index}", array.kind)

    def _place(self, node: ast.expr) -> _Place:
        match node:
            case ast.Name(name) if name in self.variables:
                return self.variables[name]
            case ast.Name(name):
                raise Refused(f"`{name}` has no value yet")
            case ast.Attribute(owner, name):
                record = self._value(owner)
                field = fields_of(record.kind).get(name) if isinstance(record.kind, type) else None
                if not field:
                    raise Refused(f"{name_of(record.kind)} has no field `{name}`")
                pointer = self.code.let(f"getelementptr i64, {record}, i64 {field.position}").name
                return _Place(pointer, type_of(field.kind), field.kind, is_volatile=name == "halt")
            case ast.Subscript(array, index):
                element = self._element(array, index)
                dtype = ELEMENTS[element.kind]
                return _Place(element.name, _STORED_AS[dtype], _LOADED_AS.get(dtype, int))
        raise Refused(f"kernels have nothing like `{ast.unparse(node)}`")

    def _assign(self, target: ast.expr, value: KernelValue) -> None:
        if isinstance(target, ast.Name) and target.id not in self.variables:
            self.variables[target.id] = self._slot(value.kind)
        self._store(self._place(target), value)

    def _store(self, place: _Place, value: KernelValue) -> None:
        value = self.code.widen(value, place.kind)
        if place.stored_as != type_of(place.kind):
            value = self.code.let(f"trunc {value} to {place.stored_as}")
        self.code.lines.append(f"store {place.stored_as} {value.name}, ptr {place.pointer}")

    def _load(self, place: _Place) -> KernelValue:
        volatile = "volatile" if place.is_volatile else ""
        value = self.code.let(f"load {volatile} {place.stored_as}, ptr {place.pointer}", place.kind)
        if place.stored_as != type_of(place.kind):
            return self.code.let(f"sext {place.stored_as} {value.name} to i64")
        return value

    def _value(self, node: ast.expr) -> KernelValue:
        code = self.code
        if (known := self._global(node)) is not None:
            return constant(known)
        match node:
            case ast.Constant(number):
                return constant(number)
            case ast.UnaryOp(operator, operand):
                return code.unary(operator, self._value(operand))
            case ast.BinOp(left, operator, right):
                return code.binary(operator, self._value(left), self._value(right))
            case ast.Compare(left, operators, others):
                return self._compare(self._value(left), operators, others)
            case ast.BoolOp(operator, parts):
                return self._logic(operator, parts)
            case ast.IfExp(test, then, otherwise):
                return self._either(self._value(test), lambda: self._value(then), lambda: self._value(otherwise))
            case ast.Subscript(array, ast.Slice(ast.expr() as start, None, None)):
                return self._element(array, start)
            case ast.Call(callee, arguments, []):
                value = self._call(callee, arguments)
                if value.kind is None:
                    raise Refused(f"{ast.unparse(callee)} gives nothing")
                return value
        return self._load(self._place(node))

    def _compare(self, left: KernelValue, operators: list[ast.cmpop], others: list[ast.expr]) -> KernelValue:
        right = self._value(others[0])
        holds = self.code.binary(operators[0], left, right)
        if len(others) == 1:
            return holds
        return self._either(holds, lambda: self._compare(right, operators[1:], others[1:]), lambda: holds)

    def _logic(self, operator: ast.boolop, parts: list[ast.expr]) -> KernelValue:
        first = self._value(parts[0])
        if len(parts) == 1:
            return first
        if isinstance(operator, ast.And):
            return self._either(first, lambda: self._logic(operator, parts[1:]), lambda: first)
        return self._either(first, lambda: first, lambda: self._logic(operator, parts[1:]))

    def _either(
        self, condition: KernelValue, then: Callable[[], KernelValue], otherwise: Callable[[], KernelValue]
    ) -> KernelValue:
        """Works out only one of two values."""
        code = self.code
        other, then_end, other_end, joined = (code.fresh() for _ in range(4))
        code.branch(condition, other)
        values = [then()]
        code.jump(then_end, other)
        values.append(otherwise())
        code.jump(other_end, then_end)
        # Only now is the kind known, to which each side must be cast.
        kind = common_kind(*values)
        sources = []
        for value, (label, following) in zip(values, pairwise([then_end, other_end, joined]), strict=True):
            sources.append(f"[{code.cast(value, kind).name}, %{label}]")
            code.jump(joined, following)
        return code.let(f"phi {type_of(kind)} {', '.join(sources)}", kind)

    def _call(self, callee: ast.expr, given: list[ast.expr]) -> KernelValue:
        code = self.code
        function = self._global(callee)
        if function is None and isinstance(callee, ast.Attribute) and callee.attr == "bit_count":
            function = int.bit_count
            given = [callee.value, *given]
        if function is None:
            return self._call_entry(self._value(callee), given)
        if intrinsic := getattr(function, "intrinsic", None):
            self.module.definitions[intrinsic.source] = None
            arguments = ", ".join(map(str, self._arguments(given, intrinsic.parameters)))
            return code.let(f"call {type_of(intrinsic.result)} @{intrinsic.name}({arguments})", intrinsic.result)
        if hasattr(function, "compiled"):
            return self._call_kernel(function, given)
        return code.built_in(function, [self._value(one) for one in given])

    def _arguments(self, given: list[ast.expr], parameters: list[KernelKind]) -> list[KernelValue]:
        if len(given) != len(parameters):
            raise Refused(f"the call needs {len(parameters)} arguments")
        return [self.code.widen(self._value(one), kind) for one, kind in zip(given, parameters, strict=True)]

    def _call_entry(self, entry: KernelValue, given: list[ast.expr]) -> KernelValue:
        arguments = [self._value(one) for one in given]
        if entry.kind is not Entry or any(one.kind in (float, np.float32) for one in arguments):
            raise Refused("only an Entry is called like this, and never with a float")
        return self.code.let(f"call i64 {entry.name}({', '.join(map(str, arguments))})")

    def _call_kernel(self, kernel: Any, given: list[ast.expr]) -> KernelValue:
        parameters, result = signature_of(kernel.function)
        arguments = ", ".join(map(str, self._arguments(given, parameters)))
        return self.code.let(f"call {type_of(result)} @{self.module.define(kernel.function)}({arguments})", result)
