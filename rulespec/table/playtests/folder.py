"""Finds a game's saved matches in a folder, each once, and sorts them by the rules that they were played under."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from rulespec.disk import FileInUse
from rulespec.errors import Error, UsageError
from rulespec.interface.game import Game
from rulespec.interface.state import CHANCE
from rulespec.table.journal import Journal, plain
from rulespec.table.match import Match
from rulespec.table.save_files import SUFFIX, SaveFile
from rulespec.table.saves import Saved, portable_texts
from rulespec.table.seats import HUMAN


@dataclass
class Played:
    """One match. `when` is the time of its last move or, if it was not timed, of its file."""

    file: str
    saved: Saved
    match: Match
    when: str

    @property
    def journal(self) -> Journal:
        return self.saved.journal

    def moves_by_people(self) -> list[int]:
        """Positions among the moves, of those made under these rules."""
        return [n for n in self._ever_by_people() if n >= self.journal.carried]

    def _ever_by_people(self) -> list[int]:
        """Where none was timed, the seats say who made them."""
        moves = self.match.moves
        timed = [n for n, move in enumerate(moves) if move.deliberation and move.by != CHANCE]
        if timed or self.journal.id:
            return timed
        humans = [seat for seat, who in enumerate(self.saved.seats) if who == HUMAN]
        return [n for n, move in enumerate(moves) if move.by in humans]

    def people(self) -> list[int]:
        """The seats in which a person made at least half of the moves."""
        moves = self.match.moves
        own = [moves[n].by for n in self._ever_by_people()]
        made = [move.by for move in moves]
        seats = enumerate(self.saved.seats)
        return [
            seat for seat, who in seats if (2 * own.count(seat) >= made.count(seat) if seat in made else who == HUMAN)
        ]

    def name_of(self, seat: int) -> str:
        return self.journal.names.get(seat, "")


@dataclass
class Version:
    """The matches of one text of the rules, with one choice of players, variants and options."""

    number: int  # of the text, from 1 for the first that was played
    game: Game
    matches: list[Played] = field(default_factory=list)


@dataclass
class Folder:
    versions: list[Version]
    left_out: dict[str, str]  # why, by file


def rules_lines(game: Game) -> tuple[str, ...]:
    """Comments and blank lines make no new version."""
    lines = (line.rstrip() for text in game.source.texts.values() for line in text.splitlines())
    return tuple(line for line in lines if line and not line.lstrip().startswith("#"))


def read_folder(folder: Path, current: Game) -> Folder:
    if not folder.is_dir():
        raise UsageError(f"`{folder}` is not a folder. `--matches` wants the one that holds the saved matches.")
    games: dict[Hashable, Game] = {}
    found = []
    left_out = {}
    for path in sorted(path for path in folder.rglob("*.json") if path.is_file()):
        name = plain(path.relative_to(folder).as_posix())
        try:
            saved = (file := SaveFile(path)).read()
        except UsageError as error:
            if name.endswith(SUFFIX):
                left_out[name] = plain(str(error))
            continue
        try:
            found.append(_replayed(name, file, saved, _game_of(saved, games), current))
        except Error as error:
            left_out[name] = plain(str(error).partition("\n")[0])
    return Folder(_by_version(_each_once(found)), left_out)


def _game_of(saved: Saved, games: dict[Hashable, Game]) -> Game:
    key = tuple(saved.texts.items()), repr(saved.settings)
    if key not in games:
        games[key] = saved.game()
    return games[key]


def _replayed(name: str, file: SaveFile, saved: Saved, game: Game, current: Game) -> Played:
    if game.name != current.name and next(iter(saved.texts)) != next(iter(portable_texts(current))):
        raise UsageError(f"It is a match of {game.name}.")
    match = Match(game, [HUMAN], saved.seed)
    if match.follow(saved.moves) < len(saved.moves) or len(saved.seats) not in (0, game.players):
        raise UsageError("It is damaged: its moves and seats do not fit its rules.")
    written = datetime.fromtimestamp(file.path.stat().st_mtime, UTC).isoformat(timespec="seconds")
    played = Played(name, saved, match, saved.journal.last_move or written)
    if not saved.seats or not (played.moves_by_people() or saved.journal.notes):
        raise UsageError("No person made a move in it, under its rules.")
    if game.rules.graph.has_secrets and not match.state.result and _is_in_use(file):
        raise UsageError("It is being played, and its moves and notes could tell its secrets.")
    return played


def _is_in_use(file: SaveFile) -> bool:
    with suppress(UsageError):  # a folder that cannot be written holds no running table
        try:
            file.lock()
        except FileInUse:
            return True
        file.unlock()
    return False


def _each_once(matches: Iterable[Played]) -> list[Played]:
    """Of the copies of a match, the one that got furthest counts, with the notes and answers of them all."""
    copies: dict[Hashable, list[Played]] = {}
    for played in matches:
        same_match = played.journal.id or (played.saved.seed, played.saved.moves)
        copies.setdefault((rules_lines(played.match.game), same_match), []).append(played)
    found = []
    for alike in copies.values():
        alike.sort(key=lambda one: (bool(one.match.state.result), one.when, len(one.match.moves)))
        notes = dict.fromkeys(note for one in alike for note in one.journal.notes)
        answers = {(answer.seat, answer.question): answer for one in alike for answer in one.journal.answers}
        names = {seat: name for one in alike for seat, name in one.journal.names.items()}
        journal = replace(alike[-1].journal, names=names, notes=tuple(notes), answers=tuple(answers.values()))
        found.append(replace(alike[-1], saved=replace(alike[-1].saved, journal=journal)))
    return found


def _by_version(matches: list[Played]) -> list[Version]:
    numbers: dict[tuple[str, ...], int] = {}
    versions: dict[Hashable, Version] = {}
    for played in sorted(matches, key=lambda one: one.when):
        game = played.match.game
        number = numbers.setdefault(rules_lines(game), len(numbers) + 1)
        key = number, game.players, game.variants, tuple(game.options.items())
        versions.setdefault(key, Version(number, game)).matches.append(played)
    return sorted(versions.values(), key=lambda version: version.number)
