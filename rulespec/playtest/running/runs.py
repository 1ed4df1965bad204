"""Adds up the games of a plan, until there are enough."""

from __future__ import annotations

import signal
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from time import perf_counter, process_time
from typing import TYPE_CHECKING

import numpy as np

from rulespec.bots.learning import Training
from rulespec.interface.game import Game
from rulespec.playtest.running.plan import Plan
from rulespec.playtest.running.replay import raise_any_hole
from rulespec.playtest.running.scheduling import WorkersLost, batches
from rulespec.playtest.running.stalls import Stalls
from rulespec.playtest.running.work import Quota, step_weight
from rulespec.playtest.running.workers import PlayedGames
from rulespec.playtest.statistics.intervals import Ratio
from rulespec.playtest.statistics.tally import Tally
from rulespec_interpreter.running.cores import usable_cores
from rulespec_interpreter.running.engine import Outcomes

if TYPE_CHECKING:
    from rulespec.bots.learning.weights import Weights
    from rulespec.playtest.running.cluster import Cluster
    from rulespec.playtest.running.metrics import Metrics
    from rulespec.playtest.statistics.pick_counts import PickCounts

Listener = Callable[[int, Outcomes, "list[Metrics]"], None]  # gets the first game's number too


@dataclass
class Run:
    game: Game
    plan: Plan
    tally: Tally
    ratios: defaultdict[str, Ratio] = field(default_factory=lambda: defaultdict(Ratio))
    picks: PickCounts | None = None
    seconds: float = 0
    work: int = 0
    is_overdue: bool = False
    is_abandoned: bool = False  # because its games do not end

    @property
    def is_cooperative(self) -> bool:
        return is_cooperative(self.game, [self])


def is_cooperative(game: Game, runs: Sequence[Run]) -> bool:
    """As far as these runs show. Rivals who always draw, or never finish, also fare alike, but are no team."""
    if game.players == 1:
        return True
    are_all_drawn = all(run.tally.draws() == run.tally.finished for run in runs)
    are_deadlocked = are_all_drawn and game.rules.graph.names_winners
    return all(run.tally.do_all_fare_alike for run in runs) and not are_deadlocked


@dataclass
class Runner:
    """After Ctrl-C or a `failure`, the run in hand ends with the games finished so far, and later runs play none."""

    jobs: int = field(default_factory=usable_cores)
    cluster: Cluster | None = None
    show_progress: Callable[[str, float], None] = lambda doing, part: None
    warn: Callable[[str], None] = lambda words: None
    is_interrupted: bool = False
    failure: str = ""  # of the cluster
    _has_warned: bool = False
    _has_played: bool = False

    def learn(self, game: Game, training: Training) -> Weights:
        """Always on this machine."""
        from rulespec.bots.learning.learner import learn

        return learn(game, training, self.jobs, partial(self.show_progress, "Learning the game"))

    def run(self, game: Game, plan: Plan, quota: Quota, doing: str = "", listener: Listener | None = None) -> Run:
        run = Run(game, plan, Tally(game.players))
        if self.is_interrupted:
            return run
        if plan.lots:
            from rulespec.playtest.statistics.pick_counts import PickCounts

            run.picks = PickCounts(game)
        began = perf_counter()
        try:
            if plan.needs_learning(game):
                self.learn(game, plan.training)
            self.show_progress(doing, 0)
            with closing(batches(game, plan, quota.games, self.jobs, self.cluster)) as played:
                next(played)
                weight = step_weight(game) if quota.work else 1
                stalls = Stalls(game, plan, quota.games, is_remote=self.cluster is not None)
                began = perf_counter()
                used = process_time()
                for batch in played:
                    is_done = batch is not None and _add_what_is_wanted(run, batch, quota, weight, stalls, listener)
                    self.show_progress(doing, quota.part_done(run.tally.games, run.work))
                    if is_done or run.tally.games == quota.games:
                        break
                    if not self._has_warned and (warning := stalls.warning(perf_counter() - began)):
                        self._has_warned = True
                        self.warn(f"{doing}: {warning}")
                    if quota.is_overdue(perf_counter() - began, process_time() - used):
                        run.is_overdue = True
                        break
        except KeyboardInterrupt:
            self.is_interrupted = True
        except WorkersLost as lost:
            if not self._has_played and not run.tally.games:
                raise
            self.is_interrupted = True
            self.failure = str(lost)
        self._has_played = True
        run.seconds = perf_counter() - began
        return run


def _add_what_is_wanted(
    run: Run, batch: PlayedGames, quota: Quota, weight: float, stalls: Stalls, listener: Listener | None
) -> bool:
    """Says whether the run ends with this batch. If so, every bot has had every seat equally often."""
    is_hopeless = stalls.add(batch)
    if not quota.work and not is_hopeless.any():
        _add(run, batch, listener)
        return False
    spent = run.work + np.cumsum(batch.typical_steps(weight))
    games_so_far = run.tally.games + 1 + np.arange(len(spent))
    is_whole_rotation = games_so_far % run.game.players == 0
    is_enough = is_hopeless
    if quota.work:
        is_enough = spent >= np.where(games_so_far < quota.hoped_games, quota.most_work, quota.work)
    (stops,) = (is_enough & is_whole_rotation).nonzero()
    count = int(stops[0]) + 1 if len(stops) else len(spent)
    _add(run, batch.first(count), listener)
    if quota.work:
        run.work = int(spent[count - 1])
    else:
        run.is_abandoned = len(stops) > 0
    return len(stops) > 0


def _add(run: Run, batch: PlayedGames, listener: Listener | None) -> None:
    first = run.tally.games
    raise_any_hole(run.game, run.plan, first, batch.outcomes)
    with _deferring_ctrl_c():
        run.tally.add(batch.outcomes)
        for measured in batch.metrics:
            for name, (numerator, denominator) in measured.items():
                run.ratios[name].add(numerator, denominator)
        if run.picks:
            run.picks.add(batch.outcomes, batch.picks)
        if listener:
            listener(first, batch.outcomes, batch.metrics)


@contextmanager
def _deferring_ctrl_c() -> Iterator[None]:
    """Holds Ctrl-C back, so that no game is half counted."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    pressed: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, frame: pressed.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if pressed:
        signal.raise_signal(signal.SIGINT)
