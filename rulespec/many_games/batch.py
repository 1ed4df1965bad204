"""Many random games at native speed, as NumPy arrays."""

from __future__ import annotations

import warnings
from contextlib import closing
from dataclasses import dataclass
from time import perf_counter
from typing import TYPE_CHECKING

from rulespec.errors import UsageError
from rulespec.interface.game import Game, require_game
from rulespec.playtest.running.plan import MOST_TURNS, RANDOM_MAX_TURNS, Plan
from rulespec_interpreter.running.cores import usable_cores

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from rulespec_interpreter.running.engine import Outcomes


@dataclass(frozen=True)
class Batch:
    """Each array has a row for each game.

    A game stopped at the cap is not `finished`: its results are NaN, and it would take more than its `turns`.
    """

    results: NDArray[np.float32]  # a column for each seat: 1 for a win, 0.5 for a draw, 0 for a loss
    payoffs: NDArray[np.float64] | None  # likewise, if the endings have a `payoff`
    turns: NDArray[np.int32]
    first: NDArray[np.int8]  # the seat that took the first turn
    ending: NDArray[np.int16]  # a position in `endings`, or -1
    finished: NDArray[np.bool_]
    endings: tuple[str, ...]


def random_games(
    game: Game, games: int, seed: int = 0, max_turns: int = RANDOM_MAX_TURNS, jobs: int | None = None
) -> Batch:
    """Plays games in which every choice is uniformly random. They are those of `playtest --bots random`."""
    import numpy as np

    from rulespec.playtest.running.replay import raise_any_hole
    from rulespec.playtest.running.scheduling import batches
    from rulespec.playtest.running.stalls import Stalls

    require_game(game)
    jobs = usable_cores() if jobs is None else jobs
    if games < 0 or jobs < 1 or not 1 <= max_turns <= MOST_TURNS:
        raise UsageError(f"`games` must be 0 or more, `jobs` 1 or more, and `max_turns` from 1 to {MOST_TURNS:,}.")
    seats = game.players
    done = 0
    plan = Plan(("random",), seed, max_turns)
    batch = Batch(
        results=np.empty((games, seats), np.float32),
        payoffs=np.empty((games, seats)) if game.rules.graph.has_payoffs else None,
        turns=np.empty(games, np.int32),
        first=np.empty(games, np.int8),
        ending=np.empty(games, np.int16),
        finished=np.empty(games, np.bool_),
        endings=tuple(ending.name for ending in game.rules.graph.endings),
    )
    stalls = Stalls(game, plan, games)
    began = perf_counter()
    has_warned = False
    with closing(batches(game, plan, games, jobs)) as played:
        for some in filter(None, played):
            raise_any_hole(game, plan, done, some.outcomes)
            _fill(batch, slice(done, done + len(some.outcomes)), some.outcomes)
            done += len(some.outcomes)
            stalls.add(some)
            if not has_warned and (warning := stalls.warning(perf_counter() - began)):
                has_warned = True
                warnings.warn(f"{game.name}: {warning}", RuntimeWarning, stacklevel=2)
    np.greater_equal(batch.ending, 0, out=batch.finished)
    if not batch.finished.all():
        batch.results[~batch.finished] = np.nan
    return batch


def _fill(batch: Batch, rows: slice, outcomes: Outcomes) -> None:
    import numpy as np

    from rulespec_interpreter.running.engine import payoffs_of

    if batch.payoffs is not None:
        batch.payoffs[rows] = payoffs_of(outcomes)
        batch.payoffs[rows][outcomes["ending"] < 0] = np.nan
    batch.turns[rows] = outcomes["turns"]
    batch.first[rows] = outcomes["first"]
    batch.ending[rows] = outcomes["ending"]
    winners, drawn = outcomes["winners"].copy(), outcomes["drawn"].copy()
    for seat in range(batch.results.shape[1]):
        half_points = (winners >> seat & 1) * 2 + (drawn >> seat & 1)
        np.multiply(half_points, np.float32(0.5), out=batch.results[rows, seat])
