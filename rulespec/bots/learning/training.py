"""Trains a network in rounds. In each, some lanes play against frozen weights while earlier experience is fitted.

No task of a round reads what another writes, so the weights are the same on any number of threads.
"""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from operator import call

import numpy as np

from rulespec.bots.learning.layout import Layout
from rulespec.bots.learning.network import FIRST_OUTPUT
from rulespec.bots.learning.optimiser import fit
from rulespec.bots.learning.schedules import PATIENT, Ramp, Schedule
from rulespec.bots.learning.self_play import Example, Experience, Novelty, SelfPlay, play_stretch
from rulespec.bots.learning.vectors import WIDTH, new_rows
from rulespec.bots.learning.weights import Weights
from rulespec_interpreter.backends.native.intrinsics import mixed, row_size
from rulespec_interpreter.backends.native.kernels import Singles

_LANES = 4
_STRETCH_WORK = 2_000_000  # of one lane in one round
_FITTING_WORK = 3_400_000  # in one round; filling the table adds to it
_REMEMBERED_ROUNDS = 8
_EXAMPLE_ROOM = 8192
_ROW_ROOM = 1 << 18
_TOP_UP = Ramp(0.4, 1)  # the part of the schedule that it goes through

_FIRST_OUTPUT_WEIGHT = 0.1  # at most
_BATCH = 256
_FORGETTING = 0.01
_DAMPING = 0.01

_MOST_CHOICES = 144
_OPENING_CHANCE = 0.25
# Lengths of games, in decisions
_RECENT_GAMES = 20  # the usual length is an average over about so many
_SHORT_GAME = 100
_FIRST_PATIENCE = 1_500
_LONGEST_GAME = 20_000
# A game with luck goes round and round if, at this stage of training, so many games are given up.
_STAGE_OF_JUDGING = Ramp(0.04, 0.08)
_MANY_GIVEN_UP = 0.06


def _first_values(layout: Layout, start: Weights | None) -> Singles:
    """A weight that the start lacks has no effect at first."""
    values = np.zeros((len(layout.rows.names), WIDTH), np.float32)
    if start:
        _, here, there = np.intersect1d(layout.rows.names, start.names, return_indices=True)
        values[here] = start.values[there]
        return values
    values[:] = np.random.RandomState(0).uniform(-1, 1, values.shape)
    values[FIRST_OUTPUT + layout.players :] *= layout.schedule.first_weight
    values[: FIRST_OUTPUT + layout.players] *= _FIRST_OUTPUT_WEIGHT
    return values


