"""Finds the blocks that differ only in their numbers, so that one block with a table can stand for them all."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import fields, is_dataclass, replace
from typing import Any

from rulespec.language import tree
from rulespec_interpreter.graph.expressions import Expr, Local, Op
from rulespec_interpreter.graph.nodes import Pick
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import NUMBER

_RECORDS = (tree.Statement, tree.Arm, tree.Deferred, tree.Action, Pick)


def _is_a_number(part: Any) -> bool:
    return isinstance(part, Expr) and part.op is Op.CONST and part.type == NUMBER


def _field_names(part: Any) -> list[str]:
    return [one.name for one in fields(part)] if is_dataclass(part) else []


class Template:
    """Two blocks with the same `shape` do the same, given the same `numbers`."""

    def __init__(self, block: tree.Block, parameters: Iterable[Local]) -> None:
        self.block = block
        self.numbers: list[int] = []
        self.locals = {local: position for position, local in enumerate(parameters)}
        self.shape = self._shape(block)

    def _shape(self, part: Any) -> Hashable:
        if _is_a_number(part):
            self.numbers.append(part.data)
            return NUMBER
        if isinstance(part, Expr):
            data = self._shape(part.data) if isinstance(part.data, Local) else part.data
            return part.op, part.type, data, *map(self._shape, part.args)
        if isinstance(part, Local):
            return self.locals.setdefault(part, len(self.locals)), part.name, part.type
        if isinstance(part, Span):
            return Span
        if isinstance(part, list | tuple):
            return tuple(map(self._shape, part))
        if isinstance(part, _RECORDS):
            return type(part).__name__, *(self._shape(getattr(part, name)) for name in _field_names(part))
        return (part,)

    def filled(self, values: Iterable[Expr | None]) -> tree.Block:
        """The block with a value in place of each of its `numbers`. None leaves that one as it is."""
        block: tree.Block = _filled(self.block, iter(values))
        return block


def independent_steps(block: tree.Block, parameters: list[Local]) -> list[tree.Block]:
    """The block, cut wherever no later line uses a name of an earlier one."""
    mentioned = [Template([statement], ()).locals.keys() - parameters for statement in block] if block[1:] else [set()]
    last_use = {local: position for position, names in enumerate(mentioned) for local in names}
    steps: list[tree.Block] = []
    tied_until = -1
    for position, statement in enumerate(block):
        if position > tied_until:
            steps.append([])
        steps[-1].append(statement)
        tied_until = max([tied_until, *(last_use[local] for local in mentioned[position])])
    return steps


def _filled(part: Any, values: Iterator[Expr | None]) -> Any:
    if _is_a_number(part):
        return next(values) or part
    if isinstance(part, Expr):
        args = tuple(_filled(arg, values) for arg in part.args)
        return part if args == part.args else part.with_args(*args)
    if type(part) in (list, tuple):
        return type(part)(_filled(one, values) for one in part)
    if isinstance(part, _RECORDS) and is_dataclass(part):
        return replace(part, **{name: _filled(getattr(part, name), values) for name in _field_names(part)})
    return part
