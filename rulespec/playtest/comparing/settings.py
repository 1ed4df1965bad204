"""Reads what a sweep varies, and gives the game at each of those settings."""

from __future__ import annotations

import math
import re
from dataclasses import replace
from itertools import product

from rulespec.errors import UsageError
from rulespec.interface.game import Game, load_texts, warn_of_idle_settings
from rulespec.playtest.running.plan import line_up

MOST_SETTINGS = 1_000
Setting = dict[str, str]


def settings_of(varied: tuple[str, ...]) -> list[Setting]:
    """From texts such as `squares=5..12`, `goal=20..100 by 20` or `ace=1,11`."""
    axes: dict[str, list[str]] = {}
    for text in varied:
        name, _, listed = (part.strip() for part in text.partition("="))
        values: list[str] = []
        for part in filter(None, map(str.strip, listed.split(","))):
            if ends := re.fullmatch(r"(-?[0-9]{1,9}) ?\.\. ?(-?[0-9]{1,9})(?: by ([1-9][0-9]{0,8}))?", part):
                values += map(str, range(int(ends[1]), int(ends[2]) + 1, int(ends[3] or 1))[: MOST_SETTINGS + 1])
            else:
                values.append(part)
        if not values or (name == "players" and not all(re.fullmatch("[0-9]{1,2}", value) for value in values)):
            raise UsageError(f"`--vary {text}` needs values, as in `--vary {name}=2..5` or `--vary {name}=2,4`.")
        axes[name] = list(dict.fromkeys(axes.get(name, []) + values))
    if math.prod(map(len, axes.values())) > MOST_SETTINGS:
        raise UsageError(f"A sweep can have at most {MOST_SETTINGS:,} settings.")
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def game_at(game: Game, setting: Setting) -> Game:
    options = {name: value for name, value in setting.items() if name != "players"}
    players = int(setting.get("players", game.players))
    varied = load_texts(game.source.texts, replace(game.settings, players=players, options=game.options | options))
    warn_of_idle_settings(varied.rules)
    return varied


def require_playable(game: Game, settings: list[Setting], bots: str) -> None:
    """Tries each value, so that a bad one is refused before hours of play."""
    for setting in one_for_each_value(settings):
        line_up(bots, game_at(game, setting))


def one_for_each_value(settings: list[Setting]) -> list[Setting]:
    """A few of the settings, among which every value of every axis comes up."""
    first = {pair: setting for setting in reversed(settings) for pair in setting.items()}
    return [setting for setting in settings if setting in first.values()]
