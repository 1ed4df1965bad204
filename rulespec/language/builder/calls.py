"""Builds calls. A rule is written out once for each thing that follows it, so a call in last place is a jump."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace

from interpreter.expressions import Expr, Local
from interpreter.graph import Node, Part
from rulespec.language import tree
from rulespec.language.builder.flow import Flow
from rulespec.language.builder.frame import Frame, Renaming


@dataclass(eq=False)
class Copy:
    """A rule, written out."""

    start: Node
    parameters: list[Local]


class Calls:
    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self._copies: dict[tuple[tree.Procedure, Node, Node | None, Expr | None, Part | None], Copy] = {}
        self._waiting: deque[tuple[tree.Block, Node, Frame]] = deque()

    def unbuilt(self) -> Iterator[tuple[tree.Block, Node, Frame]]:
        """The body of each copy and where it starts, also of those that are made along the way."""
        while self._waiting:
            yield self._waiting.popleft()

    def call(self, call: tree.Call, frame: Frame, then: Node) -> None:
        flow, key = self.flow, (call.procedure, then, frame.turn_end, frame.circle, frame.part)
        if key in self._copies:
            self._copies[key].start.loop = call.at
        else:
            self._copies[key] = self._copy(call.procedure, replace(frame, finish=then))
        copy = self._copies[key]
        # In `gcd(b, a mod b)`, a value must be kept before a parameter that it reads is changed.
        values = [
            flow.keep(value) if not value.free.isdisjoint(copy.parameters[:position]) else value
            for position, value in enumerate(map(frame.renamed, call.arguments))
        ]
        for parameter, value in zip(copy.parameters, values, strict=True):
            flow.keep(value, parameter)
        flow.jump(copy.start)

    def _copy(self, procedure: tree.Procedure, frame: Frame) -> Copy:
        frame = replace(frame, procedure=procedure, renamed=Renaming())
        copy = Copy(self.flow.node(), [frame.renamed.fresh(local, frame.circle) for local in procedure.parameters])
        self._waiting.append((procedure.body, copy.start, frame))
        return copy
