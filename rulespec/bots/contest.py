"""Sets out the memory for a game between bots, and drives the native referee."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from interpreter import streams
from interpreter.lowered import CHANCE
from interpreter.native.advance import MOST_WORDS
from interpreter.native.intrinsics import row_size
from interpreter.native.kernels import Shared, Words, compiled
from rulespec.bots import own
from rulespec.bots.desk import GREEDY, OUTSIDE, PERFECT, RANDOM, SEARCH, Mind
from rulespec.bots.model import gauges_of, model_of
from rulespec.bots.names import read_name
from rulespec.bots.perfect import chart_of
from rulespec.bots.referee import ADVISED, ASKING, NEEDS_ROOM, Referee, Turn, keep_secrets, run_game
from rulespec.bots.search import DEEPEST, TRIALS, Edge, Node, Tree
from rulespec.bots.worlds import FRAME, STEP, World
from rulespec.game import Game
from rulespec.state import State

_KINDS = {"random": RANDOM, "greedy": GREEDY, "mcts": SEARCH, "perfect": PERFECT, "own": OUTSIDE}
_GREEDY_CHOICES = 1_000
_OWN_SAMPLES = 16
_WORK_IN_PYTHON = 20_000
_SIMULATIONS_A_WORLD = 32
_MOST_WORLDS = 128
_WORDS_FOR_WORLDS = 1 << 23  # of one bot
_MOST_EDGES = 1 << 22


def _words(count: int) -> Words:
    return np.zeros(count, np.int64)


def _addresses(parts: Sequence[Shared]) -> Words:
    return np.array([part.address for part in parts], np.int64)


def _doubled(array: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([array, np.zeros_like(array)])


class Contest:
    """Some bots, ready to play one game after another on one thread."""

    def __init__(
        self, game: Game, specs: Sequence[str], seed: int, max_turns: int, watched: bool = False, forbidden: int = -1
    ) -> None:
        self.game, self.specs, self.seed = game, specs, seed
        model = model_of(game)
        self.desk, self.referee = model.desk(), Referee()
        self._worlds: list[World] = []
        self._minds = [self._mind(spec, model.has_secrets) for spec in specs]
        self._minds[0].forbidden = forbidden
        self._policies: dict[int, own.Policy] = {}
        self._seated = self._minds
        self._addresses = _addresses(self._minds)
        referee, actors = self.referee, range(CHANCE, game.players)
        referee.tree = self._tree(max(mind.budget for mind in self._minds))
        referee.keys = np.array([streams.key(seed, actor) for actor in actors], np.uint64).view(np.int64)
        referee.streams, referee.minds = _words(len(actors)), _words(game.players)
        referee.start, referee.record, referee.max_turns = model.start, model.start.copy(), max_turns
        referee.is_watching = watched
        if self._worlds:
            referee.keep_secrets = compiled(keep_secrets)
        if watched:
            referee.gauges, referee.turn_room = gauges_of(game), 256
            referee.turns = np.zeros((referee.turn_room, row_size(Turn)))
            referee.measures = np.zeros(len(game.rules.measures.declared))
            referee.offered, referee.taken = (_words(len(game.rules.graph.action_numbers())) for _ in range(2))
        if "perfect" in specs:
            referee.chart, referee.is_charted = chart_of(game), 1
        compiled(run_game)

    def _mind(self, spec: str, has_secrets: bool) -> Mind:
        name, mind, size = read_name(spec), Mind(), self.desk.size
        mind.kind, mind.stream, mind.forbidden = _KINDS[name.kind], _words(1), -1
        mind.budget = _GREEDY_CHOICES if mind.kind == GREEDY else name.simulations
        if has_secrets and mind.kind not in (RANDOM, PERFECT):
            searching = min(max(name.simulations // _SIMULATIONS_A_WORLD, 4), _MOST_WORLDS)
            mind.world_count = {GREEDY: TRIALS, SEARCH: searching, OUTSIDE: _OWN_SAMPLES}[mind.kind]
            window = min(max(_WORDS_FOR_WORLDS // (size + STEP) // (mind.world_count + 1), 64), 4096)
            worlds = [World() for _ in range(mind.world_count + 1)]  # the last is for trials
            for world in worlds:
                world.window, world.steps, world.records = window, _words(window * STEP), _words(window * size)
            self._worlds += worlds
            mind.worlds, mind.room = _addresses(worlds), 4 * (MOST_WORDS + FRAME)
            mind.heard = _words(mind.room)
        mind.roots = _words(max(mind.world_count, 1) * size)
        return mind

    def _tree(self, budget: int) -> Tree:
        tree, simulations = Tree(), budget + 2 * TRIALS
        tree.desk, tree.edge_room = self.desk, min(simulations * 64, _MOST_EDGES)
        tree.nodes, tree.edges = _words((simulations + 2) * row_size(Node)), _words(tree.edge_room * row_size(Edge))
        tree.index, tree.path = _words(4 * simulations), _words(3 * DEEPEST)
        return tree

    def begin(self, number: int, seating: Sequence[int]) -> None:
        """Starts a game. `seating` gives the bot in each seat."""
        referee, self._seated = self.referee, [self._minds[bot] for bot in seating]
        referee.number, referee.is_new, referee.cue, referee.script_length = number, 1, 0, 0
        referee.minds[:] = self._addresses[list(seating)]
        for seat, bot in enumerate(seating):
            self._minds[bot].seat, spec = seat, self.specs[bot]
            if self._minds[bot].kind == OUTSIDE:
                self._policies[seat] = own.own_policy(spec, self.game, seat, self.seed, number)
        if referee.is_watching:
            for counts in (referee.turns, referee.measures, referee.offered, referee.taken):
                counts.fill(0)

    def follow(self, tickets: Sequence[int]) -> None:
        """Has the next run begin with these tickets."""
        self.referee.script, self.referee.cue, self.referee.script_length = np.array(tickets, np.int64), 0, len(tickets)

    def samples(self, seat: int) -> list[State]:
        """The positions from which a seat's bot last thought."""
        mind = self._seated[seat]
        roots = mind.roots.reshape(-1, self.desk.size)[: mind.root_count]
        return [State(self.game, self.game.engine.to_record(root)) for root in roots]

    def run(self, advising: bool = False) -> int:
        """Plays to the end and gives the referee's status. If `advising`, stops with the next ticket, untaken."""
        referee = self.referee
        referee.is_advising = advising
        while (status := run_game(referee)) in (ASKING, NEEDS_ROOM):
            if status == NEEDS_ROOM:
                self._grow()
                continue
            seat = referee.actor
            self.desk.work += _WORK_IN_PYTHON
            referee.ticket = self._policies[seat](self.samples(seat), self._seated[seat].decisions)
            if advising:
                return ADVISED
            self.follow([referee.ticket])
        return status

    def _grow(self) -> None:
        referee = self.referee
        if referee.is_watching and referee.turn >= referee.turn_room:
            referee.turns, referee.turn_room = _doubled(referee.turns), 2 * referee.turn_room
        for mind in self._minds:
            if mind.world_count and mind.length + FRAME + MOST_WORDS > mind.room:
                mind.heard, mind.room = _doubled(mind.heard), 2 * mind.room
