"""Solves a game without secrets."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from rulespec.interface.game import Game
from rulespec.interface.state import Choice, State
from rulespec.solve import limits
from rulespec.solve.bounds import bound
from rulespec.solve.enumeration import list_states, outcomes, replayed
from rulespec.solve.game_graph import CHANCE, END, MAX, MIN, GameGraph
from rulespec.solve.limits import Clock, Unsolvable
from rulespec.solve.sides import sides_of
from rulespec_interpreter.backends.native.kernels import Reals
from rulespec_interpreter.graph.things import NONE
from rulespec_interpreter.search.moves import CHANCE_ACTS, GAME_OVER
from rulespec_interpreter.search.space import Space

_DIGITS = 12
_DRAW = 0.5
_MOST_OPENINGS = 12
_OPENING_STEPS = 20_000  # how far to follow chance in looking for the first decision


@dataclass(frozen=True)
class OpeningDecision:
    """A first decision, the chance outcomes of one way to it, and what each choice is worth to whoever decides."""

    state: State
    probability: float
    way: list[str]
    worths: list[tuple[Choice, float]]


def solve_openly(game: Game, most_states: int, clock: Clock, quick: limits.Size | None) -> Solution:
    space = list_states(game, most_states, lambda found, needed: clock.poll(f"{found:,} states found", needed), quick)
    return Solution(game, space, lambda: clock.poll(f"solving {space.found:,} states"))


class Solution:
    """Figures are payoffs if the game has any, and otherwise values: 1 for a win, 0 for a loss and 0.5 for a draw.

    Each is within `error_bound`. `bounds` are for the seats in `side`, and for the states of `space`, of which 0 is
    the start.
    """

    def __init__(self, game: Game, space: Space, poll: Callable[[], None]) -> None:
        self.game = game
        self.states = space.found
        self.space = space
        is_end = space.actors[: space.found] == GAME_OVER
        ends = outcomes(game, space.moves, space.rows[is_end])
        sides = sides_of(game, ends)
        self.side = sides.first
        self.is_cooperative = sides.is_cooperative
        gains = ends.payoffs[0] - sides.even_split
        payoff_scale = 2 * float(np.abs(gains).max(initial=1))  # of a value in the graph
        has_payoffs = game.rules.graph.has_payoffs
        self._middle, self._scale = (sides.even_split, payoff_scale) if has_payoffs else (_DRAW, 1.0)
        worths = np.zeros(self.states)
        worths[is_end] = gains / payoff_scale
        self._graph = self._as_graph(worths)
        self.bounds = bound(self._graph, poll)
        self.error_bound = 0.0
        by_turn_order = [self._figure(*ends) for ends in self._by_turn_order(poll)]
        by_seat = [self._figure(*self._span(0, seat)) for seat in range(game.players)]
        self.value_by_turn_order = None if has_payoffs else by_turn_order
        self.value_by_seat = None if has_payoffs else by_seat
        self.payoff_by_turn_order = by_turn_order if has_payoffs else _as_payoffs(by_turn_order)
        self.payoff_by_seat = by_seat if has_payoffs else _as_payoffs(by_seat)
        lower, upper = self._span(0, 0)
        self.exploitability = (upper - lower) * payoff_scale / (1 if self.is_cooperative else 2)
        self.openings = self._openings()
        if not self.error_bound <= limits.LARGEST_ERROR * self._scale:
            raise Unsolvable(game, f"the bounds on its value stay {2 * self.error_bound:.2g} apart.")

    def _as_graph(self, worths: Reals) -> GameGraph:
        space = self.space
        size = self.states
        sides = [MAX if self.side >> seat & 1 else MIN for seat in range(self.game.players)]
        owners = np.array([END, CHANCE, *sides], np.int8)[space.actors[:size]]
        odds = np.where(owners == CHANCE, space.odds[:size], 0)
        return GameGraph(owners, worths, odds, space.firsts[: size + 1], space.edges[: space.edge_count])

    def _span(self, state: int, seat: int) -> tuple[float, float]:
        lower = float(self.bounds.lower[state])
        upper = float(self.bounds.upper[state])
        return (lower, upper) if self.side >> seat & 1 else (-upper, -lower)

    def _figure(self, lower: float, upper: float) -> float:
        """The middle of two bounds, which `error_bound` is widened to cover."""
        rounding = 10.0**-_DIGITS * max(self._scale, abs(self._middle))
        self.error_bound = max(self.error_bound, (upper - lower) / 2 * self._scale + rounding)
        return round((lower + upper) / 2 * self._scale + self._middle, _DIGITS)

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

    def _openings(self) -> list[OpeningDecision]:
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

    def _opening(self, number: int, probability: float) -> OpeningDecision:
        way = self.space.way_to(number)
        labels = [str(replayed(self.game, way[:step]).choices().searched(choice)) for step, choice in enumerate(way)]
        state = replayed(self.game, way)
        assert state.actor is not None
        worths = [self._figure(*self._span(following, state.actor)) for following in self.space.successors(number)]
        return OpeningDecision(state, probability, labels, list(zip(state.choices(), worths, strict=True)))


def _as_payoffs(values: list[float]) -> list[float]:
    return [round(2 * value - 1, _DIGITS) for value in values]
