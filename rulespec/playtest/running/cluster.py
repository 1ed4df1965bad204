"""Plays games on a Dask cluster. A task is a range of game numbers, so one that is run again gives the same games."""

from __future__ import annotations

import asyncio
import logging
import pickle
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, lru_cache
from time import monotonic
from typing import Any
from weakref import WeakSet

from rulespec import extras
from rulespec.bots.learning import Training
from rulespec.errors import UsageError
from rulespec.interface.game import Game, unpickled
from rulespec.playtest.running.plan import Plan
from rulespec.playtest.running.scheduling import Submit, WorkersLost
from rulespec.playtest.running.workers import PlayedGames, worker

_PATIENCE = 10  # seconds, for the scheduler, for a first worker, and for one to come back
_SECONDS_BETWEEN_COUNTS = 1
_SECONDS_FOR_AN_ANSWER = 60
_loading = threading.Lock()


class Cluster:
    def __init__(self, address: str) -> None:
        extras.require("cluster", "distributed", "`--cluster` needs Dask.")
        import distributed

        self.address, self._dask = address, distributed
        for logger in ("distributed.client", "distributed.batched"):
            logging.getLogger(logger).setLevel(logging.CRITICAL)  # they print tracebacks for a link that is lost
        try:
            # A client that failed on a malformed address would hold up the exit.
            distributed.comm.addressing.get_address_host_port(address)
            self._client: Any = distributed.Client(address, timeout=_PATIENCE, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise UsageError(f"No Dask scheduler answers at `{address}`: {error}") from None
        try:
            self._client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError:
            self.close()
            raise UsageError(f"The Dask scheduler at `{address}` has no workers.") from None
        self._counted_at = self._had_workers_at = monotonic()

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def playing(self, game: Game, plan: Plan) -> Iterator[tuple[Submit, int]]:
        """Gives a way to submit a range of games, and how many can run at once."""
        pickled = pickle.dumps(game)
        tasks = WeakSet[Any]()
        portable = replace(plan, training=Training())

        @cache
        def training() -> Any:
            """A task of its own, so that the weights are sent only once."""
            return self._client.submit(_unchanged, _with_weights(game, plan), pure=False)

        def submit(numbers: range) -> Future[PlayedGames]:
            self._require_scheduler()
            task = self._client.submit(_play, pickled, portable, training(), numbers, pure=False)
            tasks.add(task)
            return asyncio.run_coroutine_threadsafe(_result_of(task), self._client.loop.asyncio_loop)

        self._had_workers_at = monotonic()
        try:
            yield submit, max(self._threads(), 1)
        except (ConnectionError, TimeoutError, CancelledError, self._dask.comm.core.CommClosedError):
            raise WorkersLost(f"The connection to the cluster at `{self.address}` was lost.") from None
        except (OSError, ImportError, self._dask.KilledWorker) as error:
            raise WorkersLost(
                f"The cluster at `{self.address}` failed: {error}\nEach worker needs this version of rulespec."
            ) from None
        finally:
            if self._client.status == "running":
                self._client.cancel(list(tasks))

    def require_workers(self) -> None:
        """The scheduler would hold the tasks for ever."""
        if monotonic() - self._counted_at < _SECONDS_BETWEEN_COUNTS:
            return
        has_workers = self._threads() > 0
        self._counted_at = monotonic()
        if has_workers:
            self._had_workers_at = self._counted_at
        elif self._counted_at - self._had_workers_at > _PATIENCE:
            raise WorkersLost(f"The cluster at `{self.address}` has no workers left.")

    def _threads(self) -> int:
        self._require_scheduler()
        return sum(self._client.nthreads(callback_timeout=_SECONDS_FOR_AN_ANSWER).values())

    def _require_scheduler(self) -> None:
        if self._client.status != "running":
            raise ConnectionError


async def _result_of(task: Any) -> PlayedGames:
    """Downloads in the background. Dask's `result` starts the download again whenever a wait for it times out."""
    played: PlayedGames = await task
    return played


def _with_weights(game: Game, plan: Plan) -> bytes:
    """Pickled, as Dask would take the fields apart."""
    from rulespec.bots.learning.learner import learn

    return pickle.dumps(Training(trained=learn(game, plan.training) if plan.needs_learning(game) else None))


def _unchanged(pickled: bytes) -> bytes:
    return pickled


_unpickled_training = lru_cache(maxsize=2)(pickle.loads)


def _play(pickled: bytes, plan: Plan, training: bytes, numbers: range) -> PlayedGames:
    with _loading:
        ready = worker(unpickled(pickled), replace(plan, training=_unpickled_training(training)))
    return ready.play(numbers)
