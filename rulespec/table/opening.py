"""Starts or resumes the match that a command line asks for."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from rulespec import bots
from rulespec.errors import UsageError
from rulespec.interface.game import Game, load_game
from rulespec.language.model import Settings
from rulespec.table.match import DamagedSave, Match
from rulespec.table.save_files import SaveFile, looks_saved
from rulespec.table.saves import Saved
from rulespec.table.seats import may_be_code


@dataclass
class Opened:
    """`file` is where the match is kept, and `saved` is what was read, if the match is not new."""

    match: Match
    file: SaveFile | None = None
    saved: Saved | None = None
    notices: list[str] = field(default_factory=list)

    @property
    def is_record(self) -> bool:
        """Whether it is there to be stepped through, with every hand open."""
        if self.saved is None:
            return False
        return not self.saved.seats or self.match.is_open or (bool(self.match.problems) and self.match.tells_faults)


def game_for(name: str, settings: Settings, seats: list[str]) -> Game:
    # Naming several seats says how many play.
    players = len(seats) if settings.players is None and len(seats) > 1 else settings.players
    return load_game(name, replace(settings, players=players))


def open_match(
    name: str, settings: Settings, seats: list[str], seed: int | None, testing: bool, save: str | None
) -> Opened:
    if looks_saved(name):
        if settings != Settings() or seed is not None:
            raise UsageError("A saved game has its own players, variants, options and seed. Leave those out.")
        opened = resumed(SaveFile(Path(name)), seats, testing)
        if save is None or (os.path.exists(save) and os.path.samefile(name, save)):
            return opened
    else:
        game = game_for(name, settings, seats)
        if save is not None and looks_saved(save):
            opened = resumed(SaveFile(Path(save)), seats, testing)
            if opened.is_record or opened.match.game.identity != game.identity or seed not in (None, opened.match.seed):
                raise UsageError(
                    f"`{save}` holds another match, which would be lost. "
                    "To open that one, give it in place of the rules file. To start a new one, choose another name."
                )
            return opened
        opened = Opened(Match(game, seats, seed, testing))
        if "perfect" in opened.match.seats:
            bots.create("perfect", game, 0, 0).prepare()  # a game that cannot be solved is refused before it starts
    if save is not None:
        opened.file = SaveFile(Path(save))
        opened.file.write(opened.match.saved())
    return opened


def resumed(file: SaveFile, seats: list[str], testing: bool) -> Opened:
    saved = file.read()
    try:
        opened = Opened(Match.resume(saved, seats, testing), file, saved)
    except DamagedSave as error:
        raise UsageError(f"`{file.path}` is damaged: {error}") from None
    if not seats and any(map(may_be_code, saved.seats)):
        notice = f"A saved game cannot name your own bot, so {bots.DEFAULT} plays for it. Name it with --seats."
        opened.notices.append(notice)
    if opened.is_record:
        opened.file = None  # whoever plays on from a record leaves it as it is
    return opened
