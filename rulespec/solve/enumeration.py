"""Lists every state of a game for solving, or refuses as soon as it is plain that this cannot work."""

from __future__ import annotations

import random
from collections.abc import Callable
from functools import partial
from time import process_time

import numpy as np

from rulespec.interface.game import Game
from rulespec.interface.state import State
from rulespec.solve.limits import Size, Unsolvable
from rulespec.solve.sides import Outcomes, sides_of
from rulespec_interpreter.backends.native.kernels import Words
from rulespec_interpreter.search.memory import usual_limit
from rulespec_interpreter.search.moves import BY_THE_ODDS, GAME_OVER, MoveGenerator
from rulespec_interpreter.search.space import MOST_STATES, Space

_SLICE = 0.1  # seconds
_TRIAL_STEPS = 30_000
_SOLVING_BYTES = 150  # for each state, beyond those of listing it
_SOLVING_BYTES_AN_EDGE = 32
_PACE_SECONDS = 0.5
_PACE_STATES = 20
_MARGIN = 2
_WIDE = 8  # from this fraction of the limit on, a space can be refused for how fast it grows
_NEVER_WIDE = 100_000  # states
_FIRST_CHECKPOINT = 10_000  # states
_CHECKPOINT_SPACING = 8  # each is this fraction beyond the last
_USUAL_WORDS = 8  # a state of more words counts as several


def list_states(game: Game, most_states: int, poll: Callable[[int, float], None], quick: Size | None = None) -> Space:
    """`poll` hears how many states were found, and the seconds that those in hand will take at the least.

    Forecasts are made at fixed counts of states, so the same game is refused however the time slices fall.
    """
    game.start()  # raises a fault in setup
    moves = MoveGenerator(game.machine, checking=False)
    if game.players > 2:
        sides_of(game, outcomes(game, moves, _some_endings(moves)))
    space = Space(moves, moves.root, moves.opening, wants_odds=True)
    pace = _Pace(space)
    checkpoint = _FIRST_CHECKPOINT
    while not space.is_complete:
        room = min(usual_limit() // (space.state_bytes + _SOLVING_BYTES), MOST_STATES)
        space.explore(_SLICE, min(most_states + 1, room + 1, checkpoint))
        for way in space.ways_to_faults().values():
            replayed(game, way).choices()  # raises the fault, with its words
        is_wide = False
        while space.found >= checkpoint:
            followed = int(space.parents[checkpoint - 1])
            is_wide |= _is_soon_past(checkpoint, followed, most_states)
            if quick:
                edges_ahead = int(space.firsts[followed]) * checkpoint // max(followed, 1)
                _require_quick(game, space, Size(checkpoint, edges_ahead // _MARGIN), quick)
            checkpoint += checkpoint // _CHECKPOINT_SPACING
        if quick:
            _require_quick(game, space, Size(space.found, space.edge_count), quick)
        if is_wide or space.found > min(most_states, room) or space.is_full:
            growth = ", and their number still doubles with each step" if is_wide else ""
            has_room = space.found <= room and not space.is_full
            cure = "`--states N` raises the limit." if has_room else "More would not fit in memory."
            raise Unsolvable(game, f"it has too many states: at least {space.found:,}{growth}. {cure}")
        poll(space.found, pace.seconds_left())
    return space


def _require_quick(game: Game, space: Space, size: Size, quick: Size) -> None:
    worth_of_a_state = max(space.words / _USUAL_WORDS, 1)
    most_edges = min(quick.edges, usual_limit() // _SOLVING_BYTES_AN_EDGE)
    if size.states * worth_of_a_state > quick.states or size.edges > most_edges:
        raise Unsolvable(game, "it is too large to solve in seconds.")


class _Pace:
    def __init__(self, space: Space) -> None:
        self._space = space
        self._done = 0
        self._since = process_time()

    def seconds_left(self) -> float:
        """For the states that are found but not yet followed, going by the last half second, with a wide margin."""
        space = self._space
        seconds = process_time() - self._since
        if seconds < _PACE_SECONDS or space.done - self._done < _PACE_STATES:
            return 0
        followed = space.done - self._done
        self._done = space.done
        self._since = process_time()
        return np.count_nonzero(space.actors[space.done : space.found] != GAME_OVER) * seconds / followed / _MARGIN


def _is_soon_past(found: int, followed: int, most_states: int) -> bool:
    """Whether the space still doubles with each step, and two more steps at its rate would take it past the limit."""
    growth = found / max(followed, 1)
    return growth > 2 and found > max(most_states // _WIDE, most_states / growth**2, _NEVER_WIDE)


def replayed(game: Game, way: list[int]) -> State:
    state = game.start()
    for number in way:
        state = state.after(state.choices().searched(number))
    return state


def outcomes(game: Game, moves: MoveGenerator, ends: Words) -> Outcomes:
    """Of the keys of some ended games."""
    program = moves.program
    column = partial(moves.layout.column, ends)
    if program.payoffs:
        return Outcomes(column(program.ending), np.array([column(payoff) for payoff in program.payoffs]))
    winners = column(program.winners)
    drawn = column(program.drawn)
    by_result = [2 * (winners >> seat & 1) + (drawn >> seat & 1) - 1 for seat in range(game.players)]
    return Outcomes(column(program.ending), np.array(by_result, np.int8))


def _some_endings(moves: MoveGenerator) -> Words:
    """Random play reaches endings long before a breadth-first search does."""
    dice = random.Random(0)
    report = moves.new_report()
    ends = []
    key, actor = moves.root, moves.opening
    for _ in range(_TRIAL_STEPS):
        key, actor = moves.after(key if actor > GAME_OVER else moves.root, BY_THE_ODDS + dice.getrandbits(32), report)
        if actor == GAME_OVER:
            ends.append(key)
    return np.array(ends, np.int64).reshape(-1, moves.layout.words)
