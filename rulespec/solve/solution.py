"""Solves a game."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from time import monotonic

import numpy as np

from rulespec.interface.game import Game
from rulespec.interface.state import Choice, State
from rulespec.solve import limits
from rulespec.solve.bounds import bound
from rulespec.solve.enumeration import list_states, outcomes, replayed
from rulespec.solve.game_graph import CHANCE, END, MAX, MIN, GameGraph
from rulespec.solve.limits import Unsolvable, first_side, require_open_play
from rulespec_interpreter.backends.native.kernels import Reals
from rulespec_interpreter.graph.things import NONE
from rulespec_interpreter.search.moves import CHANCE_ACTS, GAME_OVER
from rulespec_interpreter.search.space import Space

_DIGITS = 12
_MOST_OPENINGS = 12
_OPENING_STEPS = 20_000  # how far to follow chance in looking for the first decision


@dataclass(frozen=True)
class Opening:
    """A first decision, the chance outcomes of one way to it, and what each choice is worth to whoever decides."""

    state: State
    probability: float
    way: list[str]
    worths: list[tuple[Choice, float]]


def solve(
    game: Game,
    most_states: int = limits.MOST_STATES,
    seconds: float = limits.SECONDS,
    tell: Callable[[str], None] | None = None,
    quick: limits.Size | None = None,
) -> Solution:
    """Raises `Unsolvable`, with the reason, rather than give a doubtful number or go past the size that is `quick`."""
    require_open_play(game)
    deadline = monotonic() + seconds

    def poll(doing: str, still_needed: float = 0) -> None:
        if monotonic() + still_needed > deadline:
            raise Unsolvable(game, f"it takes more than {seconds:g} seconds. `--time SECONDS` allows more.")
        if tell:
            tell(doing)

    space = list_states(game, most_states, lambda found, needed: poll(f"{found:,} states found", needed), quick)
    return Solution(game, space, lambda: poll(f"solving {space.found:,} states"))


class Solution:
    """A win is worth 1, a loss 0, and a draw or endless play 0.5. Each figure here is within `error_bound`.

    `bounds` are for the seats in `side`, and for the states of `space`, of which 0 is the start.
    """

    def __init__(self, game: Game, space: Space, poll: Callable[[], None]) -> None:
        self.game = game
        self.states = space.found
        self.space = space
        self.side = first_side(game, outcomes(space.moves, space.rows[space.actors[: space.found] == GAME_OVER]))
        self.is_cooperative = self.side.bit_count() == game.players
        self._graph = self._as_graph()
        self.bounds = bound(self._graph, poll)
        self.error_bound = 0.0
        self.value_by_turn_order = [self._figure(*ends) for ends in self._by_turn_order(poll)]
        self.value_by_seat = [self._figure(*self._span(0, seat)) for seat in range(game.players)]
        self.openings = self._openings()
        if not self.error_bound <= limits.LARGEST_ERROR:
            raise Unsolvable(game, f"the bounds on its value stay {2 * self.error_bound:.2g} apart.")

    def _as_graph(self) -> GameGraph:
        space = self.space
        size = self.states
        program = self.game.machine.program
        sides = [MAX if self.side >> seat & 1 else MIN for seat in range(self.game.players)]
        winners, drawn = (space.moves.layout.column(space.rows, part) & 1 for part in (program.winners, program.drawn))
        owners = np.array([END, CHANCE, *sides], np.int8)[space.actors[:size]]
        odds = np.where(owners == CHANCE, space.odds[:size], 0)
        return GameGraph(
            owners, winners + drawn / 2 - 0.5, odds, space.firsts[: size + 1], space.edges[: space.edge_count]
        )

    def _span(self, state: int, seat: int) -> tuple[float, float]:
        lower = float(self.bounds.lower[state])
        upper = float(self.bounds.upper[state])
        return (lower, upper) if self.side >> seat & 1 else (-upper, -lower)

    def _figure(self, lower: float, upper: float) -> float:
        """The middle of two bounds, which `error_bound` is widened to cover."""
        self.error_bound = max(self.error_bound, (upper - lower) / 2 + 10.0**-_DIGITS)
        return round((lower + upper) / 2 + 0.5, _DIGITS)

    def _by_turn_order(self, poll: Callable[[], None]) -> list[tuple[float, float]]:
        graph = self._graph
        space = self.space
        players = self.game.players
        firsts = space.moves.layout.column(space.rows, self.game.machine.program.first)
        in_setup = (firsts == NONE) & (graph.owners != END)
        firsts = np.maximum(firsts, 0)
        starters = np.unique(firsts[~in_setup])
        if len(starters) <= 1 or self.is_cooperative:
            return [self._span(0, (int(starters.sum()) + later) % players) for later in range(players)]
        # Setup decides who goes first. It is a small game of its own, played by every choice that may be best.
        lower = self.bounds.lower
        upper = self.bounds.upper
        sources = graph.sources
        sources, targets = sources[in_setup[sources]], graph.edges[in_setup[sources]]
        may_be_best = (graph.owners[sources] == CHANCE) | (
            (upper[targets] >= lower[sources]) & (lower[targets] <= upper[sources])
        )
        states = np.union1d(sources, targets)
        setup, _ = graph.with_edges(sources[may_be_best], targets[may_be_best]).renumbered(states)

        def at_least(payoffs: Reals) -> float:
            owners = np.where(in_setup[states], np.where(setup.owners == CHANCE, CHANCE, MIN), END).astype(np.int8)
            return float(bound(replace(setup, owners=owners, payoffs=payoffs), poll).lower[0])

        spans = []
        for later in range(players):
            is_max = self.side >> (firsts[states] + later) % players & 1
            worst = np.where(is_max, lower[states], -upper[states])
            best = np.where(is_max, upper[states], -lower[states])
            spans.append((at_least(worst), -at_least(-best)))
        return spans

    def _openings(self) -> list[Opening]:
        """The first decisions, if chance leads to only a few."""
        space = self.space
        reached = defaultdict[int, float](float)
        waiting: dict[int, float] = {0: 1.0}
        for _ in range(_OPENING_STEPS):
            if not waiting:
                break
            state = next(iter(waiting))
            probability = waiting.pop(state)
            following = space.successors(state)
            if space.actors[state] != CHANCE_ACTS:
                reached[state] += probability
                continue
            odds = float(space.odds[state])
            for position, outcome in enumerate(following):
                share = (1 - odds if position else odds) if odds else 1 / len(following)
                waiting[outcome] = waiting.get(outcome, 0) + probability * share
        decisions = [state for state in sorted(reached) if len(space.successors(state)) > 1]
        if sum(waiting.values()) > 10.0**-_DIGITS or len(decisions) > _MOST_OPENINGS:
            return []
        return [self._opening(state, reached[state]) for state in decisions]

    def _opening(self, number: int, probability: float) -> Opening:
        way = self.space.way_to(number)
        labels = [str(replayed(self.game, way[:step]).choices().searched(choice)) for step, choice in enumerate(way)]
        state = replayed(self.game, way)
        assert state.actor is not None
        worths = [self._figure(*self._span(following, state.actor)) for following in self.space.successors(number)]
        return Opening(state, probability, labels, list(zip(state.choices(), worths, strict=True)))
