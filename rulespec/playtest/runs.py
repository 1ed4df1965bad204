"""Plays the games of a plan, on threads or on a cluster, and adds them up in order, so where they ran never shows."""

from __future__ import annotations

import signal
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import chain
from queue import SimpleQueue
from time import perf_counter, process_time
from typing import TYPE_CHECKING, Any

import numpy as np

from interpreter.cores import usable_cores
from interpreter.native.engine import Outcomes
from interpreter.native.entries import CAPPED
from rulespec.game import Game
from rulespec.playtest import replay
from rulespec.playtest.intervals import Ratio
from rulespec.playtest.plan import Plan
from rulespec.playtest.tally import Tally
from rulespec.playtest.work import Quota, step_weight

if TYPE_CHECKING:
    from rulespec.playtest.cluster import Cluster
    from rulespec.playtest.course import Course
    from rulespec.playtest.playing import Played

Batch = tuple[Outcomes, "list[int]", "list[Course]"]
Listener = Callable[[int, Outcomes, "list[Course]"], None]  # gets the first game's number too

_LOCAL_SECONDS = 0.03
_CLUSTER_SECONDS = 0.5
_GLANCE_SECONDS = 0.1
_PARTING_SECONDS = 2
_LARGEST_TASK = 1 << 20


@dataclass
class Run:
    game: Game
    plan: Plan
    tally: Tally
    ratios: defaultdict[str, Ratio] = field(default_factory=lambda: defaultdict(Ratio))
    seconds: float = 0
    work: int = 0
    is_overdue: bool = False


@dataclass
class Runner:
    """After Ctrl-C, the run in hand ends with the games finished so far, and later runs play none."""

    jobs: int = field(default_factory=usable_cores)
    cluster: Cluster | None = None
    tell: Callable[[str, float], None] = lambda doing, part: None
    is_interrupted: bool = False

    def run(self, game: Game, plan: Plan, quota: Quota, doing: str = "", listener: Listener | None = None) -> Run:
        run = Run(game, plan, Tally(game.players))
        if self.is_interrupted:
            return run
        began = perf_counter()
        try:
            self.tell(doing, 0)
            with closing(self._batches(game, plan, range(quota.games))) as batches:
                next(batches)
                weight = step_weight(game) if quota.work else 1
                began, used = perf_counter(), process_time()
                for batch in batches:
                    is_done = batch is not None and _add(run, quota, weight, batch, listener)
                    self.tell(doing, max(run.tally.games / quota.games, run.work / (quota.work or np.inf)))
                    if is_done or run.tally.games == quota.games:
                        break
                    if quota.is_overdue(perf_counter() - began, process_time() - used):
                        run.is_overdue = True
                        break
        except KeyboardInterrupt:
            self.is_interrupted = True
        run.seconds = perf_counter() - began
        return run

    def _batches(self, game: Game, plan: Plan, numbers: range) -> Generator[Batch | None]:
        """Yields None once everything is compiled, and then whenever it is kept waiting."""
        game.start()
        if self.cluster:
            with self.cluster.playing(game, plan) as (submit, width):
                yield from chain([None], _in_order(submit, numbers, width, _CLUSTER_SECONDS))
        elif plan.is_random and not plan.watched:
            batches = game.engine.random_games.batches(plan.seed, numbers, plan.max_turns, self.jobs)
            with closing(batches):  # type: ignore[type-var]
                yield from chain([None], ((outcomes, [], []) for outcomes in batches))
        else:
            with _threads(game, plan, min(self.jobs, len(numbers))) as submit:
                yield from chain([None], _in_order(submit, numbers, self.jobs, _LOCAL_SECONDS))


@contextmanager
def _threads(game: Game, plan: Plan, jobs: int) -> Iterator[Callable[[range], Any]]:
    from rulespec.playtest.playing import Player

    players, tasks = [Player(game, plan) for _ in range(jobs)], SimpleQueue["tuple[range, Future[Played]] | None"]()

    def work(player: Player) -> None:
        while (task := tasks.get()) and not player.contest.desk.halt:
            numbers, future = task
            try:
                future.set_result(player.play(numbers))
            except Exception as error:
                future.set_exception(error)

    def submit(numbers: range) -> Future[Played]:
        tasks.put((numbers, future := Future["Played"]()))
        return future

    # An executor would wait for ever, even after Ctrl-C, for a user's bot that never returns.
    threads = [threading.Thread(target=work, args=[player], daemon=True) for player in players]
    try:
        for thread in threads:
            thread.start()
        yield submit
    finally:
        for player in players:
            player.contest.desk.halt = 1
            tasks.put(None)
        deadline = perf_counter() + _PARTING_SECONDS
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join(max(deadline - perf_counter(), 0))


def _in_order(submit: Callable[[range], Any], numbers: range, width: int, seconds: float) -> Iterator[Batch | None]:
    """Hands out tasks that take about so many seconds. One long game does not leave the other workers idle."""
    running, size = deque[Any](), 1
    while running or numbers:
        while numbers and len(running) < 4 * width:
            count = min(size, -(-len(numbers) // width))
            running.append(submit(numbers[:count]))
            numbers = numbers[count:]
        try:
            played: Played = running[0].result(timeout=_GLANCE_SECONDS)
        except TimeoutError:
            yield None
            continue
        running.popleft()
        count = len(played.outcomes)
        size = max(1, min(8 * count, int(count * seconds / (played.seconds + 1e-9)), _LARGEST_TASK))
        yield played.outcomes, played.work, played.courses


def _add(run: Run, quota: Quota, weight: float, batch: Batch, listener: Listener | None) -> bool:
    """Says whether the quota of work is used up. If so, every bot has had every seat equally often."""
    outcomes, work, courses = batch
    first, is_done = run.tally.games, False
    if quota.work:
        spent = run.work + np.cumsum((weight * np.asarray(work or outcomes["turns"] + 1)).astype(np.int64))
        stops = (spent >= quota.work) & (np.arange(first + 1, first + 1 + len(spent)) % run.game.players == 0)
        is_done = bool(stops.any())
        count = int(stops.argmax()) + 1 if is_done else len(spent)
        outcomes, courses, run.work = outcomes[:count], courses[:count], int(spent[count - 1])
    raise_any_hole(run.game, run.plan, first, outcomes)
    with _undisturbed():
        run.tally.add(outcomes)
        for course in courses:
            for name, (top, bottom) in course.items():
                run.ratios[name].add(top, bottom)
        if listener:
            listener(first, outcomes, courses)
    return is_done


def raise_any_hole(game: Game, plan: Plan, first: int, outcomes: Outcomes) -> None:
    """Plays the first game that broke again in Python, which raises its fault in the designer's words."""
    if outcomes["ending"].min() < CAPPED:
        number = first + int((outcomes["ending"] < CAPPED).argmax())
        deque(tickets_of(game, plan, number), maxlen=0)
        raise AssertionError(f"game {number + 1} hit a fault in native code alone")


def tickets_of(game: Game, plan: Plan, number: int) -> Iterator[int]:
    if plan.is_random and not plan.watched:
        return replay.tickets_of(game, plan, number, replay.at_random(game, plan, number))
    from rulespec.playtest import playing

    return playing.tickets_of(game, plan, number)


@contextmanager
def _undisturbed() -> Iterator[None]:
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
