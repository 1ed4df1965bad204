"""Which procedures call which, and which of those calls can come round again."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from graphlib import CycleError, TopologicalSorter

from rulespec.language import tree
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.walking import reachable

_QUESTIONS = tree.Agreement, tree.Chooses, tree.Decision


def calls_in(block: tree.Block) -> Iterator[tree.Call]:
    for statement in tree.walk(block):
        if isinstance(statement, tree.Call):
            yield statement
        elif isinstance(statement, tree.TakesTurn) and statement.turn:
            yield statement.turn


class CallGraph:
    def __init__(self, procedures: list[tree.Procedure]) -> None:
        self.calls = {procedure: list(calls_in(procedure.body)) for procedure in procedures}
        self.run_by = cache(self._run_by)

    def callees(self, procedure: tree.Procedure) -> list[tree.Procedure]:
        return [call.procedure for call in self.calls[procedure]]

    def _run_by(self, procedure: tree.Procedure) -> set[tree.Procedure]:
        """It, and all that it can call, directly or through others."""
        return set(reachable([procedure], self.callees))

    def can_pause(self, procedure: tree.Procedure) -> bool:
        return not self._pausing.isdisjoint(self.run_by(procedure))

    def asking(self) -> Iterator[Span]:
        """Where a player is asked something, or a rule is called that can ask."""
        asking = self._having(*_QUESTIONS)
        for statement in (statement for one in self.calls for statement in tree.walk(one.body)):
            if isinstance(statement, _QUESTIONS):
                yield statement.at
        yield from (call.at for calls in self.calls.values() for call in calls if asking & self.run_by(call.procedure))

    def can_end_turn(self, procedure: tree.Procedure) -> bool:
        return not self._ending_turns.isdisjoint(self.run_by(procedure))

    @cached_property
    def _pausing(self) -> set[tree.Procedure]:
        return self._having(tree.Pause, tree.Draw, tree.Chooses, tree.Decision)

    @cached_property
    def _ending_turns(self) -> set[tree.Procedure]:
        return self._having(tree.EndTurn)

    def _having(self, *sorts: type[tree.Statement]) -> set[tree.Procedure]:
        return {one for one in self.calls if any(isinstance(statement, sorts) for statement in tree.walk(one.body))}

    def nesting_calls(self) -> list[tree.Call]:
        """Those through which a rule can be called again while it still has more to do."""
        return [
            call
            for caller in self._leading_to_a_cycle()
            for call in self.calls[caller]
            if not call.is_last and caller in self.run_by(call.procedure)
        ]

    def _leading_to_a_cycle(self) -> list[tree.Procedure]:
        """What is left when those whose callees are all gone are taken away, over and over."""
        sorter = TopologicalSorter({one: self.callees(one) for one in self.calls})
        gone = set[tree.Procedure]()
        with suppress(CycleError):
            sorter.prepare()
        while ready := sorter.get_ready():
            gone.update(ready)
            sorter.done(*ready)
        return [one for one in self.calls if one not in gone]
