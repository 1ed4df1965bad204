"""Shares a plan's games among threads or a cluster, and hands them back in order, so where they ran never shows."""

from __future__ import annotations

import math
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from queue import SimpleQueue
from time import perf_counter
from typing import TYPE_CHECKING

from rulespec.errors import UsageError
from rulespec.interface.game import Game
from rulespec.playtest.running.plan import Plan
from rulespec.playtest.running.workers import PlayedGames, Worker, worker

if TYPE_CHECKING:
    from rulespec.playtest.running.cluster import Cluster

Submit = Callable[[range], Future[PlayedGames]]

# How long a task should take, and the most games in one
_LOCAL_SECONDS = 0.03
_MOST_LOCALLY = 1 << 16
_CLUSTER_SECONDS = 0.5
_MOST_ON_A_CLUSTER = 1 << 20

_TASKS_A_WORKER = 4
_FASTEST_GROWTH = 8  # from one task's size to the next
_POLL_SECONDS = 0.1
_SHUTDOWN_SECONDS = 2
_SHORTEST_TIMING = 1e-9


class WorkersLost(UsageError):
    """A cluster can play no more games."""


def batches(
    game: Game, plan: Plan, games: int, jobs: int, cluster: Cluster | None = None
) -> Generator[PlayedGames | None]:
    """Yields None once everything is compiled, and then whenever it is kept waiting. Closing it stops the games."""
    game.start()  # raises a fault in setup
    if cluster:
        with cluster.playing(game, plan) as (submit, width):
            yield None
            for played in _in_order(submit, range(games), width, _CLUSTER_SECONDS, _MOST_ON_A_CLUSTER):
                if played is None:
                    cluster.require_workers()
                yield played
    else:
        with _threads(game, plan, min(jobs, games)) as submit:
            yield None
            yield from _in_order(submit, range(games), jobs, _LOCAL_SECONDS, _MOST_LOCALLY)


@contextmanager
def _threads(game: Game, plan: Plan, jobs: int) -> Iterator[Submit]:
    workers = [worker(game, plan) for _ in range(jobs)]
    tasks = SimpleQueue[tuple[range, Future[PlayedGames]] | None]()
    is_over = threading.Event()

    def work(own: Worker) -> None:
        while (task := tasks.get()) and not is_over.is_set():
            numbers, future = task
            try:
                future.set_result(own.play(numbers))
            except Exception as error:
                future.set_exception(error)

    def submit(numbers: range) -> Future[PlayedGames]:
        tasks.put((numbers, future := Future[PlayedGames]()))
        return future

    # An executor would wait for ever, even after Ctrl-C, for a user's bot that never returns.
    threads = [threading.Thread(target=work, args=[one], daemon=True) for one in workers]
    try:
        for thread in threads:
            thread.start()
        yield submit
    finally:
        is_over.set()
        for one in workers:
            one.halt()
            tasks.put(None)
        deadline = perf_counter() + _SHUTDOWN_SECONDS
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join(max(deadline - perf_counter(), 0))


def _in_order(submit: Submit, numbers: range, width: int, seconds: float, most: int) -> Iterator[PlayedGames | None]:
    """Hands out tasks that take about so many seconds. One long game does not leave the other workers idle."""
    running = deque[Future[PlayedGames]]()
    size = 1
    while running or numbers:
        while numbers and len(running) < _TASKS_A_WORKER * width:
            count = min(size, math.ceil(len(numbers) / width))
            running.append(submit(numbers[:count]))
            numbers = numbers[count:]
        if not _is_done_soon(running[0]):
            yield None
            continue
        played = running.popleft().result()
        count = len(played.outcomes)
        fitting = int(count * seconds / max(played.seconds, _SHORTEST_TIMING))
        size = max(1, min(_FASTEST_GROWTH * count, fitting, most))
        yield played


def _is_done_soon(task: Future[PlayedGames]) -> bool:
    """Unlike `result`, this does not confuse a wait with a task that failed by a timeout of its own."""
    return task.done() or bool(wait([task], _POLL_SECONDS).done)
