"""How games and states look in a notebook."""

from __future__ import annotations

import io
from html import escape

from rich.console import Console

from rulespec.interface.game import Game
from rulespec.interface.state import State
from rulespec.rulebook.pages import as_fragment
from rulespec.table.wording import outcome
from rulespec.terminal.screen import position

_WIDTH = 80
_MOST_LISTED = 30
_FRAME = '<pre style="font-family: monospace; line-height: 1.15; color: #000; background: #fff">{code}</pre>'


def as_html(shown: Game | State) -> str:
    return _game_html(shown) if isinstance(shown, Game) else _state_html(shown)


def _game_html(game: Game) -> str:
    return f"<details><summary>{escape(repr(game)[1:-1])}</summary>{as_fragment(game)}</details>"


def _state_html(state: State) -> str:
    """What a spectator sees. Choices are listed only in a game without secrets, since they could give one away."""
    console = Console(
        file=io.StringIO(), record=True, width=_WIDTH, markup=False, emoji=False, highlight=False, force_jupyter=False
    )
    console.print(position(state, None, _WIDTH))
    actor = state.view(None).actor
    if state.actor is None:
        console.print(outcome(state))
    elif actor is not None:
        console.print(f"{'Chance' if actor < 0 else state.game.seats[actor]} decides.")
        if not state.game.rules.graph.has_secrets:
            choices = state.choices()
            more = [f"and {len(choices) - _MOST_LISTED:,} more"] if len(choices) > _MOST_LISTED else []
            console.print("Choices:", ", ".join([*map(str, choices[:_MOST_LISTED]), *more]))
    return console.export_html(inline_styles=True, code_format=_FRAME)
