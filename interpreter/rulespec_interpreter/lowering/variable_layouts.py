"""The ways to lay out a variable in registers, and to read and write it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rulespec_interpreter.graph.stores import Variable
from rulespec_interpreter.graph.things import NONE, Form, Role, members, set_of
from rulespec_interpreter.lowered import Value
from rulespec_interpreter.lowering.code import lift

if TYPE_CHECKING:
    from rulespec_interpreter.lowering.storage import Storage

_FEW_VALUES = 8
_FEW_PIECES = 16


def variable_layout(variable: Variable) -> type[Planes | Array]:
    is_on_a_map = variable.owner and variable.owner.board and variable.owner.board.reach
    if is_on_a_map and variable.type.form is Form.THING and variable.type.of.role is not Role.PLAYER:
        return Sparse
    return Planes if _suits_planes(variable) else Array


def _suits_planes(variable: Variable) -> bool:
    if variable.owner is None or variable.type.is_set:
        return False
    are_pieces = variable.owner.board and variable.type.form is Form.THING
    few = variable.highest - variable.lowest < (_FEW_PIECES if are_pieces else _FEW_VALUES)
    return variable.type.form is Form.TRUTH or (few and variable.owner.role is not Role.PLAYER)


class Array:
    """A variable with one number for each owner."""

    def __init__(self, storage: Storage, variable: Variable) -> None:
        self.storage = storage
        lo, hi = variable.lowest, variable.highest
        if variable.type.is_set:
            lo, hi = 0, (2 << (hi - lo)) - 1
        self.values = storage.register(variable, variable.title, lo, hi, list(variable.starts))

    def read(self, owner: Value) -> Value:
        return self.storage.load(self.values, owner)

    def write(self, owner: Value, value: Value) -> None:
        self.storage.code.put(self.values, value, owner)

    def decode(self, stored: Sequence[int]) -> tuple[int, ...]:
        """Every owner's value, from the variable's part of a record. True stands for 1 there."""
        return tuple(map(int, stored[: self.values.size]))


class Sparse(Array):
    """Also keeps the set of owners that have a value, as few cells of an endless map do."""

    def __init__(self, storage: Storage, variable: Variable) -> None:
        super().__init__(storage, variable)
        filled = set_of(owner for owner, start in enumerate(variable.starts) if start != NONE)
        self._filled = storage.register(variable, f"{variable.title} filled", 0, (1 << variable.size) - 1, [filled])

    def filled_owners(self) -> Value:
        return self.storage.load(self._filled)

    def write(self, owner: Value, value: Value) -> None:
        super().write(owner, value)
        code = self.storage.code
        filled = code.load(self._filled)
        bit = code.bit(owner)
        code.put(self._filled, code.select(code.eq(value, NONE), code.without(filled, bit), code.union(filled, bit)))


class Planes:
    """A variable with few values, as one set of owners for each value but the lowest."""

    def __init__(self, storage: Storage, variable: Variable) -> None:
        self.storage = storage
        self.variable = variable
        self.everything = (1 << variable.size) - 1
        self.planes = {
            value: storage.register(
                variable,
                f"{variable.title} = {value}",
                0,
                self.everything,
                [set_of(owner for owner, start in enumerate(variable.starts) if start == value)],
            )
            for value in range(variable.lowest + 1, variable.highest + 1)
        }

    def by_value(self) -> dict[int, Value]:
        code = self.storage.code
        owners = {value: self.storage.load(plane) for value, plane in self.planes.items()}
        return {self.variable.lowest: code.without(self.everything, code.union_of(owners.values())), **owners}

    def read(self, owner: Value) -> Value:
        code = self.storage.code
        result = lift(self.variable.lowest)
        for value, plane in self.planes.items():
            result = code.select(code.has(self.storage.load(plane), owner), value, result)
        return result

    def decode(self, stored: Sequence[int]) -> tuple[int, ...]:
        values = [self.variable.lowest] * self.variable.size
        for value, owners in zip(self.planes, stored, strict=True):
            for owner in members(owners):
                values[owner] = value
        return tuple(values)

    def write(self, owner: Value, value: Value) -> None:
        self.write_all(self.storage.code.bit(owner), value)

    def write_all(self, owners: Value, value: Value) -> None:
        code = self.storage.code
        for held, plane in self.planes.items():
            old = code.load(plane)
            code.put(plane, code.select(code.eq(value, held), code.union(old, owners), code.without(old, owners)))
