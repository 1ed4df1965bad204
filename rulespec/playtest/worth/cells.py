"""Tells which cards are meant by settings such as `Academy.cost`."""

from __future__ import annotations

from collections.abc import Collection

from rulespec.interface.game import Game
from rulespec.language.naming import folded
from rulespec.language.rows import COPIES


def cards_set(game: Game, settings: Collection[str]) -> dict[str, str]:
    """For each of these names that is a cell, the name of its card."""
    cards = {}
    for setting in settings:
        row_name = setting.rpartition(".")[0]
        for rows in game.rules.rows.values() if row_name else ():
            for row in rows.named(row_name) or rows.named(row_name.removeprefix(f"{rows.component}.")):
                cards[setting] = rows.name_of(row)
    return cards


def cards_absent(game: Game, settings: Collection[str]) -> list[str]:
    """Those that have no copies, so that their cells change nothing."""
    cards = cards_set(game, settings)
    present = {name for kind in game.rules.graph.kinds if kind.name in game.rules.rows for name in kind.names}
    removed = {card for setting, card in cards.items() if folded(setting.rpartition(".")[2]) in COPIES}
    return [card for card in dict.fromkeys(cards.values()) if card not in present | removed]
