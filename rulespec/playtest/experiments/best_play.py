"""The exact value of a game, where solving it takes seconds. It outranks whatever bots find about fairness."""

from __future__ import annotations

import math
from dataclasses import dataclass
from statistics import fmean
from time import process_time
from typing import TYPE_CHECKING

from rulespec.errors import RulesError
from rulespec.extras import MissingExtra
from rulespec.interface.game import Game, once_per_game
from rulespec.playtest.figures import EVEN, FAIRNESS
from rulespec.playtest.running.plan import Plan
from rulespec.playtest.running.runs import Runner
from rulespec.playtest.running.work import step_weight
from rulespec.solve import limits, solve

if TYPE_CHECKING:
    from rulespec.solve.equilibrium import Equilibrium
    from rulespec.solve.solution import Solution


# Size is counted, not timed, so that the same games are solved on every run and every machine.
_MOST_STATES = 5_000_000
_MOST_STEPS = 80_000_000  # typical ones, from state to state
_LAST_RESORT_SECONDS = 45  # of the processor


@dataclass(frozen=True)
class BestPlay:
    """A win is worth 1, a loss 0, and a draw or endless play 0.5. A game with payoffs is solved for those alone."""

    by_turn_order: list[float] | None = None
    by_seat: list[float] | None = None
    payoff_by_seat: list[float] | None = None  # None if the game was not solved
    is_cooperative: bool = False
    exploitability: float | None = None  # of mixed play, which is only nearly best
    was_tried: bool = False
    is_overdue: bool = False  # the clock stopped the solver, so another run might solve it


class _Overdue(Exception):
    pass


def best_play_for(game: Game, plan: Plan, is_wanted: bool) -> BestPlay:
    """Unless it `is_wanted`, a run waits for the solver only if a target or a bot needs it."""
    if "perfect" in plan.bots:
        from rulespec.bots.perfect import solution_of

        return _values_of(solution_of(game))
    has_target = any(target.name == FAIRNESS for target in game.rules.measures.targets)
    return quick_best_play(game) if is_wanted or has_target else BestPlay()


@once_per_game
def quick_best_play(game: Game, for_bots: bool = False) -> BestPlay:
    """The whole solution is large, so it is kept only `for_bots` that will play from it."""
    from rulespec.bots.perfect import solution_of

    deadline = process_time() + _LAST_RESORT_SECONDS

    def mind_the_clock(doing: str) -> None:
        if process_time() > deadline:
            raise _Overdue

    try:
        most = limits.Size(_MOST_STATES, int(_MOST_STEPS / step_weight(game)))
        solver = solution_of if for_bots else solve
        return _values_of(solver(game, seconds=math.inf, tell=mind_the_clock, quick=most))
    except (limits.Unsolvable, MissingExtra, RulesError):
        # A hole in the rules is left for the games to find, which then say where.
        return BestPlay(was_tried=True)
    except _Overdue:
        return BestPlay(was_tried=True, is_overdue=True)


def _values_of(solution: Solution | Equilibrium) -> BestPlay:
    is_mixed = not limits.is_open_play(solution.game)

    def rounded(figures: list[float] | None, even: float) -> list[float] | None:
        """Mixed play that is nearly best shows no advantage within its error."""
        if not figures or not is_mixed:
            return figures
        return [even if abs(figure - even) <= solution.error_bound else figure for figure in figures]

    return BestPlay(
        rounded(solution.value_by_turn_order, EVEN),
        rounded(solution.value_by_seat, EVEN),
        rounded(solution.payoff_by_seat, fmean(solution.payoff_by_seat)),
        solution.is_cooperative,
        solution.exploitability if is_mixed else None,
        was_tried=True,
    )


def solved(game: Game, plan: Plan, is_wanted: bool, runner: Runner) -> BestPlay:
    if not runner.is_interrupted:
        try:
            runner.show_progress("Looking for best play", 0)
            return best_play_for(game, plan, is_wanted)
        except KeyboardInterrupt:
            runner.is_interrupted = True
    return BestPlay()
