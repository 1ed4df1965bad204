"""Reads the metrics of one game. Each figure is a total over a total, to be added up across games."""

from __future__ import annotations

import inspect
from itertools import pairwise
from statistics import fmean

import numpy as np

from rulespec.bots.game_loop import GameLoop, TurnRecord
from rulespec.bots.runner import GameRunner
from rulespec.errors import RulesError
from rulespec.interface.game import Game
from rulespec.playtest.running.plan import PHASES
from rulespec_interpreter.backends.native.kernels import Reals
from rulespec_interpreter.graph.expressions import const
from rulespec_interpreter.graph.faults import Fault
from rulespec_interpreter.graph.things import members, thing
from rulespec_interpreter.running.machine import TURNS, WINNERS, Record

Metrics = dict[str, tuple[float, float]]

_COLUMNS = list(inspect.get_annotations(TurnRecord))


class MetricsReader:
    def __init__(self, game: Game) -> None:
        self.game = game
        measures = game.rules.measures.declared
        self._each_turn = [measure.name for measure in measures if measure.each_turn]
        at_end = [measure for measure in measures if not measure.each_turn and not measure.winner]
        self._of_winners = [
            (measure.name, game.machine.query([measure.value], measure.winner))
            for measure in measures
            if measure.winner
        ]
        graph = game.rules.graph
        self._at_end = [measure.name for measure in at_end]
        seats = [const(seat, thing(graph.players)) for seat in range(game.players)]
        standings = [graph.progress.of(seat) for seat in seats] if graph.progress else []
        self._query = game.machine.query([*(measure.value for measure in at_end), *standings])

    def read(self, runner: GameRunner, record: Record, is_finished: bool) -> Metrics:
        """A game that is unfinished has no end to read, and no thirds."""
        loop = runner.loop
        rows = loop.turns[1 : record[TURNS] + 1]
        measured = self._counts(loop)
        if is_finished:
            measured |= self._end(record, loop.number)
        if not len(rows):
            return measured
        measured["choices a turn"] = float(rows[:, _COLUMNS.index("choices")].sum()), len(rows)
        cuts = [(len(rows) * third + 1) // len(PHASES) for third in range(len(PHASES) + 1)]
        if is_finished:
            measured |= _phases(rows, cuts, are_stakes_wins=not self.game.rules.graph.has_payoffs)
        if self.game.rules.graph.progress and self.game.players > 1:
            leaders = rows[:, _COLUMNS.index("leaders")]
            changes = self._lead_changes(leaders)
            measured["lead changes"] = len(changes), 1
            if is_finished:
                measured |= _changes_by_phase(changes, cuts)
                measured |= self._fate_of_leaders(leaders, cuts, record[WINNERS])
        return measured

    def _counts(self, loop: GameLoop) -> Metrics:
        measured = Metrics()
        taken = loop.taken.tolist()
        for action, offered in enumerate(loop.offered.tolist()):
            measured[f"offered/{action}"] = offered, 1
            measured[f"taken/{action}"] = taken[action], offered
        for name, total in zip(self._each_turn, loop.measures.tolist(), strict=False):
            measured[f"measure/{name}"] = total, loop.measured_turns
        return measured

    def _end(self, record: Record, number: int) -> Metrics:
        try:
            values = self._query(record)
            winners = list(members(record[WINNERS]))
            of_winners: Metrics = {
                f"measure/{name}": (fmean(query(record, seat)[0] for seat in winners), 1) if winners else (0, 0)
                for name, query in self._of_winners
            }
        except Fault as fault:
            where = f"This happened at the end of game {number + 1:,}."
            raise RulesError([self.game.diagnostic(fault).with_hint(where)]) from None
        measured: Metrics = {f"measure/{name}": (value, 1) for name, value in zip(self._at_end, values, strict=False)}
        measured |= of_winners
        if standings := values[len(self._at_end) :]:
            measured["final progress"] = sum(standings), len(standings)
        return measured

    def _lead_changes(self, leaders: Reals) -> list[int]:
        """The turns at which the lead changed. It is read once a round, so that having moved last is not a lead."""
        players = self.game.players
        everyone = self.game.rules.graph.players.everything
        by_round = leaders[::players].astype(np.int64)
        (rounds,) = ((by_round != 0) & (by_round != everyone)).nonzero()
        ahead = by_round[rounds]
        is_change = (ahead[1:] & ahead[:-1]) == 0
        turns: list[int] = (rounds[1:][is_change] * players).tolist()
        return turns

    def _fate_of_leaders(self, leaders: Reals, cuts: list[int], winners: int) -> Metrics:
        players = self.game.players
        everyone = self.game.rules.graph.players.everything
        early, halfway = (int(leaders[turn - turn % players]) for turn in (cuts[1], len(leaders) // 2))
        measured = Metrics()
        if winners and early not in (0, everyone):
            measured["early leader wins"] = bool(early & winners), 1
        if winners and halfway not in (0, everyone):
            measured["comebacks"] = not halfway & winners, 1
        return measured


def _phases(rows: Reals, cuts: list[int], are_stakes_wins: bool) -> Metrics:
    measured = Metrics()
    for phase, (start, stop) in zip(PHASES, pairwise(cuts), strict=True):
        sums = dict(zip(_COLUMNS, rows[start:stop].sum(axis=0).tolist(), strict=True))
        measured[f"{phase}/decisions"] = sums["decisions"], stop - start
        measured[f"{phase}/choices"] = sums["choices"], stop - start
        measured[f"{phase}/out_of_turn"] = sums["out_of_turn"], sums["decisions"]
        if are_stakes_wins:
            measured[f"{phase}/stakes"] = sums["stakes"], sums["weighed"]
    return measured


def _changes_by_phase(changes: list[int], cuts: list[int]) -> Metrics:
    return {
        f"{phase}/lead_changes": (sum(start <= turn < stop for turn in changes), 1)
        for phase, (start, stop) in zip(PHASES, pairwise(cuts), strict=True)
    }
