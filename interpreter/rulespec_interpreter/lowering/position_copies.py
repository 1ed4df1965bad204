"""The two copies of the state that a `together` needs if its players change things before they are done deciding.

The state's own registers then hold the position as the player in hand has changed it.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace

from rulespec_interpreter.graph.nodes import Node, Switch, Together
from rulespec_interpreter.lowered import Register
from rulespec_interpreter.lowering.storage import Storage

Copy = dict[Register, Register]


def is_apart(node: Node) -> bool:
    """Whether the position here is one player's own."""
    return bool(node.part and node.part.together.changed)


def owner_of_position(node: Node | None) -> int | None:
    """The one seat that sees the position here, if there is one. The others see the start of the `together`."""
    return node.part.seat if node and node.part and is_apart(node) else None


class PositionCopies:
    def __init__(self, storage: Storage, togethers: list[Together]) -> None:
        self._code = storage.code
        changed = dict.fromkeys(one for each in togethers for of in each.changed for one in storage.registers_of[of])
        self.start: Copy = {one: replace(one, name=f"start of {one.name}") for one in changed}
        self.shared: Copy = {one: replace(one, name=f"shared {one.name}") for one in changed}

    @property
    def registers(self) -> list[Register]:
        return [*self.start.values(), *self.shared.values()]

    @contextmanager
    def reading(self, copy: Copy) -> Iterator[None]:
        """The code inside reads and changes a copy, in place of the position."""
        outer = self._code.redirects
        self._code.redirects = copy
        try:
            yield
        finally:
            self._code.redirects = outer

    def source_of(self, node: Node) -> AbstractContextManager[None]:
        """A draw looks at the shared position, so that no two players draw the same card."""
        return self.reading(self.shared) if node.draw and is_apart(node) else nullcontext()

    def switch(self, switch: Switch) -> None:
        for register, start in self.start.items():
            shared = self.shared[register]
            match switch:
                case Switch.SEPARATE:
                    self._copy(register, start)
                    self._copy(register, shared)
                case Switch.RESTART:
                    self._copy(start, register)
                case Switch.MERGE:
                    self._copy(shared, register)
                    self._clear(start)
                    self._clear(shared)

    def _copy(self, source: Register, target: Register) -> None:
        for index in self._code.indices(source):
            self._code.put(target, self._code.load(source, index), index)

    def _clear(self, register: Register) -> None:
        """So that equal positions are equal states."""
        for index, start in enumerate(register.starts):
            self._code.put(register, start, index)
