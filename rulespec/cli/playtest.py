"""`rulespec playtest`"""

from __future__ import annotations

import os
from time import perf_counter
from typing import Annotated

import typer

from rulespec.cli import options, output
from rulespec.errors import UsageError


def playtest(
    file: options.File,
    games: Annotated[int, typer.Option("--games", metavar="N", min=1, help="How many games to play.")] = 10_000,
    bots: Annotated[str, typer.Option("--bots", metavar="A,B", help="One bot for all, or one each.")] = "random",
    jobs: Annotated[int | None, typer.Option("--jobs", metavar="N", min=1, help="Cores to use.")] = None,
    max_turns: Annotated[int | None, typer.Option("--max-turns", metavar="N", min=1, max=2 * 10**9)] = None,
    players: options.Players = None,
    variant: options.Variants = None,
    sets: options.Sets = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> int:
    """Play many bot games, and report what they show.

    Example: rulespec playtest cascades
    """
    from interpreter.native.engine import Engine
    from interpreter.native.entries import CAPPED
    from rulespec.playtest import intervals, replay
    from rulespec.playtest.plan import Plan, default_max_turns, line_up
    from rulespec.playtest.tally import Tally

    game = options.load_game(file, players, variant, sets)
    names = line_up(bots, game)
    plan = Plan(names, options.seed_or_fresh(seed), max_turns or default_max_turns(names))
    if not plan.is_random:
        raise UsageError("The only bot is `random`.")
    game.start()
    engine, tally = Engine(game.machine, invariants=False).random_games, Tally(game.players)
    began = perf_counter()
    for outcomes in engine.batches(plan.seed, range(games), plan.max_turns, jobs or os.cpu_count() or 1):
        if outcomes["ending"].min() < CAPPED:
            number = tally.games + int((outcomes["ending"] < CAPPED).argmax())
            list(replay.tickets_of(game, plan, number, replay.at_random(game, plan, number)))
        tally.add(outcomes)
    report = {"games": tally.games, "unfinished": tally.unfinished, "seconds": perf_counter() - began}
    found: dict[str, object] = {**report, "mean_turns": intervals.mean(tally.lengths).value if tally.finished else None}
    for key in ("wins_by_seat", "wins_by_turn_order", "wins_by_bot"):
        found[key] = [wins / tally.finished for wins in getattr(tally, key)()] if tally.finished else None
    if as_json:
        output.print_json(found)
    else:
        output.console().print("\n".join(f"{key}: {value}" for key, value in found.items()))
    return output.FINE
