"""Plays games on a Dask cluster. A task is a range of game numbers, so one that is run again gives the same games."""

from __future__ import annotations

import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakSet

from rulespec.errors import UsageError
from rulespec.game import Game, unpickled
from rulespec.playtest.plan import Plan
from rulespec.playtest.players import Played, player

_PATIENCE = 10  # seconds, for the scheduler and then for a first worker
_loading = threading.Lock()


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise UsageError("`--cluster` needs Dask. Install it with `pip install 'rulespec[cluster]'`.") from None
        self.address, self._dask = address, distributed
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

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def playing(self, game: Game, plan: Plan) -> Iterator[tuple[Callable[[range], Any], int]]:
        """Gives a way to submit a range of games, and how many can run at once."""
        pickled = pickle.dumps(game)
        tasks = WeakSet[Any]()

        def submit(numbers: range) -> Any:
            tasks.add(task := self._client.submit(_play, pickled, plan, numbers, pure=False))
            return task

        try:
            yield submit, max(sum(self._client.nthreads().values()), 1)
        except (OSError, ImportError, self._dask.KilledWorker, self._dask.client.FutureCancelledError) as error:
            raise UsageError(
                f"The cluster at `{self.address}` failed: {error}\nEach worker needs this version of rulespec."
            ) from None
        finally:
            if self._client.status == "running":
                self._client.cancel(list(tasks))


def _play(pickled: bytes, plan: Plan, numbers: range) -> Played:
    with _loading:
        ready = player(unpickled(pickled), plan)
    return ready.play(numbers)
