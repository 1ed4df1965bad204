"""Solves a game with secrets, and measures how far any way of playing it is from best."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rulespec.interface.game import Game, once_per_game
from rulespec.solve import limits
from rulespec.solve.game_tree import GameTree
from rulespec.solve.limits import Clock, Size, Unsolvable
from rulespec.solve.regret import RegretMinimiser
from rulespec.solve.sequence_form import Policy, SequenceForm, Strategies, Treeplex
from rulespec_interpreter.backends.native.kernels import Reals

# Exploitability, as a share of the span of the payoffs
_NEARLY_EXACT = 1e-9  # is aimed for while that takes `_LITTLE_WORK`
_GOOD_ENOUGH = 5e-4
# Work is counted, not timed, so that every run finds the same strategy. A second is about 10^9.
_LITTLE_WORK = 100_000_000
_QUICK_WORK = 3_000_000_000
_MOST_WORK = 30_000_000_000
_WORK_A_SEQUENCE = 2  # entries of the matrix
_FEWEST_ROUNDS = 10  # between two measurements
_STEPS_A_HISTORY = 8  # of plain play, which take as long as listing it


def find_equilibrium(
    game: Game, most_histories: int, clock: Clock, quick: Size | None, wanted: float | None
) -> Equilibrium:
    """Where time or work runs out, the result is as good as has been proved by then."""
    if quick:
        most_histories = min(most_histories, quick.states, quick.edges // _STEPS_A_HISTORY)
    form = SequenceForm(GameTree(game, most_histories, lambda found: clock.poll(f"{found:,} histories found")))
    minimiser = RegretMinimiser(form)
    round_work = sum(side.entries + _WORK_A_SEQUENCE * side.sequences for side in form.pair)
    most_work = _QUICK_WORK if quick else _MOST_WORK
    while True:
        minimiser.iterate(max(min(minimiser.rounds // 2, _LITTLE_WORK // round_work), _FEWEST_ROUNDS))
        strategies = minimiser.average()
        reached = form.exploitability(strategies)
        work = minimiser.rounds * round_work
        aim = wanted or form.span * (_NEARLY_EXACT if work < _LITTLE_WORK else _GOOD_ENOUGH)
        is_reached = reached <= aim
        if is_reached or clock.is_up() or (work > most_work and not wanted):
            break
        clock.tell(f"exploitability {reached:.2g}")
    if quick and not is_reached:
        raise Unsolvable(game, "it is too large to solve in seconds.")
    return Equilibrium(form, strategies, falls_short=not is_reached)


@once_per_game
def sequence_form_of(game: Game) -> SequenceForm:
    return SequenceForm(GameTree(game, limits.MOST_STATES, lambda found: None))


def exploitability(game: Game, policy: Policy) -> float:
    """What an exact best response to a policy gains beyond the game's value, on average over the two sides.

    The policy is given a history and its last state, and answers with a probability for each of that state's choices.
    It is asked once for each information set, so it must go only by what the seat knows. Raises `Unsolvable`.
    """
    if limits.is_open_play(game):
        raise Unsolvable(game, "exploitability is measured only in games with secrets.")
    form = sequence_form_of(game)
    return form.exploitability(form.strategies_of(policy))


class SidePlay(NamedTuple):
    side: Treeplex
    strategy: Reals
    # By information set
    reach: Reals  # how often it comes up in a game
    open_reach: Reals  # and how often it would, if this side always steered towards it
    # By sequence
    losses: Reals  # against the best choice of its set, with best play after both, times `open_reach`


class Equilibrium:
    """A strategy for each side. The true payoffs of best play are within `error_bound` of those here."""

    def __init__(self, form: SequenceForm, strategies: Strategies, falls_short: bool) -> None:
        self.form = form
        self.tree = tree = form.tree
        self.game = game = tree.game
        self.strategies = strategies
        self.falls_short = falls_short  # of the exploitability that was aimed for
        self.is_cooperative = form.sides.is_cooperative
        self.exploitability = form.exploitability(strategies)
        self.gap = self.exploitability * (1 if self.is_cooperative else 2)
        first, second = form.pair
        self._plans = first.plan.copy(), second.plan.copy()
        self._best_values = first.values.copy(), second.values.copy()
        gain = float((first.gains * first.plan[first.own] * second.plan[first.other]).sum())
        self.error_bound = max(first.values[0] - gain, second.values[0] + gain).item() + 2 * form.rounding
        self.payoff_by_seat = [form.sides.even_split + form.sides.sign(seat) * gain for seat in range(game.players)]
        # Where play decides who moves first, the bound does not cover the first mover's payoff.
        mover = max(int(tree.first_movers.min()), 0)
        is_fixed = self.is_cooperative or tree.first_movers.max() <= mover
        self.payoff_by_turn_order = self.payoff_by_seat[mover:] + self.payoff_by_seat[:mover] if is_fixed else None

    @property
    def value_by_seat(self) -> list[float] | None:
        return self._as_values(self.payoff_by_seat)

    @property
    def value_by_turn_order(self) -> list[float] | None:
        return self._as_values(self.payoff_by_turn_order)

    def _as_values(self, payoffs: list[float] | None) -> list[float] | None:
        """With a win worth 1 and a loss 0. A game with payoffs is not played for those."""
        return [(payoff + 1) / 2 for payoff in payoffs] if payoffs and not self.game.rules.graph.has_payoffs else None

    @cached_property
    def information_sets(self) -> int:
        return sum(side.sets for side in self.form.pair) + self.tree.forced_sets()

    @cached_property
    def plays(self) -> list[SidePlay]:
        """For each side that ever has a choice."""
        return list(self._plays())

    @cached_property
    def by_node(self) -> tuple[Reals, Reals]:
        """Of the choice that leads to each node: its probability, and its worth below the best, in spans of payoff."""
        walk = self.tree.walk
        probabilities, worths = np.zeros((2, walk.count))
        for play in self.plays:
            side = play.side
            each_time = np.zeros(side.sequences)
            open_reach = np.repeat(play.open_reach, np.diff(side.starts))
            np.divide(play.losses[1:], open_reach, out=each_time[1:], where=open_reach > 0)
            is_chosen = side.latest != side.latest[walk.parents[: walk.count]]
            probabilities[is_chosen] = play.strategy[side.latest[is_chosen]]
            worths[is_chosen] = -each_time[side.latest[is_chosen]] / self.form.span
        return probabilities, worths

    def _plays(self) -> Iterator[SidePlay]:
        walk = self.tree.walk
        for number, side in enumerate(self.form.pair):
            if not side.sets:
                continue
            rival = self.form.pair[1 - number]
            nodes = np.flatnonzero(self.tree.is_decision_of(side.seats))
            odds = walk.odds[nodes] * self._plans[1 - number][rival.latest[nodes]]
            starts = side.starts[:-1]
            open_reach = np.bincount(side.latest[walk.firsts[nodes]], odds, side.sequences)[starts].astype(np.float64)
            values = self._best_values[number]
            losses = np.zeros(side.sequences)
            losses[1:] = np.repeat(np.maximum.reduceat(values, starts), np.diff(side.starts)) - values[1:]
            reach = open_reach * self._plans[number][side.parents]
            yield SidePlay(side, self.strategies[number], reach, open_reach, losses)
