"""Builds calls. A rule is written out once for each thing that follows it, unless it is shared.

A shared rule is built just once, and reached through a `Call`. Either way, a call in last place is only a jump.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, replace

from rulespec.language import tree
from rulespec.language.builder.flow import Flow
from rulespec.language.builder.frame import Frame, Renaming
from rulespec.language.call_graph import CallGraph
from rulespec_interpreter.graph.expressions import Expr, Local, use
from rulespec_interpreter.graph.nodes import Assign, Call, Jump, Node, Part, Return

# Writing a rule out makes play faster, and tells the secrecy pass more. This much of it is still quick to compile.
MOST_REPEATED_WORDS = 10_000
_NOTABLE_SHARE = 10  # a rule is shared once it has a tenth as many repeated words as the worst


class TooRepetitive(Exception):
    """The graph should be built again, with these rules shared too."""

    def __init__(self, procedures: set[tree.Procedure]) -> None:
        self.procedures = procedures


@dataclass(eq=False)
class Copy:
    """A rule, written out. A shared one that runs `privately` has its circle as the first parameter."""

    start: Node
    parameters: list[Local]


class Calls:
    def __init__(self, flow: Flow, call_graph: CallGraph, shared: set[tree.Procedure]) -> None:
        self.flow = flow
        self._call_graph = call_graph
        self._shared = shared
        self._copies: dict[tuple[tree.Procedure, Node, Node | None, Expr | None, Part | None], Copy] = {}
        self._shared_copies: dict[tree.Procedure, Copy] = {}
        self._waiting: deque[tuple[tree.Block, Node, Frame]] = deque()
        self._repeated_words = Counter[tree.Procedure]()

    def unbuilt(self) -> Iterator[tuple[tree.Block, Node, Frame]]:
        """The body of each copy and where it starts, also of those that are made along the way."""
        while self._waiting:
            yield self._waiting.popleft()

    def call(self, call: tree.Call, frame: Frame, then: Node) -> None:
        procedure = call.procedure
        arguments = [frame.renamed(argument) for argument in call.arguments]
        if procedure not in self._shared:
            self._jump(self._written_out(call, frame, then), arguments)
            return
        copy = self._shared_copy(procedure, frame)
        arguments = [*filter(None, [frame.circle]), *arguments]
        can_pause = self._call_graph.can_pause(procedure)
        if isinstance(then.exit, Return) and then.exit.can_pause == can_pause:
            copy.start.loop = copy.start.loop or call.at
            self._jump(copy, arguments)
            return
        passed = zip(copy.parameters, map(self.flow.keep, arguments), strict=True)
        entry = Node([Assign(parameter, value) for parameter, value in passed], Jump(copy.start))
        resumes = [then, frame.turn_end] if frame.turn_end and self._call_graph.can_end_turn(procedure) else [then]
        self.flow.leave(Call(procedure.name, call.at, entry, copy.start, resumes, can_pause))

    def _jump(self, copy: Copy, arguments: list[Expr]) -> None:
        # In `gcd(b, a mod b)`, a value must be kept before a parameter that it reads is changed.
        values = [
            value if value.free.isdisjoint(copy.parameters[:position]) else self.flow.keep(value)
            for position, value in enumerate(arguments)
        ]
        for parameter, value in zip(copy.parameters, values, strict=True):
            self.flow.keep(value, parameter)
        self.flow.jump(copy.start)

    def _written_out(self, call: tree.Call, frame: Frame, then: Node) -> Copy:
        key = (call.procedure, then, frame.turn_end, frame.circle, frame.part)
        if key in self._copies:
            self._copies[key].start.loop = call.at
        else:
            self._count_words(call.procedure)
            self._copies[key] = self._copy(call.procedure, replace(frame, finish=then))
        return self._copies[key]

    def _count_words(self, procedure: tree.Procedure) -> None:
        if procedure.runs_together:
            return
        repeated = self._repeated_words
        repeated[procedure] += procedure.words if procedure in repeated else 0
        if repeated[procedure] and repeated.total() > MOST_REPEATED_WORDS:
            worst = max(repeated.values())
            raise TooRepetitive({one for one, words in repeated.items() if words * _NOTABLE_SHARE >= worst})

    def _shared_copy(self, procedure: tree.Procedure, caller: Frame) -> Copy:
        """A procedure is for one situation, so all its callers agree on whether there is a turn and a circle."""
        if procedure not in self._shared_copies:
            can_pause = self._call_graph.can_pause(procedure)
            finish, turn_end = (Node(exit=Return(way, can_pause)) for way in range(2))
            circle = caller.circle and use(Local("", caller.circle.type))
            copy = self._copy(procedure, Frame(finish, caller.turn_end and turn_end, circle))
            copy.parameters[:0] = [circle.data] if circle else []
            self._shared_copies[procedure] = copy
        return self._shared_copies[procedure]

    def _copy(self, procedure: tree.Procedure, frame: Frame) -> Copy:
        frame = replace(frame, procedure=procedure, renamed=Renaming())
        copy = Copy(self.flow.node(), [frame.renamed.fresh(local, frame.circle) for local in procedure.parameters])
        self._waiting.append((procedure.body, copy.start, frame))
        return copy
