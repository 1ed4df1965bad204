"""Sets out the memory for a game between bots, and drives the native game loop."""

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
from rulespec.bots.context import GREEDY, OWN, PERFECT, RANDOM, SEARCH, BotState
from rulespec.bots.game_loop import ADVISED, ASKING, NEEDS_ROOM, GameLoop, TurnRecord, run_game, track_beliefs
from rulespec.bots.mcts import DEEPEST, TRIALS, Edge, Node, Tree
from rulespec.bots.model import model_of, turn_measures_of
from rulespec.bots.names import read_name
from rulespec.bots.perfect import solved_graph_of
from rulespec.bots.worlds import OBSERVATION_SIZE, STEP_SIZE, World
from rulespec.game import Game
from rulespec.state import State

_KINDS = {"random": RANDOM, "greedy": GREEDY, "mcts": SEARCH, "perfect": PERFECT, "own": OWN}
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


class GameRunner:
    """Some bots, ready to play one game after another on one thread."""

    def __init__(
        self, game: Game, specs: Sequence[str], seed: int, max_turns: int, watched: bool = False, forbidden: int = -1
    ) -> None:
        self.game, self.specs, self.seed = game, specs, seed
        model = model_of(game)
        self.context, self.loop = model.context(), GameLoop()
        self._worlds: list[World] = []
        self._bots = [self._bot(spec, model.has_secrets) for spec in specs]
        self._bots[0].forbidden = forbidden
        self._policies: dict[int, own.Policy] = {}
        self._seated = self._bots
        self._addresses = _addresses(self._bots)
        loop, actors = self.loop, range(CHANCE, game.players)
        loop.tree = self._tree(max(bot.budget for bot in self._bots))
        loop.keys = np.array([streams.key(seed, actor) for actor in actors], np.uint64).view(np.int64)
        loop.streams, loop.bots = _words(len(actors)), _words(game.players)
        loop.start, loop.record, loop.max_turns = model.start, model.start.copy(), max_turns
        loop.is_watching = watched
        if self._worlds:
            loop.track_beliefs = compiled(track_beliefs)
        if watched:
            loop.gauges, loop.turn_room = turn_measures_of(game), 256
            loop.turns = np.zeros((loop.turn_room, row_size(TurnRecord)))
            loop.measures = np.zeros(len(game.rules.measures.declared))
            loop.offered, loop.taken = (_words(len(game.rules.graph.action_numbers())) for _ in range(2))
        if "perfect" in specs:
            loop.solved, loop.is_solved = solved_graph_of(game), 1
        compiled(run_game)

    def _bot(self, spec: str, has_secrets: bool) -> BotState:
        name, bot, size = read_name(spec), BotState(), self.context.size
        bot.kind, bot.stream, bot.forbidden = _KINDS[name.kind], _words(1), -1
        bot.budget = _GREEDY_CHOICES if bot.kind == GREEDY else name.simulations
        if has_secrets and bot.kind not in (RANDOM, PERFECT):
            searching = min(max(name.simulations // _SIMULATIONS_A_WORLD, 4), _MOST_WORLDS)
            bot.world_count = {GREEDY: TRIALS, SEARCH: searching, OWN: _OWN_SAMPLES}[bot.kind]
            window = min(max(_WORDS_FOR_WORLDS // (size + STEP_SIZE) // (bot.world_count + 1), 64), 4096)
            worlds = [World() for _ in range(bot.world_count + 1)]  # the last is for trials
            for world in worlds:
                world.window, world.steps, world.records = window, _words(window * STEP_SIZE), _words(window * size)
            self._worlds += worlds
            bot.worlds, bot.room = _addresses(worlds), 4 * (MOST_WORDS + OBSERVATION_SIZE)
            bot.observations = _words(bot.room)
        bot.roots = _words(max(bot.world_count, 1) * size)
        return bot

    def _tree(self, budget: int) -> Tree:
        tree, simulations = Tree(), budget + 2 * TRIALS
        tree.context, tree.edge_room = self.context, min(simulations * 64, _MOST_EDGES)
        tree.nodes, tree.edges = _words((simulations + 2) * row_size(Node)), _words(tree.edge_room * row_size(Edge))
        tree.index, tree.path = _words(4 * simulations), _words(3 * DEEPEST)
        return tree

    def begin(self, number: int, seating: Sequence[int]) -> None:
        """Starts a game. `seating` gives the bot in each seat."""
        loop, self._seated = self.loop, [self._bots[index] for index in seating]
        loop.number, loop.is_new, loop.script_position, loop.script_length = number, 1, 0, 0
        loop.bots[:] = self._addresses[list(seating)]
        for seat, index in enumerate(seating):
            self._bots[index].seat, spec = seat, self.specs[index]
            if self._bots[index].kind == OWN:
                self._policies[seat] = own.own_policy(spec, self.game, seat, self.seed, number)
        if loop.is_watching:
            for counts in (loop.turns, loop.measures, loop.offered, loop.taken):
                counts.fill(0)

    def follow(self, tickets: Sequence[int]) -> None:
        """Has the next run begin with these tickets."""
        self.loop.script, self.loop.script_position, self.loop.script_length = (
            np.array(tickets, np.int64),
            0,
            len(tickets),
        )

    def samples(self, seat: int) -> list[State]:
        """The positions from which a seat's bot last thought."""
        bot = self._seated[seat]
        roots = bot.roots.reshape(-1, self.context.size)[: bot.root_count]
        return [State(self.game, self.game.engine.to_record(root)) for root in roots]

    def run(self, advising: bool = False) -> int:
        """Plays to the end and gives the game loop's status. If `advising`, stops with the next ticket, untaken."""
        loop = self.loop
        loop.is_advising = advising
        while (status := run_game(loop)) in (ASKING, NEEDS_ROOM):
            if status == NEEDS_ROOM:
                self._grow()
                continue
            seat = loop.actor
            self.context.work += _WORK_IN_PYTHON
            loop.ticket = self._policies[seat](self.samples(seat), self._seated[seat].decisions)
            if advising:
                return ADVISED
            self.follow([loop.ticket])
        return status

    def _grow(self) -> None:
        loop = self.loop
        if loop.is_watching and loop.turn >= loop.turn_room:
            loop.turns, loop.turn_room = _doubled(loop.turns), 2 * loop.turn_room
        for bot in self._bots:
            if bot.world_count and bot.length + OBSERVATION_SIZE + MOST_WORDS > bot.room:
                bot.observations, bot.room = _doubled(bot.observations), 2 * bot.room
