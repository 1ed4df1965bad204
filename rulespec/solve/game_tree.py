"""Lists every history of a game with secrets, as a tree."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from rulespec.interface.game import Game
from rulespec.interface.state import Choice, State
from rulespec.solve import tree_size
from rulespec.solve.limits import Unsolvable
from rulespec.solve.sides import Outcomes
from rulespec.solve.tree_walk import (
    LEAF_ENDING,
    LEAF_FIRST_MOVER,
    LEAF_PAYOFFS,
    LONGEST_HISTORY,
    MEMORY_SIZE,
    NEEDS_ROOM,
    NO_STEP,
    TOO_LONG,
    TOO_MUCH_HEARD,
    TreeWalk,
    WalkFrame,
    frame_at,
    memory_at,
    walk_on,
)
from rulespec_interpreter.backends.native.advance import MOST_WORDS, UNLIMITED, Advance, AdvanceCall, Question
from rulespec_interpreter.backends.native.intrinsics import mixed, row_size
from rulespec_interpreter.graph.things import members
from rulespec_interpreter.lowered import CHANCE, OVER, Channel, Emit, Statement
from rulespec_interpreter.lowering.copies import offered_question
from rulespec_interpreter.lowering.flow import Lowering, lower
from rulespec_interpreter.lowering.observation_words import ObservationWords
from rulespec_interpreter.search.memory import usual_limit

ROOT = 0

_SLICE = 200_000  # histories
_FIRST_ROOM = 1 << 15  # nodes
_FIRST_DEPTH_ROOM = 8
_GROWTH = 4
_BYTES_A_NODE = 120  # with all that solving adds
_NODE_ARRAYS = {
    "parents": np.int32,
    "firsts": np.int32,
    "widths": np.int32,
    "actors": np.int8,
    "tickets": np.int32,
    "labels": np.int32,
    "odds": np.float64,
    "keys": np.int64,
}


class GameTree:
    """The arrays are those of `TreeWalk`, by node. `poll` hears how many histories were found, and may raise."""

    def __init__(self, game: Game, most_histories: int, poll: Callable[[int], None]) -> None:
        self.game = game
        estimate = tree_size.estimate_histories(game, most_histories)
        self.walk = walk = _new_walk(game)
        while walk.depth >= 0:
            status = walk_on(walk, min(walk.histories + _SLICE, most_histories + 1))
            if walk.histories > most_histories:
                raise tree_size.past_the_limit(game, walk.histories, estimate, "`--states N` raises the limit.")
            if status == NEEDS_ROOM and not _make_room(walk):
                raise tree_size.past_the_limit(game, walk.histories, estimate, "More would not fit in memory.")
            self._require_no_trouble(status)
            poll(walk.histories)
        self.histories = walk.histories
        self.actors = walk.actors[: walk.count]
        self.ends = np.flatnonzero(self.actors == OVER)
        leaves = walk.leaves.reshape(walk.room, -1).take(walk.firsts[self.ends], axis=0).T
        self.outcomes = Outcomes(leaves[LEAF_ENDING], leaves[LEAF_PAYOFFS:])  # in the order of `ends`
        self.first_movers = leaves[LEAF_FIRST_MOVER]

    def _require_no_trouble(self, status: int) -> None:
        if status == TOO_LONG:
            raise tree_size.too_long(self.game)
        if status == TOO_MUCH_HEARD:
            raise Unsolvable(self.game, "a player is told more at once than the solver can keep.")
        if status < 0:
            _, state = self.way_to(frame_at(self.walk.frames, self.walk.depth).child)  # raises the fault, in words
            for seat in range(self.game.players):
                state.view(seat)
            raise AssertionError("Native code met a fault that Python does not.")

    def way_to(self, node: int) -> tuple[list[Choice], State]:
        """Every choice and chance outcome from the start, and the position there."""
        tickets = []
        while node != ROOT:
            tickets.append(int(self.walk.tickets[node]))
            node = self.walk.parents[node]
        history = []
        state = self.game.start()
        while choices := state.choices():
            is_forced = self.game.machine.tickets(state.record)[0] == 1
            if not is_forced and not tickets:
                break
            history.append(choices[0] if is_forced else choices.holding(tickets.pop()))
            state = state.after(history[-1])
        return history, state

    def is_decision_of(self, seats: int) -> NDArray[np.bool_]:
        found = np.zeros(len(self.actors), bool)
        for seat in members(seats):
            found |= self.actors == seat
        return found

    def forced_sets(self) -> int:
        """The information sets with only one choice."""
        keys = np.sort(self.walk.forced_keys[: self.walk.forced_count])
        return int(np.count_nonzero(keys[1:] != keys[:-1])) + (len(keys) > 0)


def _new_walk(game: Game) -> TreeWalk:
    lowering = lower(game.rules.graph)
    words = ObservationWords(lowering)
    program = words.program()
    start = game.engine.to_words(game.start().record)
    walk = TreeWalk()
    walk.advance = Advance(program, invariants=True).compile()
    walk.view = Question(program, words.view()).compile()
    if lowering.equal_copies.outcomes:
        walk.outcomes = Question(program, _first_tickets(lowering)).compile()
        walk.merges_draws = True
    walk.run = AdvanceCall()
    walk.run.words, walk.run.withheld_words = np.zeros((2, MOST_WORDS), np.int64)
    walk.run.stream = np.zeros(1, np.int64)
    walk.run.max_tickets = walk.run.max_turns = UNLIMITED
    walk.size = len(start)
    walk.players = game.players
    walk.has_payoffs = game.rules.graph.has_payoffs
    walk.before = start.copy()
    depths = LONGEST_HISTORY + 2
    walk.frames = np.zeros((depths, row_size(WalkFrame)), np.int64)
    walk.depth_room = _FIRST_DEPTH_ROOM
    walk.records = np.zeros(walk.depth_room * walk.size, np.int64)
    walk.memories = np.zeros(depths * game.players * MEMORY_SIZE, np.int64)
    walk.room = walk.forced_room = _FIRST_ROOM
    walk.forced_keys = np.zeros(walk.forced_room, np.int64)
    walk.leaves = np.zeros(walk.room * (LEAF_PAYOFFS + game.players), np.int32)
    for name, kind in _NODE_ARRAYS.items():
        setattr(walk, name, np.zeros(walk.room, kind))
    # The root is the one child of a step that nobody takes.
    walk.records[: walk.size] = start
    for seat in range(game.players):
        memory_at(walk.memories, seat).known = mixed(seat + 1)
    frame_at(walk.frames, 0).end = walk.count = 1
    walk.actors[ROOT] = CHANCE
    walk.tickets[ROOT] = NO_STEP
    walk.odds[ROOT] = 1
    return walk


def _first_tickets(lowering: Lowering) -> list[Statement]:
    """Code for `TreeWalk.outcomes`."""
    code = lowering.code
    questions = {
        pause: offered_question(lowering.values, lowering.equal_copies, node, None)
        for pause, node in enumerate(lowering.program.pauses)
        if node in lowering.equal_copies.outcomes
    }
    with lowering.values.asking() as body:
        for pause, (*workings, answer) in questions.items():
            assert isinstance(answer, Emit)
            among, firsts = answer.values
            with code.when(code.eq(code.load(lowering.program.pause), pause)):
                code.body += workings
                with code.each(among) as copy:
                    code.emit(Emit(Channel.WORD, (code.has(firsts, copy),)))
    return body


def _make_room(walk: TreeWalk) -> bool:
    """Says whether there is memory for it."""
    if walk.depth + 1 >= walk.depth_room:
        if walk.records.nbytes * _GROWTH > usual_limit():
            return False
        walk.depth_room *= _GROWTH
        _enlarge(walk, "records", walk.depth_room * walk.size)
        return True
    if walk.forced_count + LONGEST_HISTORY > walk.forced_room:
        _enlarge(walk, "forced_keys", walk.forced_room * _GROWTH)
        walk.forced_room *= _GROWTH
        return True
    room = min(walk.room * _GROWTH, usual_limit() // _BYTES_A_NODE)
    if room <= walk.room:
        return False
    for name in _NODE_ARRAYS:
        _enlarge(walk, name, room)
    _enlarge(walk, "leaves", room * (LEAF_PAYOFFS + walk.players))
    walk.room = room
    return True


def _enlarge(walk: TreeWalk, name: str, length: int) -> None:
    old = getattr(walk, name)
    new = np.zeros(length, old.dtype)
    new[: len(old)] = old
    setattr(walk, name, new)
