"""`rulespec solve`"""

from __future__ import annotations

from math import floor, log10
from typing import TYPE_CHECKING, Any

import click

from rulespec.cli import options, output
from rulespec.interface.game import load_game
from rulespec.language.model import Settings
from rulespec.language.naming import counted
from rulespec.solve import limits

if TYPE_CHECKING:
    from rulespec.solve.solution import Solution

_MOST_DIGITS = 6
_MOST_CHOICES = 30


@click.command()
@options.file
@options.number("--states", "The most states to list.", 10**12, default=limits.MOST_STATES)
@options.seconds("When to give up.", limits.SECONDS)
@options.game_settings
@click.option("--seed", type=int, hidden=True, expose_value=False)  # shared by all commands; nothing is random
@options.as_json
def solve(file: str, states: int, time: float, asked: Settings, as_json: bool) -> int:
    """Work out the exact odds under best play, and the worth of each opening choice.

    FILE is a rules file, or the name of a bundled game.

    \b
    Example: rulespec solve tic_tac_toe
    """
    from rulespec.cli import progress
    from rulespec.solve import solution

    game = load_game(file, asked)
    with progress.bar(None) as show:
        solved = solution.solve(game, states, time, lambda doing: show(0, doing))
    if as_json:
        output.print_json(_as_json(solved))
    else:
        _print(solved)
    return output.FINE


def _as_json(solved: Solution) -> dict[str, Any]:
    return {
        "value_by_turn_order": solved.value_by_turn_order,
        "value_by_seat": solved.value_by_seat,
        "error_bound": solved.error_bound,
        "states": solved.states,
        "openings": [
            {
                "seat": opening.state.actor,
                "probability": opening.probability,
                "after": opening.way,
                "values": {str(choice): worth for choice, worth in opening.worths},
            }
            for opening in solved.openings
        ],
    }


def _print(solved: Solution) -> None:
    game = solved.game
    screen = output.console()
    digits = min(_MOST_DIGITS, floor(-log10(2 * solved.error_bound)))

    def row(value: float, words: str, style: str = "") -> None:
        screen.print(f"  {value:.{digits}f}  {words}", style=style, soft_wrap=True)

    screen.print(", ".join([game.name, *game.variants, counted(game.players, "player")]), style="bold")
    screen.print("Under best play, with a win worth 1, a loss 0, and a draw or endless play 0.5:\n")
    if solved.is_cooperative:
        row(solved.value_by_seat[0], "for the player" if game.players == 1 else "for the team")
    else:
        for later, value in enumerate(solved.value_by_turn_order):
            place = {0: "moves first", 1: "moves second"}.get(later, f"sits {later} places after the first")
            row(value, f"for whoever {place}")
    for opening in solved.openings:
        assert opening.state.actor is not None
        odds = f", in {100 * opening.probability:.3g}% of games (as after {', '.join(opening.way)})" * bool(opening.way)
        screen.print(f"\nThe opening choice of {game.seats[opening.state.actor]}{odds}:", style="bold")
        ranked = sorted(opening.worths, key=lambda pair: -round(pair[1], digits))
        for choice, worth in ranked[:_MOST_CHOICES]:
            is_best = worth >= max(worth for _, worth in ranked) - 2 * solved.error_bound
            row(worth, f"{choice}{' (best)' * is_best}", "green" * is_best)
        if len(ranked) > _MOST_CHOICES:
            screen.print(f"  ... and {len(ranked) - _MOST_CHOICES:,} more, which `--json` lists.")
    error = f"{solved.error_bound * 1.05:.1e}"  # so that rounding to two figures never understates it
    screen.print(f"\nFrom {counted(solved.states, 'state')}. Before rounding, each figure is within {error}.")
