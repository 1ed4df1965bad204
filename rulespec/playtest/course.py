"""Sums up the course of one watched game. Each figure is a total over a total, to be added up across games."""

from __future__ import annotations

import inspect
from itertools import pairwise

import numpy as np

from interpreter.expressions import const
from interpreter.faults import Fault
from interpreter.machine import Record
from interpreter.things import thing
from rulespec.bots.game_loop import TurnRecord
from rulespec.bots.runner import GameRunner
from rulespec.errors import RulesError
from rulespec.game import Game
from rulespec.playtest.plan import PHASES

Course = dict[str, tuple[float, float]]

_COLUMNS = list(inspect.get_annotations(TurnRecord))


class Watcher:
    def __init__(self, game: Game) -> None:
        self.game, measures = game, game.rules.measures.declared
        self._each_turn = [measure.name for measure in measures if measure.each_turn]
        at_end, graph = [measure for measure in measures if not measure.each_turn], game.rules.graph
        self._at_end = [measure.name for measure in at_end]
        seats = [const(seat, thing(graph.players)) for seat in range(game.players)]
        standings = [graph.progress.of(seat) for seat in seats] if graph.progress else []
        self._query = game.machine.query([*(measure.value for measure in at_end), *standings])

    def course(self, runner: GameRunner, record: Record, turns: int, winners: int) -> Course:
        loop = runner.loop
        rows, course = loop.turns[1 : turns + 1], Course()
        offered, taken = loop.offered.tolist(), loop.taken.tolist()
        for action, count in enumerate(offered):
            course[f"offered/{action}"], course[f"taken/{action}"] = (count, 1), (taken[action], count)
        for name, total in zip(self._each_turn, loop.measures.tolist(), strict=False):
            course[f"measure/{name}"] = total, loop.measured_turns
        try:
            values = self._query(record)
        except Fault as fault:
            found, where = self.game.diagnostic(fault), f"This happened at the end of game {loop.number + 1:,}."
            raise RulesError([found.with_hint(where)]) from None
        course |= {f"measure/{name}": (value, 1) for name, value in zip(self._at_end, values, strict=False)}
        if standings := values[len(self._at_end) :]:
            course["final progress"] = sum(standings), len(standings)
        if len(rows):
            cuts = [(len(rows) * third + 1) // 3 for third in range(4)]
            totals = np.vstack([np.zeros(len(_COLUMNS)), rows.cumsum(axis=0)])[cuts]
            course["choices a turn"] = float(totals[-1, _COLUMNS.index("choices")]), len(rows)
            for phase, row, (start, stop) in zip(PHASES, np.diff(totals, axis=0).tolist(), pairwise(cuts), strict=True):
                sums = dict(zip(_COLUMNS, row, strict=True))
                course[f"{phase}/decisions"] = sums["decisions"], stop - start
                course[f"{phase}/choices"] = sums["choices"], stop - start
                course[f"{phase}/out_of_turn"] = sums["out_of_turn"], sums["decisions"]
                course[f"{phase}/stakes"] = sums["stakes"], sums["weighed"]
            if self.game.rules.graph.progress and self.game.players > 1:
                course |= self._leads(rows[:, _COLUMNS.index("leaders")].astype(np.int64).tolist(), cuts, winners)
        return course

    def _leads(self, leaders: list[int], cuts: list[int], winners: int) -> Course:
        """The lead is read once a round, so that merely having moved last is not a lead."""
        players, everyone = self.game.players, self.game.rules.graph.players.everything
        changes, leader = [0] * len(PHASES), 0
        for turn in range(0, len(leaders), players):
            if leaders[turn] not in (0, everyone):
                changes[(turn >= cuts[1]) + (turn >= cuts[2])] += bool(leader and not leader & leaders[turn])
                leader = leaders[turn]
        course: Course = {f"{phase}/lead_changes": (count, 1) for phase, count in zip(PHASES, changes, strict=True)}
        course["lead changes"] = sum(changes), 1
        for name, turn in (("early leader wins", cuts[1]), ("comebacks", len(leaders) // 2)):
            ahead = leaders[turn - turn % players]
            if winners and ahead not in (0, everyone):
                course[name] = bool(ahead & winners) != (name == "comebacks"), 1
        return course
