"""Lists every state of a game for solving, or refuses as soon as it is plain that this cannot work."""

from __future__ import annotations

import random
from collections.abc import Callable
from time import process_time

import numpy as np

from interpreter.native.kernels import Words
from interpreter.search.memory import usual_limit
from interpreter.search.moves import BY_THE_ODDS, NOBODY, Moves
from interpreter.search.space import MOST_STATES, Space
from rulespec.game import Game
from rulespec.solve.limits import Unsolvable, first_side
from rulespec.state import State

_SLICE = 0.1
_TRIAL_STEPS = 30_000
_SOLVING_BYTES = 150  # for each state, beyond those of listing it
_PACE_SECONDS, _PACE_STATES = 0.5, 20
_MARGIN = 2
_WIDE = 8  # from this fraction of the limit on, a space can be refused for how fast it grows


def list_states(game: Game, most_states: int, meanwhile: Callable[[int, float], None]) -> Space:
    """`meanwhile` hears how many states were found, and the seconds that those in hand will take at the least."""
    game.start()  # raises a fault in setup
    moves = Moves(game.machine, checking=False)
    if game.players > 2:
        first_side(game, outcomes(moves, _some_endings(moves)))
    space = Space(moves, moves.root, moves.opening, wants_odds=True)
    pace = _Pace(space)
    while not space.is_complete:
        room = min(usual_limit() // (space.state_bytes + _SOLVING_BYTES), MOST_STATES)
        most = min(most_states, room)
        is_wide = _is_soon_past(space, most_states)
        if is_wide or space.found > most or space.is_full:
            growth = ", and their number still doubles with each step" if is_wide else ""
            has_room = space.found <= room and not space.is_full
            cure = "`--states N` raises the limit." if has_room else "More would not fit in memory."
            raise Unsolvable(game, f"it has too many states: at least {space.found:,}{growth}. {cure}")
        space.explore(_SLICE, most + 1)
        for way in space.ways_to_faults().values():
            replayed(game, way).choices()  # raises the fault, with its words
        meanwhile(space.found, pace.seconds_left())
    return space


class _Pace:
    def __init__(self, space: Space) -> None:
        self._space, self._done, self._since = space, 0, process_time()

    def seconds_left(self) -> float:
        """For the states that are found but not yet followed, going by the last half second, with a wide margin."""
        space, seconds = self._space, process_time() - self._since
        if seconds < _PACE_SECONDS or space.done - self._done < _PACE_STATES:
            return 0
        followed, self._done, self._since = space.done - self._done, space.done, process_time()
        return np.count_nonzero(space.actors[space.done : space.found] != NOBODY) * seconds / followed / _MARGIN


def _is_soon_past(space: Space, most_states: int) -> bool:
    """Whether the space still doubles with each step, and two more steps at its rate would take it past the limit."""
    growth = space.found / max(space.done, 1)
    return growth > 2 and space.found > max(most_states // _WIDE, most_states / growth**2, 100_000)


def replayed(game: Game, way: list[int]) -> State:
    state = game.start()
    for number in way:
        state = state.after(state.choices()[number])
    return state


def outcomes(moves: Moves, ends: Words) -> set[tuple[int, int, int]]:
    """Each different ending, winners and drawn players, among some keys."""
    program = moves.program
    ending, winners, drawn = (
        moves.layout.column(ends, one) for one in (program.ending, program.winners, program.drawn)
    )
    different = np.unique(ending << 32 | winners << 16 | drawn).tolist()
    return {(one >> 32, one >> 16 & 0xFFFF, one & 0xFFFF) for one in different}


def _some_endings(moves: Moves) -> Words:
    """Random play reaches endings long before a breadth-first search does."""
    dice, report, ends = random.Random(0), moves.new_report(), []
    key, actor = moves.root, moves.opening
    for _ in range(_TRIAL_STEPS):
        key, actor = moves.after(key if actor > NOBODY else moves.root, BY_THE_ODDS + dice.getrandbits(32), report)
        ends += [key] * (actor == NOBODY)
    return np.array(ends, np.int64).reshape(-1, moves.layout.words)
