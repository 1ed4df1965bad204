"""`rulespec compare`"""

from __future__ import annotations

from typing import Annotated

import typer

from rulespec.cli import options, progress
from rulespec.cli.summary import present
from rulespec.errors import UsageError
from rulespec.game import Game


def compare(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="One rules file with its variants, or several files.")
    ],
    games: options.Games = None,
    bots: options.Bots = None,
    html: options.Html = None,
    jobs: options.Jobs = None,
    max_turns: options.MaxTurns = None,
    cluster: options.Cluster = None,
    players: options.Players = None,
    variant: options.Variants = None,
    sets: options.Sets = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> int:
    """Set variants, or files, side by side, and say what really changed.

    With one file, each --variant is compared with the plain game, and so is all of --set; with neither, every variant.

    Example: rulespec compare cascades --variant wide
    """
    options.check_output(html, ".html", ".htm")
    sides = _sides(files, players, variant or [], sets or [])
    from rulespec.playtest import comparison
    from rulespec.playtest.figures import needs_watching
    from rulespec.playtest.study import plan_for

    if games and games > comparison.MOST_GAMES:
        raise UsageError(f"`compare` plays at most {comparison.MOST_GAMES:,} games a side.")
    every = list(sides.values())
    with progress.playing(jobs, cluster) as runner:
        plan = plan_for(every, bots, options.seed_or_fresh(seed), max_turns, any(map(needs_watching, every)))
        report = comparison.compare(sides, plan, games, runner)
    return present(report, comparison.summary(report), as_json, html)


def _sides(files: list[str], players: int | None, variants: list[str], sets: list[str]) -> dict[str, Game]:
    from rulespec.language.compile import variant_names

    if len(files) > 1:
        sides = {file: options.load_game(file, players, variants, sets) for file in files}
    else:
        sides = {"the plain game": (plain := options.load_game(files[0], players, None, None))}
        for name in variants or ([] if sets else variant_names(plain.source)):
            sides[f"variant {name}"] = options.load_game(files[0], players, [name], None)
        if sets:
            sides[" ".join(sets)] = options.load_game(files[0], players, None, sets)
    if len(sides) < 2:
        raise UsageError("There is nothing to compare this with. Name another file, a `--variant` or a `--set`.")
    if len({game.players for game in sides.values()}) > 1:
        raise UsageError("These games start from different numbers of players. Name one with `--players`.")
    return sides
