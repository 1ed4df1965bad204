"""What every report says at its top: the game that was played, who played it, and what the designer hoped for."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence

from rulespec.bots.names import read_name
from rulespec.interface.game import Game
from rulespec.language.model import as_typed
from rulespec.language.naming import counted, joined
from rulespec.playtest.figures import Json

_BOTS = {
    "random": "chooses at random",
    "greedy": "takes whatever looks best one choice ahead",
    "mcts": "imagines {simulations:,} ways that the game could go on before each choice",
    "perfect": "makes no mistakes, as the game is solved",
    "learned": "has taught itself this game by playing against itself",
    "strategy": "follows the strategy of that name",
    "own": "is a bot of your own",
}


def settings_of(game: Game) -> Json:
    return {"players": game.players, "variants": list(game.variants), "options": game.options}


def targets_of(game: Game) -> list[Json]:
    """An open end is None."""
    return [
        {
            "name": target.name,
            "target": target.text,
            "low": target.low if math.isfinite(target.low) else None,
            "high": target.high if math.isfinite(target.high) else None,
        }
        for target in game.rules.measures.targets
    ]


def settings_in_words(settings: Json, varied: Collection[str] = ()) -> str:
    """Leaves out what is `varied`."""
    variants = settings["variants"]
    parts = [] if "players" in varied else [counted(settings["players"], "player")]
    parts.append(f"variant {joined(variants)}" if variants else "no variant")
    options = [f"{name}={as_typed(value)}" for name, value in settings["options"].items() if name not in varied]
    return "; ".join([*parts, ", ".join(options)] if options else parts)


def bot_in_words(bot: str) -> str:
    """What it does, to follow its name."""
    name = read_name(bot)
    kinds = [name.kind, "mcts"] if name.kind == "learned" and name.simulations else [name.kind]
    return ", and ".join(_BOTS[kind].format(simulations=name.simulations) for kind in kinds)


def bots_explained(bots: Sequence[str]) -> str:
    return f"The bot {joined(f'`{bot}` {bot_in_words(bot)}' for bot in dict.fromkeys(bots))}."


def targets_in_words(targets: list[Json]) -> str:
    stated = dict.fromkeys(f"{target['name']} {target['target']}" for target in targets)
    return f"Targets: {'; '.join(stated)}." if stated else "The rules file sets no targets."