class Trainer:
    """With `rivals`, it learns to beat those, and does not play against itself."""

    def __init__(self, layout: Layout, start: Weights | None, rivals: Weights | None = None) -> None:
        self._layout = layout
        self._rivals = rivals
        self._start = start
        self._optimiser = optimiser = layout.optimiser(_first_values(layout, start))
        optimiser.stream = np.zeros(1, np.int64)
        optimiser.batch = _BATCH
        optimiser.forgetting = _FORGETTING
        optimiser.decay = layout.schedule.decay
        optimiser.damping = _DAMPING
        self._frozen = optimiser.table
        optimiser.table = new_rows(len(layout.rows))
        self._lanes = [self._lane(number) for number in range(_LANES)]
        self._memory = [[self._experience() for _ in self._lanes] for _ in range(_REMEMBERED_ROUNDS + 1)]
        self._games = start.games if start else 0
        self._finished = 0
        self._counts_before = 0, 0
        self._goes_round = False
        self._usual_length = 0.0
        self._usual_progress = 0.0
        self._usual_lead = 0.0
        self._least_spread = self._lanes[0].context.spread

    def train(self, work: float, jobs: int, show_progress: Callable[[float], None]) -> Weights:
        rounds = int(work / (_LANES * _STRETCH_WORK + _FITTING_WORK)) if self._layout.has_decisions else 0
        averaged = int(self._layout.schedule.averaged_share * rounds)
        total = np.zeros(len(self._optimiser.weights))
        with ThreadPoolExecutor(jobs) as pool:
            run_all = pool.map if jobs > 1 else map
            for number in range(rounds):
                show_progress(number / rounds)
                self._adjust(number / rounds)
                list(run_all(call, self._tasks(number)))
                self._take_stock()
                if number >= rounds - averaged:
                    total += self._optimiser.weights
        values = (total / averaged if averaged else self._optimiser.weights).astype(np.float32).reshape(-1, WIDTH)
        return Weights(self._layout.rows.names, values, self._lanes[0].evaluator.persistence, self._games)

    def _lane(self, number: int) -> SelfPlay:
        layout = self._layout
        play = SelfPlay()
        play.context = layout.model.context()
        play.context.run.stream[0] = mixed(number + 1)
        play.evaluator = layout.evaluator(self._frozen)
        play.evaluator.most_choices = _MOST_CHOICES
        if self._rivals:
            play.has_rivals = True
            play.rivals = layout.evaluator(layout.table_of(self._rivals))
        play.step_work = layout.step_work
        play.start = layout.model.start
        # With secrets, random openings would teach it wrongly what others' choices say of their cards.
        play.opening_chance = 0 if layout.model.has_secrets else _OPENING_CHANCE
        play.novelties = np.zeros(layout.players * row_size(Novelty), np.int64)
        play.memories = np.zeros(layout.players, np.int64)
        play.intended = np.zeros(_EXAMPLE_ROOM * layout.players)
        play.returns = np.zeros(layout.players**2)
        play.has_return = np.zeros(layout.players, np.int8)
        return play

    def _experience(self) -> Experience:
        experience = Experience()
        experience.room, experience.row_room = _EXAMPLE_ROOM, _ROW_ROOM
        experience.examples = np.zeros(_EXAMPLE_ROOM * row_size(Example), np.int64)
        experience.rows = np.zeros(_ROW_ROOM + self._layout.rows.most_at_once, np.int32)
        experience.targets = np.zeros(_EXAMPLE_ROOM * self._layout.players)
        return experience

    def _schedule_at(self, part: float) -> Schedule:
        layout = self._layout
        if part <= _STAGE_OF_JUDGING.first:
            self._counts_before = self._games, self._finished
        elif part <= _STAGE_OF_JUDGING.last:
            games, finished = self._games - self._counts_before[0], self._finished - self._counts_before[1]
            self._goes_round = games - finished > _MANY_GIVEN_UP * games + _LANES
        elif self._goes_round and layout.has_luck and not layout.model.has_secrets:
            return PATIENT  # not before the stage is over, as its patience would undo the verdict
        return layout.schedule

    def _adjust(self, part: float) -> None:
        length = self._usual_length
        schedule = self._schedule_at(part)
        part = _TOP_UP.at(part) if self._start else part
        least_patience = _SHORT_GAME if self._finished >= _RECENT_GAMES else _FIRST_PATIENCE
        self._optimiser.rate = schedule.rate.at(part)
        for lane in self._lanes:
            lane.curiosity = schedule.curiosity.at(part)
            lane.trace = schedule.trace.at(part)
            lane.lead_share = schedule.lead_share.at(part)
            lane.evaluator.persistence = schedule.persistence
            lane.evaluator.temperature = schedule.temperature.at(part)
            lane.discount = 1 - schedule.lost_by_waiting / max(length, _SHORT_GAME)
            lane.longest_opening = int(min(length, _SHORT_GAME) / 2)
            lane.longest_game = int(min(max(schedule.patience * length, least_patience), _LONGEST_GAME))
            lane.context.baseline = round(self._usual_progress)
            if not lane.context.is_cooperative:  # good players may end further apart than random ones ever get
                lane.context.spread = max(self._least_spread, schedule.spread * self._usual_lead)

    def _tasks(self, number: int) -> list[Callable[[], None]]:
        """The longest comes first."""
        filling = self._memory[number % len(self._memory)]
        earlier = [one.address for some in self._memory if some is not filling for one in some if one.count]
        self._optimiser.memories = np.array(earlier, np.int64)
        self._optimiser.memory_count = len(earlier)
        stretches = zip(self._lanes, filling, strict=True)
        playing = [partial(play_stretch, lane, experience, _STRETCH_WORK) for lane, experience in stretches]
        return [partial(fit, self._optimiser, _FITTING_WORK), *playing]

    def _take_stock(self) -> None:
        """After a round: hands the lanes the new table, and notes how their games went."""
        self._frozen, self._optimiser.table = self._optimiser.table, self._frozen
        for lane in self._lanes:
            lane.evaluator.table = self._frozen
            self._games += lane.games
            self._finished += lane.finished
            if lane.finished:
                share = lane.finished / min(self._finished, lane.finished + _RECENT_GAMES)
                self._usual_length += share * (lane.finished_decisions / lane.finished - self._usual_length)
                self._usual_progress += share * (lane.final_progress / lane.finished - self._usual_progress)
                self._usual_lead += share * (lane.final_lead / lane.finished - self._usual_lead)
            lane.games = lane.finished = lane.finished_decisions = 0
            lane.final_progress = lane.final_lead = 0
