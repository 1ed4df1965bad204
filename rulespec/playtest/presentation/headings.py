"""What every report says at its top: the game that was played, who played it, and what the designer hoped for."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence

from rulespec.bots.names import read_name
from rulespec.interface.game import Game
from rulespec.language.model import as_typed
from rulespec.language.naming import counted, joined
from rulespec.playtest.figures import Json
from rulespec.playtest.presentation.layout import Summary, Table
from rulespec.playtest.presentation.wording import BRACKETS

_BOTS = {
    "random": "chooses at random",
    "greedy": "takes whatever looks best one choice ahead",
    "mcts": "imagines {simulations:,} ways that the game could go on before each choice",
    "perfect": "makes no mistakes, as the game is solved",
    "learned": "has taught itself this game by playing against itself",
    "strategy": "follows the strategy of that name",
    "own": "is a bot of your own",
}
_MEANINGS = {
    "choices a turn": "adds up the choices at each decision of a turn",
    "lead changes": "is how often a game's lead changes hands, by the file's `progress`",
    "comebacks": "is how often the winner was behind half way through",
    "final progress": "is the score that the bots play for, the file's `progress`, as a game ends",
}


def setup_of(game: Game) -> Json:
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


def setup_in_words(setup: Json, varied: Collection[str] = ()) -> str:
    """Leaves out what is `varied`."""
    variants = setup["variants"]
    parts = [] if "players" in varied else [counted(setup["players"], "player")]
    parts.append(f"variant {joined(variants)}" if variants else "no variant")
    options = [f"{name}={as_typed(value)}" for name, value in setup["options"].items() if name not in varied]
    return "; ".join([*parts, ", ".join(options)] if options else parts)


def bot_in_words(bot: str) -> str:
    """What it does, to follow its name."""
    name = read_name(bot)
    kinds = [name.kind, "mcts"] if name.kind == "learned" and name.simulations else [name.kind]
    return ", and ".join(_BOTS[kind].format(simulations=name.simulations) for kind in kinds)


def bots_explained(bots: Sequence[str]) -> str:
    """What has been said of one bot is not said again of the same with a search."""
    sentences = []
    for bot in dict.fromkeys(bots):
        name = read_name(bot)
        is_an_addition = name.kind == "learned" and name.simulations and name.kind in bots[: bots.index(bot)]
        does = "also " + _BOTS["mcts"].format(simulations=name.simulations) if is_an_addition else bot_in_words(bot)
        sentences.append(f"`{bot}` {does}.")
    return f"The bot {' '.join(sentences)}"


def targets_in_words(targets: list[Json], groups: dict[str, str]) -> str:
    stated = dict.fromkeys(f"{groups.get(target['name'], target['name'])} {target['target']}" for target in targets)
    return f"Targets: {'; '.join(stated)}." if stated else "The rules file sets no targets."


def summary_of(report: Json, games: str, bots: list[str], tables: list[Table], varied: Collection[str] = ()) -> Summary:
    subtitle = (
        f"{games}; {setup_in_words(report, varied)}; seed {report['seed']}. {bots_explained(bots)} "
        f"{targets_in_words(report['targets'], report['measure_groups'])} {BRACKETS}"
    )
    return Summary(report["game"], subtitle, report["findings"], tables, report["to_change"])


def figures_explained(names: Collection[str]) -> str:
    return " ".join(f"`{name}` {meaning}." for name, meaning in _MEANINGS.items() if name in names)
