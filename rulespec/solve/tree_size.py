"""Judges from a few random games, before anything is compiled, whether every history of a game can be listed."""

from __future__ import annotations

import random
from math import floor, log10

import numpy as np

from rulespec.interface.game import Game
from rulespec.solve.limits import Unsolvable, cure_for_unseen_cards
from rulespec.solve.sides import Outcomes, sides_of
from rulespec.solve.tree_walk import LONGEST_HISTORY
from rulespec_interpreter.running.blind_picks import BlindPicks

_GAMES = 16
_STEPS = 1_000  # of all of them; the last goes on for as long as there is hope
_MARGIN = 100  # an estimate is so many times the truth at most once in so many games
_LONGEST_WRITTEN_OUT = 12  # digits
_SMALLER = "Try a smaller version, with fewer cards or rounds."
_UNSEEN = "To take a card unseen, leave it to chance with `draw` or `random`."
_ENDLESS = "With secrets, every game must end within some number of steps: add a limit on rounds."


def estimate_histories(game: Game, most: int) -> int:
    """Knuth's estimate, which is right on average and usually low. Raises `Unsolvable` if what it sees is hopeless."""
    dice = random.Random(0)
    total = steps = games = 0
    ends = []
    blind = BlindPicks(game.machine)
    while games < _GAMES and steps < _STEPS:
        state = game.start()
        seen = set()
        alike = 1  # histories of this length, if all were like this one
        while choices := state.choices():
            if state in seen:
                raise Unsolvable(game, f"play can come back to the same position, and so go on for ever. {_ENDLESS}")
            if pick := blind.at(state.record):
                raise Unsolvable(game, f"the order of the choices shows what `{pick.local.name}` is. {_UNSEEN}")
            seen.add(state)
            if len(seen) >= LONGEST_HISTORY:
                raise too_long(game)
            alike *= len(choices)
            total += alike
            if len(seen) > _STEPS and total > _GAMES * _MARGIN * most:
                raise too_large(game, f"more than {_roughly(total // _GAMES)}, going by a random game.")
            state = state.after(choices[dice.randrange(len(choices))])
        steps += len(seen)
        games += 1
        ends.append(state)
    if game.players > 2:
        names = [ending.name for ending in game.rules.graph.endings]
        endings = np.array([names.index(str(state.ending)) for state in ends])
        sides_of(game, Outcomes(endings, np.array([state.payoffs for state in ends]).T))
    estimate = total // games + 1
    if estimate > _MARGIN * most:
        raise too_large(game, f"about {_roughly(estimate)}, going by random games, and the limit is {most:,}.")
    return estimate


def past_the_limit(game: Game, found: int, estimate: int, cure: str) -> Unsolvable:
    guess = f", and about {_roughly(estimate)} going by random games" if estimate > 2 * found else ""
    return too_large(game, f"at least {found:,}{guess}. {cure}")


def too_large(game: Game, size: str) -> Unsolvable:
    why = f"with secrets, each way to reach a position counts, and it has too many such histories: {size}"
    return Unsolvable(game, f"{why} {cure_for_unseen_cards(game) or _SMALLER}")


def too_long(game: Game) -> Unsolvable:
    return Unsolvable(game, f"play can go on for {LONGEST_HISTORY:,} steps or more. {_ENDLESS}")


def _roughly(number: int) -> str:
    power = floor(log10(number))
    return f"{round(number, -power):,}" if power < _LONGEST_WRITTEN_OUT else f"10^{power}"
