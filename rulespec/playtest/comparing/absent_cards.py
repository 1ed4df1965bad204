"""Finds a choice of options that puts a varied card in the game, as when it is sold in only one of several markets."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from rulespec.errors import RulesError, UsageError
from rulespec.interface.game import Game
from rulespec.language.model import as_typed
from rulespec.language.naming import joined
from rulespec.playtest.comparing.settings import Setting, game_at, one_for_each_value
from rulespec.playtest.presentation.wording import Caveat, setting_in_words
from rulespec.playtest.worth.cells import cards_absent


def with_its_cards(game: Game, settings: list[Setting]) -> tuple[Game, list[Caveat]]:
    """A sweep over a card that has no copies would play the same games at every setting."""
    absent = _absent_throughout(game, settings)
    if not absent:
        return game, []
    names = joined(f"`{card}`" for card in absent)
    problem = f"With the options as given, the game has no copies of {names}"
    for choice in _other_choices(game, settings[0]):
        with suppress(RulesError):
            other = game_at(game, choice)
            if not cards_absent(other, settings[0]):
                return other, [Caveat(f"{problem}. So this sweep is played with `--set {setting_in_words(choice)}`.")]
    raise UsageError(f"{problem}, so all settings play alike. Add a `--set` or `--variant` that has some.")


def _absent_throughout(game: Game, settings: list[Setting]) -> list[str]:
    absent = cards_absent(game, settings[0])
    for setting in one_for_each_value(settings) if absent else ():
        still_absent = cards_absent(game_at(game, setting), setting)
        absent = [card for card in absent if card in still_absent]
    return absent


def _other_choices(game: Game, varied: Setting) -> Iterator[Setting]:
    """Each changes one option that has a list of values, and that the user left alone."""
    for option in game.rules.options:
        is_free = option.name not in varied and option.name not in game.given_options
        if is_free and isinstance(option.allowed, tuple):
            yield from ({option.name: as_typed(value)} for value in option.allowed if value != option.value)
