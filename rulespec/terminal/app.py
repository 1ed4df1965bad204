"""One run of `rulespec play`: a welcome, then a replay, a match, or one after the other."""

from __future__ import annotations

from contextlib import closing

from rich.text import Text

from rulespec.disk import FileInUse
from rulespec.errors import UsageError
from rulespec.table.match import Match
from rulespec.table.opening import Opened
from rulespec.table.save_files import SaveFile
from rulespec.table.seats import HUMAN
from rulespec.table.wording import title
from rulespec.terminal.keyboard import Keyboard
from rulespec.terminal.keyboard_match import KeyboardMatch
from rulespec.terminal.replay import replay


def run_app(opened: Opened, keyboard: Keyboard, wants_replay: bool) -> tuple[Match, SaveFile | None]:
    """Gives the match as it was left, and where it is kept."""
    match = opened.match
    game = opened.match.game
    heading = Text.assemble((title(game), "bold"), (f" · {game.credit}" if game.credit else "", "dim"))
    keyboard.show([heading, *(Text(words) for words in (game.about, match.note, *opened.notices) if words)])
    if wants_replay or opened.is_record:
        if (taken_up := replay(match, keyboard, opened.is_record or match.testing)) is None:
            return match, opened.file
        if len(taken_up.moves) < len(match.moves) and not opened.is_record:
            opened.file = None
        match = taken_up
        taken_up.note = ""
    elif opened.saved:
        keyboard.say(f"Resuming at turn {match.state.turn}." if match.state.turn else "Resuming.")
    occupants = (
        f"{name}: {who if who == HUMAN else who + ' bot'}" for name, who in zip(game.seats, match.seats, strict=True)
    )
    keyboard.say(", ".join(occupants) + (". Type `help` or `rules` at any time." if match.humans else "."), "dim")
    at_keyboard = KeyboardMatch(match, opened.file, keyboard)
    if opened.file:
        _lock(opened.file)
    with closing(at_keyboard.saver):
        at_keyboard.run()
    return at_keyboard.match, at_keyboard.saver.saved_in


def _lock(file: SaveFile) -> None:
    try:
        file.lock()
    except FileInUse as error:
        raise UsageError(f"{error} To look through it meanwhile, add --replay.") from None
    except UsageError:
        pass  # its folder cannot be written, so the match will be saved elsewhere
